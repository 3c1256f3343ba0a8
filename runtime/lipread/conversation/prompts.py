"""What a lesson asks for, and in which order."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from lipread.common.errors import WrongCallError
from lipread.common.words import word_key
from lipread.profiles.names import checked_word

DEFAULT_TAKES = 5
MAX_TAKES_A_WORD = 100
MANNERS = (
    None,
    "from a little nearer",
    "from a little further away",
    "with your head turned a little",
    "a little more slowly",
)
"""One for each round. Takes that are all alike would fit no other day."""


@dataclass(frozen=True)
class Prompt:
    word: str | None
    """None asks for a movement to ignore."""
    manner: str | None = None


def plan_prompts(
    words: Sequence[str], takes: int, ignore: int = 0, *, live: bool, vary: bool = True
) -> list[Prompt]:
    """Each word once a round, for `takes` rounds, then `ignore` other movements.

    For a `live` person the rounds are shuffled, so that no pose or light comes to stand for a word.
    """
    if isinstance(words, str) or not (words or ignore):
        raise WrongCallError("a lesson needs a list of at least one word")
    for name, count, least in (("takes", takes, 1), ("ignore", ignore, 0)):
        if not (isinstance(count, int) and least <= count <= MAX_TAKES_A_WORD):
            raise WrongCallError(f"{name} must be from {least} to {MAX_TAKES_A_WORD}")
    distinct: dict[str, str] = {}
    for word in map(checked_word, words):
        distinct.setdefault(word_key(word), word)
    order, prompts = list(distinct.values()), list[Prompt]()
    for number in range(takes):
        if live:
            random.shuffle(order)
            # The same prompt twice running looks as if the take had been missed.
            if prompts and prompts[-1].word == order[0]:
                order.reverse()
        manner = MANNERS[number % len(MANNERS)] if live and vary else None
        prompts += [Prompt(word, manner) for word in order]
    return prompts + [Prompt(None)] * ignore
