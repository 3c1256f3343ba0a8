"""What a carer has set for each word. Never a command: the page can write these."""

import hashlib
import json
import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args

from lipread.common.errors import LipreadError, WrongCallError
from lipread.common.files import private_file
from lipread.common.sound import Sound
from lipread.common.words import word_key
from lipread.profiles.directory import Directory, Watched
from lipread.profiles.names import checked_word

Role = Literal["yes", "no", "sleep", "wake", "number"]
ROLES: tuple[Role, ...] = get_args(Role)
MAX_SENTENCE_LENGTH = 1000

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Meaning:
    say: str | None = None
    """Spoken in place of the word. The empty text keeps it silent."""
    role: Role | None = None
    alarm: bool = False
    recording: Path | None = None
    """Played in place of `say`."""

    def __post_init__(self) -> None:
        if not isinstance(self.say, str | None):
            raise WrongCallError("say must be text, in quotes")
        if len(self.say or "") > MAX_SENTENCE_LENGTH:
            raise WrongCallError(f"a sentence may have {MAX_SENTENCE_LENGTH} characters at most")
        if self.role not in (None, *ROLES):
            raise WrongCallError(f"role must be one of {', '.join(map(json.dumps, ROLES))}")
        if not isinstance(self.alarm, bool):
            raise WrongCallError("alarm must be true or false, without quotes")


def encode_meaning(word: str, meaning: Meaning) -> bytes:
    fields = {"word": word, "say": meaning.say, "role": meaning.role, "alarm": meaning.alarm}
    return json.dumps(fields).encode()


def decode_meaning(content: bytes, recording: Path | None = None) -> tuple[str, Meaning]:
    try:
        fields = json.loads(content)
        meaning = Meaning(fields["say"], fields["role"], fields["alarm"], recording)
        return checked_word(fields["word"]), meaning
    except (ValueError, TypeError, KeyError, RecursionError, WrongCallError) as error:
        raise LipreadError("it is damaged") from error


class Meanings:
    """A file for each word, and beside it the word's recording. A word may have no takes yet."""

    def __init__(self, directory: Directory) -> None:
        self._directory = directory
        self._loaded = Watched(directory.meanings, self._load)
        self._named: list[Path] = []

    def all(self) -> dict[str, Meaning]:
        with self._directory.explaining("read"):
            return dict(self._loaded.get().values())

    def __getitem__(self, word: str) -> Meaning:
        with self._directory.explaining("read"):
            return self._loaded.get().get(word_key(word), (word, Meaning()))[1]

    def set(self, word: str, **changes: Any) -> None:
        """Change `say`, `role` or `alarm`. What is not named stays."""
        if unknown := changes.keys() - {"say", "role", "alarm"}:
            raise WrongCallError(f"a word has say, role and alarm, but no {unknown.pop()!r}")
        with self._directory.writing():
            self._write(word, Meaning(**vars(self[word]) | changes))

    def set_recording(self, word: str, recording: Path | Sound | None) -> None:
        """From a file in any common format. None removes it."""
        sound = Sound.from_file(recording) if isinstance(recording, Path) else recording
        with self._directory.writing():
            self._write(word, self[word])
            if sound is None:
                self._path(word, ".wav").unlink(missing_ok=True)
            else:
                with private_file(self._path(word, ".wav")) as file:
                    file.write(sound.to_wav())

    def files(self, word: str) -> list[Path]:
        return [path for kind in (".json", ".wav") if (path := self._path(word, kind)).exists()]

    def copy(self, word: str, to_word: str) -> None:
        """What `to_word` has already stays."""
        given, own = self[word], self[to_word]
        if given != Meaning():
            say = given.say if own.say is None else own.say
            self.set(to_word, say=say, role=own.role or given.role, alarm=own.alarm or given.alarm)
        if given.recording and not own.recording:
            self.set_recording(to_word, Sound.from_wav(given.recording.read_bytes()))

    def _path(self, word: str, suffix: str) -> Path:
        digest = hashlib.sha256(word_key(checked_word(word)).encode()).hexdigest()[:16]
        return self._directory.meanings / f"{digest}{suffix}"

    def _write(self, word: str, meaning: Meaning) -> None:
        self._directory.meanings.mkdir(mode=0o700, exist_ok=True)
        with private_file(self._path(word, ".json")) as file:
            file.write(encode_meaning(checked_word(word), meaning))

    def _load(self) -> dict[str, tuple[str, Meaning]]:
        loaded = {}
        for path in sorted(self._directory.meanings.glob("[!.]*.json")):
            recording = path.with_suffix(".wav")
            try:
                word, meaning = decode_meaning(
                    path.read_bytes(), recording if recording.exists() else None
                )
                loaded[word_key(word)] = word, meaning
            except FileNotFoundError:
                pass
            except (LipreadError, OSError):
                if path not in self._named:
                    self._named.append(path)
                    _log.warning(
                        "%r is damaged; set that word's sentence and role again", str(path)
                    )
        return loaded
