from dataclasses import dataclass

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lipread import LipReader
from lipread.face.mouths import MouthOnly
from lipread.pipeline import Heard, Pipeline
from lipread.recognise.phrases import LONGEST_HALT_S
from lipread.recognise.reading import Reading
from lipread.segment.clip import Timing, find_utterance
from tests.runtime.mouths import FPS, mouths_of, padded, rest, word


@dataclass
class ByLength:
    """Reads an utterance as a word if it lasts that long."""

    least_s: float
    most_s: float = 99
    knows_phrases: bool = True
    words = ("phrase",)

    def read(self, utterance):
        fits = self.least_s < utterance.end_s - utterance.start_s < self.most_s
        return Reading("phrase" if fits else None, 0.9 * fits, utterance.start_s, utterance.end_s)


def results(images, recogniser, prompt=None):
    pipeline = Pipeline(MouthOnly, recogniser=lambda: recogniser)
    pipeline.expect(prompt)
    found = pipeline.watch_mouths(mouths_of(padded(images, 2)))
    return [(at_s, result) for at_s, result in found if isinstance(result, Heard)]


def halting(halt_s=0.7):
    return word("five") + rest(halt_s) + word("seven")


def test_pieces_that_are_a_phrase_together_give_it_once_and_at_once():
    ((at_s, heard),) = results(halting(), ByLength(1.2))
    assert heard.reading.word == "phrase"
    assert (heard.start_s, heard.end_s) == pytest.approx((2, 2 + len(halting()) / FPS), abs=0.15)
    assert at_s - heard.end_s < 0.5


def test_what_stays_unknown_is_one_late_reading():
    ((at_s, heard),) = results(halting(), ByLength(99))
    assert heard.reading.word is None and heard.end_s - heard.start_s > 1.5
    assert at_s - heard.end_s == pytest.approx(LONGEST_HALT_S, abs=0.1)


def test_built_in_words_wait_for_nothing_and_talk_is_one_unknown():
    digits = ByLength(99, knows_phrases=False)
    ((at_s, heard),) = results(halting() + word() + word("six"), digits)
    assert at_s - heard.end_s < 0.5
    assert len(results(halting(), digits)) == 2


@pytest.mark.parametrize("halt_s", [0.7, 1.5])
def test_two_words_stay_two(halt_s):
    found = results(halting(halt_s), ByLength(0, 1.2))
    assert [heard.reading.word for _, heard in found] == ["phrase"] * 2


def test_a_long_halt_ends_a_phrase():
    assert [heard.reading.word for _, heard in results(halting(1.5), ByLength(1.2))] == [None] * 2


@pytest.mark.parametrize(("prompt", "takes"), [("five", 2), ("", 2), ("five seven", 1)])
def test_a_lesson_waits_out_a_halt_only_in_a_phrase(prompt, takes):
    assert len(results(halting(), ByLength(0, 1.2), prompt)) == takes
    assert len(results(halting(), ByLength(99), prompt)) == takes


@settings(max_examples=10)
@given(st.lists(st.sampled_from([0.6, 0.9, 1.4]), min_size=1, max_size=5), st.floats(0, 3))
def test_readings_come_in_order_and_never_share_a_frame(halts_s, least_s):
    images = [image for halt_s in halts_s for image in word() + rest(halt_s)]
    found = [heard for _, heard in results(images, ByLength(least_s, least_s + 1))]
    bounds_s = [bound for heard in found for bound in (heard.start_s, heard.end_s)]
    assert found and bounds_s == sorted(bounds_s)


def test_a_taught_phrase_is_read_with_a_halt_in_it(tmp_path):
    reader = LipReader(profile=tmp_path / "me", create=True)
    for first, second in (("five", "seven"), ("zero", "one"), ("six", "four")):
        mouths = mouths_of(padded(word(first) + word(second)))
        reader.profile.add(f"{first} {second}", find_utterance(mouths, Timing()))
    assert [heard.reading.word for _, heard in results(halting(), reader.recogniser())] == [
        "five seven"
    ]
