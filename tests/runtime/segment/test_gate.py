import tracemalloc
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lipread import LipReader
from lipread.common.errors import WrongCallError
from lipread.drawn import DIGITS, Speaker
from lipread.face.mouths import Mouth, MouthInFace
from lipread.face.mtcnn import Mtcnn
from lipread.profiles.store import Profile
from lipread.segment.gate import BROKE_OFF, FACE_LOST, TOO_LONG, Gate
from lipread.segment.trimming import speech_bounds_s
from lipread.segment.utterance import MAX_UTTERANCE_S
from lipread.video.files import read_frames
from tests.runtime.mouths import FPS, bounds, found, heard, mouths_of, noisy, padded, rest, word
from tests.runtime.profiles.takes import teach


def in_face(frames):
    finder = MouthInFace(Mtcnn())
    return [finder.find(frame) for frame in frames]


def talk(seconds):
    return (word() * 50)[: round(seconds * FPS / len(word())) * len(word())]


@pytest.mark.parametrize("fps", [10, 15, 25, 30, 60])
def test_a_word_is_found_at_its_bounds(fps):
    images = word(fps=fps)
    (utterance,) = heard(mouths_of(noisy(padded(images, fps=fps), 2), fps))
    assert bounds(utterance) == pytest.approx((1, 1 + (len(images) - 1) / fps), abs=0.1)
    assert {type(bound) for bound in bounds(utterance)} == {float}


@settings(max_examples=20)
@given(text=st.sampled_from(DIGITS), seed=st.integers(0, 5), rest_s=st.floats(0.5, 2))
def test_stream_and_file_agree(text, seed, rest_s):
    images = word(text, seed)
    mouths = mouths_of(padded(images, rest_s))
    (streamed,) = heard(mouths)
    assert speech_bounds_s(mouths) == bounds(streamed)
    lead_s = round(rest_s * FPS) / FPS
    tight = np.array(speech_bounds_s(mouths_of(images)))
    assert bounds(streamed) == pytest.approx(tight + lead_s, abs=0.15)


@settings(max_examples=20)
@given(st.lists(st.integers(2, 6), min_size=8, max_size=8))
def test_a_variable_rate_gives_the_same_bounds(steps):
    mouths = mouths_of(padded(word(fps=60), fps=60), 60)
    kept = [mouths[i] for i in np.cumsum(steps * 20) if i < len(mouths)]
    (utterance,) = heard(kept)
    assert bounds(utterance) == pytest.approx(bounds(heard(mouths)[0]), abs=0.15)


def test_the_event_comes_soon_after_the_word():
    gate = Gate()
    mouths = mouths_of(padded(word()))
    states = [(mouth.time_s, gate.push(mouth), gate.speaking) for mouth in mouths]
    ((time_s, (utterance,), _),) = [state for state in states if state[1]]
    assert 0.25 < time_s - utterance.end_s <= 0.45
    speaking_s = [time_s for time_s, _, speaking in states if speaking]
    assert (speaking_s[0], speaking_s[-1]) == pytest.approx((1.05, time_s), abs=0.1)


@pytest.mark.parametrize(
    ("gap_s", "options", "count"), [(0.2, {}, 1), (0.6, {}, 2), (0.9, {"pause_s": 1.0}, 1)]
)
def test_pauses(gap_s, options, count):
    images = padded(word("five") + rest(gap_s - 1 / FPS) + word("five"), 1.5)
    assert len(heard(mouths_of(images), **options)) == count


def test_a_word_soon_after_another_keeps_its_own_start():
    first = padded(word("five"), 0.6)
    _, second = heard(mouths_of(first + word("one") + rest(1)))
    assert second.start_s == pytest.approx(len(first) / FPS, abs=0.12)


def test_a_held_vowel_is_one_utterance():
    images = word("nine")
    widest = np.argmax([cv2.norm(image, images[0]) for image in images])
    opening = images[: widest + 1]
    (utterance,) = heard(mouths_of(padded(opening + opening[-1:] * 17 + opening[::-1])))
    assert utterance.end_s - utterance.start_s > 0.8


@pytest.mark.parametrize("pause_s", [0, -1, 2.5, float("nan"), float("inf"), "0.5", None])
def test_a_senseless_pause_is_refused(pause_s):
    with pytest.raises(WrongCallError, match="pause must be"):
        Gate(pause_s)


def test_an_eight_second_phrase_is_one_utterance():
    images = talk(8)
    (utterance,) = heard(mouths_of(padded(images)))
    assert utterance.end_s - utterance.start_s == pytest.approx(len(images) / FPS, abs=0.2)


@pytest.mark.parametrize("seconds", [10, 20])
def test_longer_talk_is_dropped_once_and_the_next_word_is_not(seconds):
    before = padded(talk(seconds))
    dropped, utterance = found(mouths_of(before + word() + rest(1)))
    assert (dropped.reason, dropped.was_try) == (TOO_LONG, True)
    assert utterance.start_s == pytest.approx(len(before) / FPS, abs=0.1)


def test_endless_talk_takes_no_more_memory():
    gate, mouths, sizes = Gate(), mouths_of(word()), []
    tracemalloc.start()
    for index in range(900):
        mouth = mouths[index % len(mouths)]
        gate.push(replace(mouth, time_s=index / FPS, crop=mouth.crop.copy()))
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[-1] - sizes[500] < 100_000


def _moved(image, x=0.0, y=0.0, degrees=0.0, zoom=1.0):
    height, width = image.shape[:2]
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, zoom)
    matrix[:, 2] += x, y
    return cv2.warpAffine(image, matrix, (width, height), borderMode=cv2.BORDER_REPLICATE)


def _handed(image, strength):
    rows, columns = np.mgrid[: image.shape[0], : image.shape[1]]
    fingers = np.cos(columns / 3)
    covered = image.copy()
    hand = rows + 3 * fingers > (1.1 - strength) * len(image)
    covered[hand] = (image.mean(axis=(0, 1)) * (0.9 + 0.08 * fingers[..., None]))[hand]
    return covered


NOT_SPEECH = {
    "nothing": lambda image, strength: image,
    "shake": lambda image, strength: _moved(image, x=12 * strength),
    "nod": lambda image, strength: _moved(image, y=6 * strength),
    "tilt": lambda image, strength: _moved(image, degrees=10 * strength),
    "lean": lambda image, strength: _moved(image, zoom=1 + 0.12 * strength),
    "lamp": lambda image, strength: image // (2 if strength > 0.5 else 1),
    "blackout": lambda image, strength: image * (strength < 0.5),
    "hand": _handed,
}


@pytest.fixture(scope="module")
def taught_reader(tmp_path_factory):
    return LipReader(profile=teach(Profile(tmp_path_factory.mktemp("me"), create=True)).folder)


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize("kind", NOT_SPEECH)
def test_what_is_not_speech(kind, seed, taught_reader):
    strengths = np.interp(np.arange(70), [20, 27, 33, 40], [0, 1, 1, 0])
    images = [NOT_SPEECH[kind](word(seed=seed)[0], strength) for strength in strengths]
    mouths = mouths_of(noisy(images, 2))
    if kind in ("nod", "lean", "hand"):
        # These can pass for a jaw that drops. The recogniser must then give no word.
        for reader in (LipReader(), taught_reader):
            assert not any(reader.read_utterance(each).word for each in heard(mouths))
    else:
        assert heard(mouths) == []
        assert speech_bounds_s(mouths) is None


def test_a_mouth_that_falls_open_says_nothing():
    assert heard(mouths_of(padded(word("eight")[:4], 2))) == []


@pytest.mark.parametrize(("deviation", "gain"), [(12, 1), (5, 0.25)])
def test_noisy_and_dim_video(deviation, gain):
    assert speech_bounds_s(mouths_of(noisy(rest(1), deviation, gain))) is None
    (utterance,) = heard(mouths_of(noisy(padded(word(), 2), deviation, gain)))
    assert utterance.start_s == pytest.approx(2, abs=0.1)


def test_the_threshold_follows_blotchy_noise():
    random = np.random.default_rng(0)
    mouths = []
    for mouth in mouths_of(padded(word("five"), 3)):
        blotches = cv2.resize(random.normal(0, 5, (8, 10)), (80, 64))
        mouths.append(replace(mouth, crop=np.clip(mouth.crop + blotches, 0, 255).astype(np.uint8)))
    (utterance,) = heard(mouths)
    assert utterance.start_s == pytest.approx(3, abs=0.15)


@pytest.mark.parametrize(("words", "count"), [((), 0), (("seven",), 1)])
def test_a_swaying_head(words, count):
    take = Speaker(4, size=0.45, sway=5).say(*words, rest_s=0.8 if words else 3)
    assert len(heard(in_face(take.frames(15, (320, 240))))) == count


@pytest.mark.parametrize(("lost", "count"), [(range(32, 34), 1), (range(32, 42), 0)])
def test_a_word_survives_only_a_brief_loss_of_the_face(lost, count):
    mouths = mouths_of(padded(word() * 3))
    mouths = [Mouth(m.time_s) if index in lost else m for index, m in enumerate(mouths)]
    assert len(heard(mouths)) == count


def test_a_word_that_ended_before_the_face_was_lost_is_kept():
    mouths = mouths_of(padded(word()))
    seen = FPS + len(word()) + 5
    assert len(heard(mouths[:seen] + [Mouth(m.time_s) for m in mouths[seen:]])) == 1


def test_words_are_heard_again_after_a_lost_face():
    mouths = mouths_of(padded(word()) * 2)
    mouths[30:50] = [Mouth(mouth.time_s) for mouth in mouths[30:50]]
    assert [u.start_s > 3 for u in heard(mouths)] == [True]


@pytest.mark.parametrize("part", [slice(0, 6), slice(4, 9), slice(None)])
def test_a_clip_with_no_rest_gives_an_utterance(part):
    mouths = mouths_of(word()[part])
    start_s, end_s = speech_bounds_s(mouths)
    assert 0 <= start_s < end_s <= mouths[-1].time_s
    assert end_s - start_s > 0.7 * mouths[-1].time_s


@pytest.mark.parametrize("gap_s", [1, 4])
def test_a_twitch_is_trimmed_off(gap_s):
    twitch = [word()[index] for index in (1, 2, 1)]
    before = rest(1) + twitch + rest(gap_s)
    start_s, _ = speech_bounds_s(mouths_of(before + word() + rest(2)))
    assert start_s == pytest.approx(len(before) / FPS, abs=0.1)


def test_a_file_keeps_both_words_of_a_slow_phrase():
    images = word("five") + rest(1) + word("one")
    found_s = speech_bounds_s(mouths_of(padded(images)))
    assert found_s == pytest.approx((1, 1 + len(images) / FPS), abs=0.15)


@settings(max_examples=30)
@given(st.lists(st.tuples(st.floats(0.01, 0.6), st.integers(-2, 11)), min_size=1, max_size=60))
def test_any_run_of_mouths_gives_sound_utterances(steps):
    crops = [mouth.crop for mouth in mouths_of(word())[:12]] + [np.zeros((64, 80), np.uint8), None]
    times_s = np.cumsum([step_s**2 for step_s, _ in steps]).tolist()
    mouths = [Mouth(t, crops[index]) for t, (_, index) in zip(times_s, steps, strict=True)]
    streamed = heard(mouths)
    for start_s, end_s in filter(None, [*map(bounds, streamed), speech_bounds_s(mouths)]):
        assert times_s[0] <= start_s < end_s <= times_s[-1]
    assert all(len(u.crops) == len(u.times_s) > 0 for u in streamed)
    assert all(u.end_s - u.start_s <= MAX_UTTERANCE_S for u in streamed)


def test_people_who_sign_say_nothing(data):
    videos = sorted((data / "no-speech").glob("*.mkv"))
    assert [heard(in_face(read_frames(video))) for video in videos] == [[]] * 4


def test_a_jump_of_the_tracker_is_no_movement():
    still = rest(1)
    mouths = mouths_of(still + [np.roll(image, 15, axis=0) for image in still])
    mouths[FPS] = replace(mouths[FPS], jumped=True)
    assert heard(mouths) == []


@pytest.mark.parametrize(("lost", "reason"), [(True, FACE_LOST), (False, BROKE_OFF)])
def test_half_a_phrase_is_dropped_once_with_its_reason(lost, reason):
    mouths = mouths_of(padded(talk(2.5)))
    mouths[42:58] = [Mouth(mouth.time_s) for mouth in mouths[42:58]] if lost else []
    (dropped,) = found(mouths)
    assert (dropped.reason, dropped.was_try) == (reason, True)
