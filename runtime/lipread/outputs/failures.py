"""What an output could not do. The user must hear of it, and a carer must see it."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Failure:
    word: str | None
    """The word that was not acted on, if there is one."""
    output: str
    reason: str

    def __str__(self) -> str:
        """Without the word, since a service's messages are stored and what was said is private."""
        return f"{self.output}: {self.reason}"


Fail = Callable[[Failure], None]
"""Outputs call this from their own threads."""
