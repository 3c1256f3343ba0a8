"""The TOML file that gives a word its own sentence, command or confirming word."""

import logging
import math
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lipread.common.errors import LipreadError, WrongCallError
from lipread.common.words import same_word, tidy_word
from lipread.outputs.commands import Command

_MAX_BYTES = 1 << 20
_CONFIRM_WITHIN_S = 10.0

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Action:
    say: str | None = None
    run: Command | None = None
    confirm: str | None = None
    """The word that must follow before anything is done."""


@dataclass(frozen=True)
class Actions:
    by_word: Mapping[str, Action] = field(default_factory=dict)
    confirm_within_s: float = _CONFIRM_WITHIN_S

    @classmethod
    def from_file(cls, path: Path) -> "Actions":
        try:
            with path.open("rb") as file:
                content = file.read(_MAX_BYTES + 1)
            if len(content) > _MAX_BYTES:
                raise LipreadError("larger than the limit of 1 MB")
            return _parse(tomllib.loads(content.decode("utf-8-sig")), path.absolute().parent)
        except OSError as error:
            raise LipreadError(f"cannot read {path}: {error.strerror}") from None
        except UnicodeDecodeError:
            raise LipreadError(f"{path}: not UTF-8 text; save it as UTF-8") from None
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise LipreadError(f"{path}: not valid TOML: {error}") from None
        except LipreadError as error:
            raise LipreadError(f"{path}: {error}") from None

    def __getitem__(self, word: str) -> Action:
        """Case matters only where it tells two entries apart."""
        alike = (action for name, action in self.by_word.items() if same_word(name, word))
        return self.by_word.get(word) or next(alike, Action())

    def check_against(self, vocabulary: Sequence[str]) -> None:
        """Only a misspelt guard is an error: its word would act unconfirmed.

        The rest is a warning, so that forgetting one word does not silence all the others.
        """
        for word, action in self.by_word.items():
            for name in filter(None, (word, action.confirm)):
                if any(same_word(name, known) for known in vocabulary):
                    continue
                problem = f"{name!r} is in the actions file, but is not an active word"
                if name == word and action.confirm:
                    raise WrongCallError(f"{problem}; those are: {', '.join(vocabulary)}")
                _log.warning("%s", problem)


def _parse(document: dict[str, Any], folder: Path) -> Actions:
    _allow_only(document, ("confirm_within", "words"), "; a word's table is [words.NAME]")
    within_s = document.get("confirm_within", _CONFIRM_WITHIN_S)
    if type(within_s) not in (int, float) or not 0 < within_s < math.inf:
        raise LipreadError("confirm_within must be a number of seconds, more than 0")
    tables = document.get("words", {})
    if not isinstance(tables, dict):
        raise LipreadError("each word needs a table of its own: [words.NAME]")
    by_word = {}
    for name, table in tables.items():
        try:
            if tidy_word(name) in by_word:
                raise LipreadError("listed twice")
            by_word[tidy_word(name)] = _parse_action(table, folder)
        except LipreadError as error:
            raise LipreadError(f"word {name!r}: {error}") from None
    return Actions(by_word, within_s)


def _parse_action(table: Any, folder: Path) -> Action:
    if not isinstance(table, dict):
        raise LipreadError("it needs a table of its own, [words.NAME], with say, run or confirm")
    _allow_only(table, ("say", "run", "confirm"))
    say, run, confirm = table.get("say"), table.get("run"), table.get("confirm")
    if not isinstance(say, str | None):
        raise LipreadError("say must be text, in quotes")
    if confirm is not None and not (isinstance(confirm, str) and tidy_word(confirm)):
        raise LipreadError('confirm must be the confirming word, as in confirm = "yes"')
    is_list_of_text = isinstance(run, list) and all(isinstance(part, str) for part in run)
    if not (is_list_of_text or isinstance(run, str | None)):
        raise LipreadError("run must be a command in quotes, or a list of its arguments in quotes")
    return Action(
        say, None if run is None else Command.parse(run, folder), confirm and tidy_word(confirm)
    )


def _allow_only(table: dict[str, Any], keys: Sequence[str], advice: str = "") -> None:
    for key in table:
        if key not in keys:
            raise LipreadError(f"unknown key {key!r}, not one of {', '.join(keys)}{advice}")
