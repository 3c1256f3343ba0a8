import cv2
import numpy as np
import pytest

from lipread.drawn import Speaker
from lipread.face.mouths import MouthInFace, MouthOnly
from lipread.face.mtcnn import Mtcnn
from lipread.pipeline import Pipeline
from lipread.video.files import read_frames
from lipread.video.writing import write_video
from tests.runtime.mouths import bounds, frames_of, padded, rest, word


def utterances(frames, new_finder=MouthOnly):
    moments = Pipeline(new_finder).watch(frames)
    return [heard.utterance for moment in moments for heard in moment.heard]


@pytest.mark.parametrize("fps", [50, 60])
def test_close_frames_are_dropped_as_in_a_file(tmp_path, fps):
    images = padded(word(fps=fps), fps=fps)
    write_video(tmp_path / "fast.mp4", images, fps)
    kept_s = [frame.time_s for frame in read_frames(tmp_path / "fast.mp4")]
    moments = list(Pipeline(MouthOnly).watch(frames_of(images, fps)))
    assert len(moments) == len(images)
    assert sorted({moment.mouth.time_s for moment in moments}) == pytest.approx(kept_s, abs=1e-3)
    assert sum(len(moment.heard) for moment in moments) == 1


def test_ready_made_mouths_give_what_their_frames_give():
    frames = frames_of(padded(word()) * 2)
    mouths = list(map(MouthOnly().find, frames))
    expected = [bounds(utterance) for utterance in utterances(frames)]
    assert len(expected) == 2
    assert [bounds(r.utterance) for _, r in Pipeline(MouthOnly).watch_mouths(mouths)] == expected


def test_the_end_of_the_stream_ends_an_utterance():
    assert len(utterances(frames_of(rest(1) + word()))) == 1
    assert Pipeline(MouthOnly).finish() is None


@pytest.mark.parametrize("resume_s", [0.0, 100.0])
def test_a_jump_in_time_drops_half_a_word(resume_s):
    frames = frames_of(rest(1) + word()[:8]) + frames_of(padded(word()), start_s=resume_s)
    (utterance,) = utterances(frames)
    assert utterance.start_s == pytest.approx(resume_s + 1, abs=0.1)


def test_video_that_holds_no_frames_of_rest_keeps_its_words():
    frames = frames_of(word()) + frames_of(word(), start_s=3) + frames_of(word(), start_s=6)
    assert [round(u.start_s) for u in utterances(frames)] == [0, 3, 6]


def test_a_new_frame_size_is_as_good_as_a_new_pipeline():
    mtcnn = Mtcnn()
    first = list(Speaker(1, size=0.5, centre=0.3 + 0.5j).say().frames(25, (320, 240)))
    take = Speaker(2, size=0.4, centre=0.7 + 0.5j).say("one")
    second = frames_of([frame.image for frame in take.frames(25, (480, 360))], 25, len(first) / 25)
    (after,) = utterances(first + second, lambda: MouthInFace(mtcnn))
    (alone,) = utterances(second, lambda: MouthInFace(mtcnn))
    assert bounds(after) == pytest.approx(bounds(alone))
    assert cv2.norm(after.crops.ravel(), alone.crops.ravel(), cv2.NORM_INF) == 0
    assert np.array_equal(after.times_s, alone.times_s)
