import numpy as np

from lipread.segment.cues import CUE_COUNT
from lipread.segment.judge import Judge
from lipread_train.judge.fitting import fit_judge, stage_streams
from lipread_train.judge.staging import TICKS


def test_the_runtime_runs_the_judge_that_was_fitted(grid, javanese, tmp_path):
    streams = stage_streams([*grid, *javanese], 12)
    assert {stream.cues.shape for stream in streams} == {(TICKS, CUE_COUNT)}
    assert np.isfinite([stream.cues for stream in streams]).all()
    assert 0.15 < np.nanmean([stream.labels for stream in streams]) < 0.7
    assert np.array_equal(stage_streams([*grid, *javanese], 1)[0].cues, streams[0].cues)

    fit_judge(streams * 4, tmp_path, epochs=40)
    judge, right = Judge.from_folder(tmp_path), []
    for stream in streams:
        state = judge.first_state()
        for cues, label in zip(stream.cues, np.roll(stream.labels, 4), strict=True):
            chances, state = judge.step(cues, state)
            right += [] if np.isnan(label) else [round(chances[-5]) == label]
    assert np.mean(right) > 0.8
