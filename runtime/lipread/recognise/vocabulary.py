"""The words that a reader chooses among, and how it chooses."""

from collections.abc import Sequence

import numpy as np

from lipread.common.arrays import Floats
from lipread.common.errors import WrongCallError
from lipread.common.words import tidy_word, word_key
from lipread.recognise.reading import Candidate, Reading
from lipread.segment.utterance import Utterance


def choose_words(wanted: Sequence[str], known: Sequence[str]) -> tuple[str, ...]:
    """The known words that `wanted` names. Case matters only where it tells two apart."""
    if isinstance(wanted, str) or not wanted or not all(isinstance(w, str) for w in wanted):
        raise WrongCallError("words must be a list of at least one word")
    spellings = {word_key(word): word for word in known} | {word: word for word in known}
    chosen = []
    for word in map(tidy_word, wanted):
        if not (match := spellings.get(word) or spellings.get(word_key(word))):
            raise WrongCallError(
                f"{word!r} is not a known word; `lipread teach` adds your own. "
                f"Known: {', '.join(known)}"
            )
        chosen.append(match)
    return tuple(dict.fromkeys(chosen))


def check_threshold(threshold: float | None) -> None:
    if threshold is not None and not (
        isinstance(threshold, int | float | np.floating) and 0 <= threshold <= 1
    ):
        raise WrongCallError(f"threshold must be from 0 to 1, such as 0.7, not {threshold!r}")


def rank(
    utterance: Utterance, words: Sequence[str], confidences: Floats, threshold: float
) -> Reading:
    order = np.argsort(-confidences, kind="stable")
    candidates = tuple(Candidate(words[index], float(confidences[index])) for index in order)
    best = candidates[0]
    word = best.word if best.confidence >= threshold else None
    return Reading(word, best.confidence, utterance.start_s, utterance.end_s, candidates)
