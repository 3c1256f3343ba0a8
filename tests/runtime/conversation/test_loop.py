import contextlib
import json
import socket
import types

import pytest

from lipread.common.errors import LipreadError
from lipread.conversation import loop
from lipread.conversation.conversation import Conversation
from lipread.conversation.loop import ListeningLoop, SourceError
from lipread.conversation.outputs import started_outputs
from lipread.conversation.settings import ListenSettings
from lipread.face.troubles import Trouble
from lipread.outputs.actions import Action, Actions
from lipread.outputs.commands import Command
from lipread.outputs.observer import CameraState, Observer
from lipread.pipeline import Dropped, Moment
from lipread.video.capture import NoSignal
from lipread.video.frames import Frame
from tests.runtime.conversation.support import (
    IMAGE,
    FakeProgram,
    Recorder,
    ScriptedReader,
    eventually,
)


def frames(*times_s):
    return [Frame(time_s, IMAGE) for time_s in times_s]


@pytest.fixture
def listen(monkeypatch):
    def listen(reader, events, observers=(), serving=False, **settings):
        source = types.SimpleNamespace(live=False, dropped=0, events=lambda: iter(events))
        monkeypatch.setattr(loop, "open_source", lambda *_, **__: contextlib.nullcontext(source))
        recorder = Recorder()
        settings = ListenSettings(**settings)
        conversation = Conversation(settings.actions, lambda: reader.words)
        conversation.observers += [recorder, *observers]
        listen.loop = ListeningLoop(reader, conversation, settings)
        with started_outputs(settings, conversation, None, serving=serving):
            listen.loop.run()
        return recorder

    return listen


def test_commands_run_for_known_words_only_and_are_finished_at_the_end(listen, tmp_path, capfd):
    general = FakeProgram(tmp_path, "general", then="time.sleep(0.2); print('ran')")
    own = FakeProgram(tmp_path, "own")
    listen(
        ScriptedReader("yes", None, "water", "lights"),
        frames(0, 1, 2, 3),
        source="a.mp4",
        as_json=True,
        run=Command.parse("./general", tmp_path).given_the_word(),
        actions=Actions({"water": Action(run=Command.parse("./own", tmp_path))}),
    )
    assert [call["arguments"] for call in general.calls] == [["yes"], ["lights"]]
    assert [call["arguments"] for call in own.calls] == [[]]
    out, err = capfd.readouterr()
    lines = [json.loads(line) for line in out.splitlines()]
    assert [line["word"] for line in lines] == ["yes", None, "water", "lights"]
    assert list(lines[0]) == ["file", "word", "confidence", "start", "end", "candidates"]
    assert err == "ran\nran\n"


def test_reading_goes_on_while_a_command_is_stuck(listen, tmp_path):
    stuck = FakeProgram(tmp_path, "stuck", then="time.sleep(600)")

    def events():
        yield from frames(0)
        eventually(lambda: stuck.calls)
        yield from frames(1, 2)
        listen.loop.stop()
        yield from frames(3)

    reader = ScriptedReader("yes", "water", "lights", "yes")
    recorder = listen(reader, events(), run=Command.parse("./stuck", tmp_path))
    assert recorder.readings == ["yes", "water", "lights"]
    assert len(stuck.calls) == 1


def test_outputs_follow_a_changing_vocabulary(listen):
    reader = ScriptedReader("one", "two", words=("one",))

    def events():
        yield from frames(0)
        reader.words = ("one", "two")
        yield from frames(1)

    assert listen(reader, events()).vocabularies == [("one",), ("one", "two")]


def test_a_word_that_the_video_breaks_off_is_explained(listen, capfd):
    reader = ScriptedReader()
    reader.interrupt = lambda: (Dropped(0, 1, "the video broke off"),)
    listen(reader, [*frames(0), NoSignal("unplugged")])
    assert "Not read: the video broke off." in capfd.readouterr().err


def test_a_paced_file_keeps_its_own_time(monkeypatch):
    waited = []
    clock = types.SimpleNamespace(monotonic=lambda: 100 + sum(waited), sleep=waited.append)
    monkeypatch.setattr(loop, "time", clock)
    list(loop.at_own_pace(frames(3, 3.5, 5.5)))
    assert waited == [0, 0.5, 2]


def test_a_lost_camera_is_told_once_and_ends_the_utterance_in_progress(listen, capfd):
    reader = ScriptedReader()
    recorder = listen(reader, [*frames(0, 1), *[NoSignal("unplugged")] * 3, *frames(9)])
    assert recorder.cameras == [CameraState(), CameraState("unplugged"), CameraState()]
    assert reader.interruptions
    assert capfd.readouterr().err == "No video: unplugged. Trying again.\nThe video is back.\n"


@pytest.mark.parametrize(
    ("script", "hints"), [([None] * 20, 1), ([None, "yes"] * 10, 0), ([None] * 4, 0)]
)
def test_mostly_unknowns_point_to_teach_once(listen, capfd, script, hints):
    listen(ScriptedReader(*script), frames(*range(20)))
    assert capfd.readouterr().err.count("lipread teach") == hints


def test_a_dead_output_ends_the_loop_even_with_no_camera(listen):
    class Dead(Observer):
        def check(self):
            raise LipreadError("it has died")

    with pytest.raises(LipreadError, match="it has died") as caught:
        listen(ScriptedReader(), iter(lambda: NoSignal("unplugged"), None), [Dead()])
    assert not isinstance(caught.value, SourceError)


def test_words_before_the_damage_in_a_file_are_delivered(listen, tmp_path):
    tool = FakeProgram(tmp_path, "tool")

    def events():
        yield from frames(0, 1)
        raise LipreadError("cut off")

    with pytest.raises(SourceError, match="cut off"):
        listen(ScriptedReader("yes", "yes"), events(), run=Command.parse("./tool", tmp_path))
    assert len(tool.calls) == 2


def test_words_stay_text_in_a_terminal(listen, capfd):
    listen(ScriptedReader("a\x1b[2Jb"), frames(0))
    assert capfd.readouterr().out == "    0.0 s  a\\x1b[2Jb (90%)\n"


@pytest.mark.parametrize(
    ("events", "serving", "expected"),
    [
        (frames(0, 1), False, [b"READY=1", b"WATCHDOG=1"]),
        ([NoSignal("unplugged")], False, [b"READY=1"]),
        ([NoSignal("unplugged")], True, [b"READY=1", b"WATCHDOG=1"]),
    ],
)
def test_frames_or_a_page_feed_the_watchdog(
    listen, monkeypatch, tmp_path, events, serving, expected
):
    monkeypatch.chdir(tmp_path)  # A socket's path has to be short.
    monkeypatch.setenv("NOTIFY_SOCKET", "notify")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind("notify")
        listen(ScriptedReader(), events, serving=serving)
        systemd.sendto(b"end", "notify")
        assert list(dict.fromkeys(iter(lambda: systemd.recv(64), b"end"))) == expected


def test_poor_video_is_named_once_and_more_takes_are_not_advised(listen, capfd, monkeypatch):
    monkeypatch.setattr(Moment, "troubles", (Trouble.BLUR,))
    listen(ScriptedReader(*[None] * 10), frames(*range(10)))
    assert capfd.readouterr().err == f"{Trouble.BLUR}\n"
