"""From a data set to samples: the runtime's face stage, run once and cached."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import click

from lipread.cli.common import printable
from lipread.errors import LipreadError
from lipread_train.data.bounds import find_bounds
from lipread_train.data.cache import bounds_version, cache_folder, open_index, track_folder
from lipread_train.data.clips import Clip, Skipped
from lipread_train.data.duplicates import drop_duplicates
from lipread_train.data.layouts import list_clips
from lipread_train.data.recordings import is_mouth_only
from lipread_train.data.samples import Sample
from lipread_train.data.tracks import load_track, write_track
from lipread_train.data.workers import map_on_all_cores

_LISTED_PER_CAUSE = 20

_Outcome: TypeAlias = tuple[float, float] | str
"""A clip's bounds, or why it has none."""


@dataclass(frozen=True)
class Prepared:
    samples: list[Sample]
    skipped: list[Skipped]
    """Each clip that cannot be used, with the cause."""


@dataclass(frozen=True)
class _Recording:
    path: Path
    clips: list[Clip]
    digest: str
    track_file: Path
    mouth: bool

    def key(self, version: str) -> object:
        """Changes when the outcomes of its clips may, or when the track is lost or damaged."""
        size = self.track_file.stat().st_size if self.track_file.exists() else None
        bounds = [(clip.start_s, clip.end_s) for clip in self.clips]
        return version, self.track_file.parts[-2:], size, bounds


def prepare_data(data: Path, *, mouth: bool = False, cache: Path | None = None) -> Prepared:
    """Prepare a folder or manifest, and list on standard error what is skipped."""
    listing = list_clips(data)
    prepared = prepare_clips(listing.clips, cache, mouth=mouth)
    skipped = listing.skipped + prepared.skipped
    _list_skipped(skipped)
    if not prepared.samples:
        cause = f"; the first: {printable(skipped[0].cause)}" if skipped else ""
        raise LipreadError(f"no clip in {data} can be used{cause}")
    return Prepared(prepared.samples, skipped)


def prepare_clips(
    clips: Sequence[Clip], cache: Path | None = None, *, mouth: bool = False
) -> Prepared:
    cache, version = cache_folder(cache), bounds_version()
    folders = {kind: track_folder(cache, mouth=kind) for kind in (mouth, True)}
    by_path = defaultdict(list)
    for clip in clips:
        by_path[clip.path].append(clip)

    recordings, skipped = [], []
    with open_index(cache) as index:
        for path, its_clips in by_path.items():
            try:
                digest = index.digest(path)
            except (OSError, ValueError) as error:
                skipped.append(
                    Skipped(path, f"cannot be read: {getattr(error, 'strerror', error)}")
                )
                continue
            kind = mouth or is_mouth_only(path)
            track_file = folders[kind] / f"{digest}.npy"
            recordings.append(_Recording(path, its_clips, digest, track_file, kind))
        outcomes = {recording.path: index.get(recording.key(version)) for recording in recordings}
        new = [recording for recording in recordings if not outcomes[recording.path]]
        for recording, found in zip(new, map_on_all_cores(_prepare, new, "Preparing"), strict=True):
            outcomes[recording.path] = found
            # A file that failed to decode is tried again next time: the cause may have passed.
            if recording.track_file.exists():
                index.put(recording.key(version), found)

    samples = []
    for recording in recordings:
        for clip, outcome in zip(recording.clips, outcomes[recording.path], strict=True):
            if not isinstance(outcome, str):
                samples.append(Sample(clip, recording.digest, recording.track_file, *outcome))
            elif len(set(map(str, outcomes[recording.path]))) > 1:
                skipped.append(
                    Skipped(clip.path, f"{clip.word!r} at {clip.start_s or 0:g} s: {outcome}")
                )
            else:
                skipped.append(Skipped(clip.path, outcome))
    samples, copies = drop_duplicates(samples)
    return Prepared(samples, list(dict.fromkeys(skipped + copies)))


def _prepare(recording: _Recording) -> list[_Outcome]:
    clips = recording.clips
    while not (loaded := load_track(recording.track_file)):
        whole = all(clip.start_s is None and clip.end_s is None for clip in clips)
        try:
            write_track(
                recording.path, recording.track_file, mouth=recording.mouth, one_utterance=whole
            )
        except LipreadError as error:
            return [str(error)] * len(clips)
    outcomes: list[_Outcome] = []
    for clip in clips:
        try:
            outcomes.append(find_bounds(clip, *loaded))
        except LipreadError as error:
            outcomes.append(str(error))
    return outcomes


def _list_skipped(skipped: Sequence[Skipped]) -> None:
    paths = defaultdict(list)
    for path, cause in skipped:
        paths[cause].append(path)
    for cause, its_paths in paths.items():
        for path in its_paths[:_LISTED_PER_CAUSE]:
            click.echo(printable(f"Skipped {path}: {cause}"), err=True)
        if (more := len(its_paths) - _LISTED_PER_CAUSE) > 0:
            click.echo(
                f"Skipped {more} more for that cause; `lipread-train prepare --json` lists them",
                err=True,
            )
