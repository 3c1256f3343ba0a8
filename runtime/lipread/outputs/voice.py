"""The sound of each sentence and recording, made before it is needed."""

import hashlib
import threading
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from lipread.common.errors import LipreadError
from lipread.common.files import private_file
from lipread.common.sound import Sound
from lipread.outputs.synthesis import Espeak, Piper
from lipread.outputs.voices import find_voice

Line = str | Path
"""A text, or a recording."""

_PIPER_BATCH = 20


class Voice:
    """espeak-ng, or with `name` a voice of Piper's."""

    def __init__(self, language: str = "en", name: str | None = None, rate: float = 1.0) -> None:
        self._piper = None if name is None else Piper(find_voice(name), rate)
        self._espeak: Espeak | None = None
        try:
            self._espeak = Espeak(language, rate)
        except LipreadError:
            if not self._piper:
                raise
        self._ready: dict[str, Sound] = {}
        self._rendering = threading.Lock()
        self._closed = False

    def sound_of(self, line: Line, *, at_once: bool = False) -> Sound:
        """Where Piper is not ready, espeak-ng stands in for what is needed `at_once`."""
        if sound := self._ready.get(self._key(line)):
            return sound
        if isinstance(line, Path):
            return Sound.from_file(line)
        if self._piper and _has_words(line) and not (at_once and self._espeak):
            with self._rendering:
                return self._ready.get(self._key(line)) or self._piper.render([line])[0]
        return self._espeak.render(line) if self._espeak else Sound(b"\0\0", 8000)

    def prepare(self, lines: Collection[Line], cache: Path | None) -> None:
        """Have these ready, and no others. Piper's are also kept in the folder `cache`."""
        wanted = {self._key(line): line for line in lines}
        for_piper = {
            key: line
            for key, line in wanted.items()
            if self._piper and isinstance(line, str) and _has_words(line)
        }
        with self._rendering:
            self._ready = {key: sound for key, sound in self._ready.items() if key in wanted}
            if cache:
                self._load(for_piper.keys() - self._ready.keys(), cache)
            for key in wanted.keys() - for_piper.keys() - self._ready.keys():
                with suppress(LipreadError):  # It is reported when it is to be played.
                    if not self._closed:
                        self._ready[key] = self.sound_of(wanted[key])
            missing = [key for key in for_piper if key not in self._ready]
            while self._piper and missing and not self._closed:
                batch, missing = missing[:_PIPER_BATCH], missing[_PIPER_BATCH:]
                sounds = self._piper.render([for_piper[key] for key in batch])
                self._ready |= zip(batch, sounds, strict=True)
            if self._piper and cache and not self._closed:
                with suppress(OSError):  # A full disk only makes the next start slower.
                    self._store(for_piper.keys(), cache)

    def close(self) -> None:
        self._closed = True
        if self._piper:
            self._piper.stop()

    def _load(self, keys: Collection[str], cache: Path) -> None:
        for key in keys:
            with suppress(OSError):
                try:
                    self._ready[key] = Sound.from_wav((cache / key).read_bytes())
                except LipreadError:
                    (cache / key).unlink()

    def _store(self, keys: Collection[str], cache: Path) -> None:
        cache.mkdir(mode=0o700, exist_ok=True)
        stored = {path.name for path in cache.glob("[!.]*")}
        for key in stored.difference(keys):
            (cache / key).unlink()
        for key in set(keys) - stored:
            with private_file(cache / key) as file:
                file.write(self._ready[key].to_wav())

    def _key(self, line: Line) -> str:
        source = self._piper and self._piper.identity
        if isinstance(line, Path):
            with suppress(OSError):
                source = str(line.stat().st_mtime_ns)
        return f"{hashlib.sha256(ascii((source, line)).encode()).hexdigest()[:32]}.wav"


def _has_words(text: str) -> bool:
    """Piper fails on a line of punctuation, and with it on all the others."""
    return any(character.isalnum() for character in text)
