"""From a data set to samples: the runtime's face stage, run once and cached."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import click

from lipread.common.errors import LipreadError
from lipread.common.words import printable
from lipread.segment.clip import BoundsError
from lipread_train.data.bounds import Bounds, find_all_bounds
from lipread_train.data.cache import Index, bounds_version, cache_folder, open_index, track_folder
from lipread_train.data.clips import Clip, Skipped
from lipread_train.data.duplicates import Fingerprint, drop_duplicates, drop_reencoded
from lipread_train.data.layouts import list_clips
from lipread_train.data.recordings import is_mouth_only
from lipread_train.data.samples import Sample
from lipread_train.data.tracks import load_track, write_track
from lipread_train.data.workers import map_on_all_cores

_LISTED_PER_CAUSE = 20


@dataclass(frozen=True)
class Prepared:
    samples: list[Sample]
    skipped: list[Skipped]
    """Each clip that cannot be used, with the cause."""
    negatives: list[Sample]
    """What should get no answer. These are not among `samples`."""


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
        bounds = [(clip.start_s, clip.end_s, bool(clip.word)) for clip in self.clips]
        return version, self.track_file.parts[-2:], size, bounds


class _Findings(NamedTuple):
    outcomes: list[list[Bounds] | str]
    """For each of a recording's clips, its bounds or why it has none."""
    fingerprint: Fingerprint | None


def prepare_data(data: Path, *, mouth: bool = False, cache: Path | None = None) -> Prepared:
    """Prepare a folder or manifest, and list on standard error what is skipped."""
    listing = list_clips(data)
    prepared = prepare_clips(listing.clips, cache, mouth=mouth)
    skipped = listing.skipped + prepared.skipped
    list_skipped(skipped)
    if not (prepared.samples or prepared.negatives):
        cause = f"; the first: {printable(skipped[0].cause)}" if skipped else ""
        raise LipreadError(f"no clip in {data} can be used{cause}")
    return replace(prepared, skipped=skipped)


def prepare_clips(
    clips: Sequence[Clip], cache: Path | None = None, *, mouth: bool = False
) -> Prepared:
    cache = cache_folder(cache)
    with open_index(cache) as index:
        recordings, skipped = _identify(clips, cache, index, mouth)
        findings = _examine_all(recordings, index)
    samples: list[Sample] = []
    for recording in recordings:
        outcomes = findings[recording.path].outcomes
        all_alike = all(outcome == outcomes[0] for outcome in outcomes)
        for clip, outcome in zip(recording.clips, outcomes, strict=True):
            if isinstance(outcome, str):
                which = "" if all_alike else f"{clip.label!r} at {clip.start_s or 0:g} s: "
                skipped.append(Skipped(clip.path, which + outcome))
            else:
                samples += _samples(recording, clip, outcome)
    fingerprints = {
        path: Fingerprint(*found.fingerprint)
        for path, found in findings.items()
        if found.fingerprint
    }
    samples, duplicates = drop_duplicates(samples)
    samples, reencoded = drop_reencoded(samples, fingerprints)
    return Prepared(
        [sample for sample in samples if sample.clip.word],
        list(dict.fromkeys(skipped + duplicates + reencoded)),
        [sample for sample in samples if not sample.clip.word],
    )


def _samples(recording: _Recording, clip: Clip, found: Sequence[Bounds]) -> Iterator[Sample]:
    for start_s, end_s in found:
        part = clip if len(found) == 1 else replace(clip, start_s=start_s, end_s=end_s)
        yield Sample(part, recording.digest, recording.track_file, start_s, end_s)


def _identify(
    clips: Sequence[Clip], cache: Path, index: Index, mouth: bool
) -> tuple[list[_Recording], list[Skipped]]:
    folders = {kind: track_folder(cache, mouth=kind) for kind in (mouth, True)}
    clips_in = defaultdict(list)
    for clip in clips:
        clips_in[clip.path].append(clip)
    recordings, skipped = [], []
    for path, its_clips in clips_in.items():
        try:
            digest = index.digest(path)
        except OSError as error:
            skipped.append(Skipped(path, f"cannot be read: {error.strerror}"))
        else:
            kind = mouth or is_mouth_only(path)
            track_file = folders[kind] / f"{digest}.npy"
            recordings.append(_Recording(path, its_clips, digest, track_file, kind))
    return recordings, skipped


def _examine_all(recordings: Sequence[_Recording], index: Index) -> dict[Path, _Findings]:
    version = bounds_version()
    findings = {
        recording.path: _Findings(*stored)
        for recording in recordings
        if (stored := index.get(recording.key(version)))
    }
    new = [recording for recording in recordings if recording.path not in findings]
    for recording, found in zip(new, map_on_all_cores(_examine, new, "Preparing"), strict=True):
        findings[recording.path] = found
        # A file that failed to decode is tried again next time: the cause may have passed.
        if recording.track_file.exists():
            index.put(recording.key(version), found)
    return findings


def _examine(recording: _Recording) -> _Findings:
    clips, track_file = recording.clips, recording.track_file
    try:
        track, times_s = load_track(track_file)
    except (OSError, ValueError, EOFError):
        whole = all(clip.word and clip.start_s is clip.end_s is None for clip in clips)
        try:
            write_track(recording.path, track_file, mouth=recording.mouth, one_utterance=whole)
        except LipreadError as error:
            return _Findings([_cause(error)] * len(clips), None)
        track, times_s = load_track(track_file)
    outcomes: list[list[Bounds] | str] = []
    for clip in clips:
        try:
            outcomes.append(find_all_bounds(clip, track, times_s))
        except LipreadError as error:
            outcomes.append(_cause(error))
    return _Findings(outcomes, Fingerprint.from_track(track) if len(track) else None)


def _cause(error: LipreadError) -> str:
    if isinstance(error, BoundsError):
        return f"{error.cause}; give its start and end in a manifest"
    return str(error)


def list_skipped(skipped: Sequence[Skipped]) -> None:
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
