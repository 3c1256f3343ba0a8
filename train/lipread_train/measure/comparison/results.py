"""Keep each finished measurement, so that a stopped comparison goes on where it was."""

import hashlib
import itertools
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from lipread.common.errors import WrongCallError
from lipread.common.files import private_file
from lipread.recognise.reading import Reading
from lipread.segment.clip import Timing
from lipread.video.frames import VIDEO_SUFFIXES
from lipread_train.data.provenance import clip_key
from lipread_train.data.samples import Sample
from lipread_train.measure.timer import median_s

FORMAT_VERSION = 2
_TIMED_FILES = 7
_MARK = ".lipread-comparison"

Result = dict[str, Any]
Outcome = dict[str, Any]


def outcomes(samples: Sequence[Sample], readings: Sequence[Reading]) -> list[Outcome]:
    return [
        {
            "said": sample.clip.word,
            "right": bool(reading.candidates) and reading.candidates[0].word == sample.clip.word,
            "answered": reading.word is not None,
        }
        for sample, reading in zip(samples, readings, strict=True)
    ]


@dataclass(frozen=True)
class Results:
    folder: Path
    clips_id: str
    """Results for other clips, or for the same ones divided otherwise, count as absent."""

    @classmethod
    def from_clips(cls, folder: Path, *groups: Sequence[Sample]) -> "Results":
        if folder.exists() and not (
            folder.is_dir() and ((folder / _MARK).exists() or not any(folder.iterdir()))
        ):
            raise WrongCallError(f"{folder} exists and is not a comparison; name a new folder")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _MARK).touch()
        clips = [sorted((clip_key(s), s.clip.word, s.clip.speaker) for s in g) for g in groups]
        return cls(folder, hashlib.sha256(repr(clips).encode()).hexdigest())

    def get(self, name: str) -> Result | None:
        try:
            result: Result = json.loads((self.folder / f"{name}.json").read_bytes())
        except (FileNotFoundError, ValueError):
            return None
        return result if result.get("clips_id") == self.clips_id else None

    def keep(self, name: str, settings: Any, measure: Callable[[], Result]) -> None:
        """Run `measure`, unless it has already been run with these `settings`."""
        settings = json.loads(json.dumps(settings))
        if (kept := self.get(name)) and kept["settings"] == settings:
            click.echo(f"{name}: kept from an earlier run", err=True)
            return
        click.echo(f"{name}: measuring", err=True)
        heading = {"format_version": FORMAT_VERSION, "clips_id": self.clips_id}
        result = heading | {"settings": settings} | measure()
        with private_file(self.folder / f"{name}.json") as file:
            file.write(json.dumps(result, indent=1).encode())


def file_to_word_s(
    read: Callable[[Path, Timing], object], samples: Sequence[Sample]
) -> float | None:
    """The median CPU time of a few. None where the clips are not video files."""
    clips = [sample.clip for sample in samples if sample.clip.path.suffix.lower() in VIDEO_SUFFIXES]
    calls = itertools.cycle((clip.path, Timing(clip.start_s, clip.end_s)) for clip in clips)
    return median_s(lambda: read(*next(calls)), _TIMED_FILES) if clips else None
