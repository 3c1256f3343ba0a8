"""Whole videos as the face stage gives them, for work that needs the rest around the speech."""

from collections.abc import Sequence
from pathlib import Path

from lipread.face.mouths import Mouth
from lipread_train.data.cache import cache_folder, open_index, track_folder
from lipread_train.data.samples import to_mouths
from lipread_train.data.tracks import load_track, write_track
from lipread_train.data.workers import map_on_all_cores


def mouths_of(videos: Sequence[Path], *, mouth: bool = False) -> list[list[Mouth]]:
    """Through the cache that `prepare` fills."""
    cache = cache_folder()
    folder = track_folder(cache, mouth=mouth)
    with open_index(cache) as index:
        files = [folder / f"{index.digest(video)}.npy" for video in videos]
    jobs = [(v, file, mouth) for v, file in zip(videos, files, strict=True) if not file.exists()]
    list(map_on_all_cores(_track, jobs, "Finding mouths"))
    return [to_mouths(*load_track(file)) for file in files]


def _track(job: tuple[Path, Path, bool]) -> None:
    video, file, mouth = job
    write_track(video, file, mouth=mouth, one_utterance=False)
