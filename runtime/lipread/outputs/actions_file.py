"""Read the actions file, or name the mistake in it."""

import math
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from lipread.common.errors import LipreadError
from lipread.common.sound import Sound
from lipread.common.words import tidy_word, word_key
from lipread.outputs.actions import CONFIRM_WITHIN_S, Action, Actions, Phrases
from lipread.outputs.commands import Command, expand_home
from lipread.profiles.meanings import Meaning

_MAX_BYTES = 1 << 20


def read_actions(path: Path) -> Actions:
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


def _parse(document: dict[str, Any], folder: Path) -> Actions:
    _allow_only(
        document, ("confirm_within", "phrases", "words"), "; a word's table is [words.NAME]"
    )
    within_s = document.get("confirm_within", CONFIRM_WITHIN_S)
    if type(within_s) not in (int, float) or not 0 < within_s < math.inf:
        raise LipreadError(
            "confirm_within must be a number of seconds, more than 0, without quotes"
        )
    tables = document.get("words", {})
    if not isinstance(tables, dict):
        raise LipreadError("each word needs a table of its own: [words.NAME]")
    by_word: dict[str, Action] = {}
    spellings: dict[str, str] = {}
    for name, table in tables.items():
        try:
            if (first := spellings.setdefault(word_key(name), name)) != name:
                raise LipreadError(f"listed twice, also as {first!r}; join the two tables")
            by_word[tidy_word(name)] = _parse_action(table, folder)
        except LipreadError as error:
            raise LipreadError(f"word {name!r}: {error}") from None
    return Actions(by_word, within_s, _parse_phrases(document.get("phrases", {})))


def _parse_phrases(table: Any) -> Phrases:
    if not (isinstance(table, dict) and all(isinstance(text, str) for text in table.values())):
        raise LipreadError("[phrases] must be a table of texts, in quotes")
    _allow_only(table, vars(Phrases()))
    return Phrases(**table)


def _parse_action(table: Any, folder: Path) -> Action:
    if not isinstance(table, dict):
        raise LipreadError("it needs a table of its own, [words.NAME], with say, run or confirm")
    _allow_only(table, vars(Action()))
    meaning = Meaning(table.get("say"), table.get("role"), table.get("alarm", False))
    run, confirm = table.get("run"), table.get("confirm")
    if confirm is not None and not (isinstance(confirm, str) and tidy_word(confirm)):
        raise LipreadError('confirm must be the confirming word, as in confirm = "yes"')
    is_list_of_text = isinstance(run, list) and all(isinstance(part, str) for part in run)
    if not (is_list_of_text or isinstance(run, str | None)):
        raise LipreadError("run must be a command in quotes, or a list of its arguments in quotes")
    return Action(
        meaning.say,
        None if run is None else Command.parse(run, folder),
        confirm and tidy_word(confirm),
        _parse_recording(table["play"], folder) if "play" in table else None,
        meaning.role,
        table.get("alarm"),
    )


def _parse_recording(name: Any, folder: Path) -> Path:
    if not isinstance(name, str) or not name or "\0" in name:
        raise LipreadError("play must be the name of a recording, in quotes")
    path = folder / expand_home(name)
    try:
        Sound.from_file(path)
    except LipreadError as error:
        raise LipreadError(f"cannot play {name!r}: {error}") from None
    return path


def _allow_only(table: dict[str, Any], keys: Collection[str], advice: str = "") -> None:
    for key in table:
        if key not in keys:
            raise LipreadError(f"unknown key {key!r}, not one of {', '.join(keys)}{advice}")
