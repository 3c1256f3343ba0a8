"""When a reading or a take is worth a question."""

from collections.abc import Mapping

from lipread.common.words import same_word
from lipread.recognise.reading import Reading

_NEAR_MISS_CONFIDENCE = 0.05
"""On the development speakers, one untaught word in five reaches it."""
_RESEMBLING_CONFIDENCE = 0.9


def is_near_miss(reading: Reading) -> bool:
    """Whether it is unknown, yet more like its first candidate than other talk would be."""
    return reading.word is None and reading.confidence >= _NEAR_MISS_CONFIDENCE


def resembled(confidences: Mapping[str | None, float], meant: str | None) -> str | None:
    """The other word that a take of `meant` looks far more like, if there is one."""
    for word, confidence in confidences.items():
        if word and confidence >= _RESEMBLING_CONFIDENCE and not (meant and same_word(word, meant)):
            return word
    return None
