import subprocess

import pytest

from lipread import LipReader
from lipread.common.errors import LipreadError, WrongCallError
from lipread.face.mouths import Mouth
from lipread.segment.clip import Timing, clip_frames, find_utterance
from lipread.segment.utterance import CONTEXT_S
from lipread.video.writing import write_video
from tests.runtime.clips import clip_of, needs_ffmpeg, take_of
from tests.runtime.mouths import bounds, mouths_of, noisy, padded, rest, word


@pytest.mark.parametrize(
    "given",
    [
        {"start_s": -1},
        {"end_s": float("nan")},
        {"start_s": "1"},
        {"start_s": 2, "end_s": 2},
        {"end_s": 0},
        {"fps": 0},
        {"fps": 5000},
    ],
)
def test_senseless_timing_is_refused(given):
    with pytest.raises(WrongCallError):
        Timing(**given)


def test_frames_come_with_their_context():
    times_s = [frame.time_s for frame in clip_frames(clip_of("one"), Timing(0.5, 0.9))]
    assert (times_s[0], times_s[-1]) == pytest.approx((0.5 - CONTEXT_S, 0.9 + CONTEXT_S), abs=0.04)


def test_a_start_past_the_end_is_named():
    with pytest.raises(LipreadError, match="ends before 30 s"):
        list(clip_frames(clip_of("one"), Timing(30)))


def test_given_bounds_are_kept_and_missing_ones_found():
    mouths = mouths_of(padded(word()))
    start_s, end_s = bounds(find_utterance(mouths, Timing()))
    assert bounds(find_utterance(mouths, Timing(1.1, 1.3))) == (1.1, 1.3)
    assert bounds(find_utterance(mouths, Timing(1.1))) == (1.1, end_s)
    assert bounds(find_utterance(mouths, Timing(None, 1.3))) == (start_s, 1.3)
    assert find_utterance(mouths, Timing(1, 99)).end_s == mouths[-1].time_s


@pytest.mark.parametrize("timing", [Timing(), Timing(0.2, 0.6), Timing(0.2)])
@pytest.mark.parametrize("seconds", [0.8, 3])
def test_a_still_mouth_gives_nothing(timing, seconds):
    assert find_utterance(mouths_of(noisy(rest(seconds), 4)), timing) is None


@needs_ffmpeg
@pytest.mark.parametrize("codec", ["libx264 -crf 26 -g 10", "mpeg4 -q:v 6", "mjpeg -q:v 8"])
def test_a_compressed_still_face_gives_nothing(tmp_path, codec):
    image = next(take_of().frames(size_wh=(360, 288), noise=0)).image
    write_video(tmp_path / "still.mp4", [image] * 50, 25)
    command = f"ffmpeg -v error -i still.mp4 -vf noise=alls=6:allf=t -threads 1 -c:v {codec} a.mkv"
    subprocess.run(command.split(), cwd=tmp_path, check=True)
    assert LipReader().utterance_in(tmp_path / "a.mkv", Timing(), mouth=False) is None


def test_long_talk_is_refused_unless_bounded():
    mouths = mouths_of(padded(word() * 20))
    with pytest.raises(LipreadError, match="without a pause"):
        find_utterance(mouths, Timing())
    assert bounds(find_utterance(mouths, Timing(1, 7))) == (1, 7)


@pytest.mark.parametrize("timing", [Timing(), Timing(1, 1.5)])
@pytest.mark.parametrize(("seen", "cause"), [(0, "no face found"), (22, "no face for most")])
def test_a_missing_face_is_named(timing, seen, cause):
    mouths = mouths_of(padded(word()))
    with pytest.raises(LipreadError, match=cause):
        find_utterance(mouths[:seen] + [Mouth(mouth.time_s) for mouth in mouths[seen:]], timing)


@pytest.mark.parametrize(("folder", "mouth"), [("miracl", True), ("miracl-faces", False)])
def test_tightly_trimmed_takes_are_kept(data, folder, mouth):
    reader = LipReader()
    takes = sorted((data / folder).glob("*/*/01.mp4"))
    assert takes
    assert [take for take in takes if not reader.utterance_in(take, Timing(), mouth)] == []
