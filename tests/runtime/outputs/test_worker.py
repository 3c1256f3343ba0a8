import threading
from functools import partial

import pytest

from lipread.common.errors import LipreadError
from lipread.outputs.worker import Worker


def fail(error):
    raise error


def test_a_stuck_job_blocks_nobody_and_only_the_newest_jobs_wait(caplog):
    worker, done = Worker("slow"), []
    started, released = threading.Event(), threading.Event()
    worker.backlog = 2
    worker.submit(lambda: (started.set(), released.wait()))
    started.wait()
    for number in range(10):
        worker.submit(partial(done.append, number))
    released.set()
    worker.wait()
    assert done == [8, 9]
    assert caplog.text.count("cannot keep up") == 1


def test_a_failing_job_is_reported_and_the_next_one_runs(caplog):
    worker, done = Worker("output"), []
    worker.submit(partial(fail, LipreadError("no speaker")))
    worker.submit(partial(done.append, 1))
    worker.wait()
    worker.check()
    assert done == [1]
    assert "output: no speaker" in caplog.text


def test_a_dead_worker_is_an_error():
    worker = Worker("output")
    worker.submit(partial(fail, KeyError("bug")))
    worker.submit(lambda: None)
    worker.wait()
    with pytest.raises(LipreadError, match="output has died"):
        worker.check()
