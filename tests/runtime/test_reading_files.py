import hashlib
import math
import re

import pytest

from lipread import LipReader, LipreadError, Reading
from lipread.common.errors import WrongCallError
from lipread.drawn import DIGITS
from lipread.segment import clip
from lipread.video.writing import write_video
from tests.runtime.clips import clip_of, take_of
from tests.runtime.profiles.takes import SPEAKER, WORDS, teach


@pytest.fixture(scope="module")
def reader():
    return LipReader()


def held_out_digits(data):
    for alignment in sorted(data.glob("grid/*/*.align")):
        if int(hashlib.sha256(alignment.stem.encode()).hexdigest(), 16) % 100 < 10:
            pattern = rf"(\d+) (\d+) ({'|'.join(DIGITS)})\b"
            start, end, word = re.search(pattern, alignment.read_text()).groups()
            yield alignment.with_suffix(".mp4"), int(start) / 25_000, int(end) / 25_000, word


def test_held_out_real_digits_are_read(reader, data):
    clips = list(held_out_digits(data))
    right = sum(reader.read(*where).candidates[0].word == word for *where, word in clips)
    assert len(clips) > 80
    # Five points under the figure in docs/results.md.
    assert right >= 0.94 * len(clips)


@pytest.mark.parametrize("mouth", [False, True])
def test_rest_is_trimmed(reader, mouth):
    reading = reader.read(clip_of("five", mouth=mouth), mouth=mouth)
    _, start_s, end_s = take_of("five").spans[0]
    assert (reading.start, reading.end) == pytest.approx((start_s, end_s), abs=0.15)


def test_bounds_pick_one_word_out_of_several(reader):
    _, start_s, end_s = take_of("two", "five").spans[1]
    reading = reader.read(clip_of("two", "five"), start_s, end_s)
    assert (reading.start, reading.end) == (start_s, end_s)
    assert reader.read(clip_of("two", "five"), start_s - 0.3).end == pytest.approx(end_s, abs=0.15)


def test_a_mouth_that_never_moves_gives_no_candidates(reader):
    assert reader.read(clip_of()) == reader.read(clip_of(), 0.3, 1.0) == Reading()


def test_the_same_file_gives_the_same_reading_on_every_call(reader):
    first = reader.read(clip_of("five"))
    assert reader.read(clip_of("one")) != first
    assert reader.read(clip_of("five")) == LipReader().read(str(clip_of("five"))) == first


def test_a_face_hidden_for_most_of_the_word_is_named(reader, tmp_path):
    images = [frame.image for frame in take_of("five").frames(size_wh=(360, 288))]
    write_video(tmp_path / "a.mp4", images[:14] + [0 * image for image in images[14:]], 25)
    with pytest.raises(LipreadError, match="no face for most"):
        reader.read(tmp_path / "a.mp4", 0.6, 1.2)


def test_a_clip_past_the_limit_is_refused(reader, monkeypatch):
    monkeypatch.setattr(clip, "MAX_CLIP_S", 1)
    with pytest.raises(LipreadError, match="lipread listen"):
        reader.read(clip_of("five"))


@pytest.mark.parametrize(
    "call",
    [
        {"start": -1},
        {"start": "1"},
        {"end": math.nan},
        {"start": 2, "end": 1},
        {"fps": 0},
        {"path": 5},
    ],
)
def test_wrong_arguments_are_lipread_errors(reader, call):
    with pytest.raises(WrongCallError):
        reader.read(**{"path": clip_of("five")} | call)


@pytest.mark.parametrize("rest_s", [0.7, 2.0])
def test_a_file_with_several_words_says_so_unless_one_is_picked(tmp_path, rest_s):
    reader = LipReader(profile=tmp_path / "me", create=True)
    teach(reader.profile)
    take = SPEAKER.say(*WORDS, take=5, rest_s=rest_s)
    video, span = take.write(tmp_path / "three.mp4", mouth=True), take.spans[1]
    with pytest.raises(LipreadError, match="several words"):
        reader.read(video, mouth=True)
    assert reader.read(video, span.start_s, span.end_s, mouth=True).word == span.word
    alone = SPEAKER.say("water", take=5, rest_s=2).write(tmp_path / "one.mp4", mouth=True)
    assert reader.read(alone, mouth=True).word == "water"
