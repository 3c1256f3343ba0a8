import numpy as np
import pytest

from lipread.common.errors import WrongCallError
from lipread.recognise.vocabulary import choose_words, rank
from lipread.segment.utterance import Utterance

UTTERANCE = Utterance(np.zeros(1), np.zeros((1, 64, 80), np.uint8), 0.5, 1.0)


def test_words_match_however_they_were_typed():
    known = ("yes", "caf\u00e9", "thank you")
    assert choose_words(["thank  you ", "CAFE\u0301", "Yes", "yes"], known) == known[::-1]


def test_case_tells_two_known_words_apart():
    assert choose_words(["Sie", "sie"], ["sie", "Sie"]) == ("Sie", "sie")


def test_an_unknown_word_is_refused_with_the_known_ones():
    with pytest.raises(WrongCallError, match=r"'maybe' is not a known word.*yes, no"):
        choose_words(["maybe"], ["yes", "no"])


@pytest.mark.parametrize("wanted", ["yes", [], [1]])
def test_words_must_be_a_list_of_text(wanted):
    with pytest.raises(WrongCallError):
        choose_words(wanted, ["yes"])


@pytest.mark.parametrize(("threshold", "word"), [(0.5, "b"), (0.7, None)])
def test_candidates_are_ranked_whether_or_not_the_best_is_sure(threshold, word):
    reading = rank(UTTERANCE, "abc", np.array([0.1, 0.6, 0.2]), threshold)
    assert (reading.word, reading.confidence, reading.start, reading.end) == (word, 0.6, 0.5, 1.0)
    assert [candidate.word for candidate in reading.candidates] == ["b", "c", "a"]
