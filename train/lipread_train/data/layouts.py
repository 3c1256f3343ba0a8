"""Find out how a data set is laid out, and list its clips."""

import dataclasses
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

from lipread.common.errors import LipreadError
from lipread.recognise.vocabulary import tidy_word
from lipread.video.frames import VIDEO_SUFFIXES
from lipread_train.data import avletters, grid, manifest, miracl
from lipread_train.data.clips import Clip, Listing, Skipped

_FOLDER_LAYOUTS = {2: "<word>/<clip>", 3: "<speaker>/<word>/<clip>"}
_SYSTEM_FOLDERS = ("__MACOSX", "@eaDir", "$RECYCLE.BIN")


def list_clips(data: Path) -> Listing:
    if data.is_dir():
        listing = _list_folder(data)
    elif not data.exists():
        raise LipreadError(f"there is no {data}; name a folder of clips or a CSV manifest")
    elif data.suffix.lower() in (*manifest.SUFFIXES, ".txt"):
        listing = manifest.read_manifest(data)
    else:
        raise LipreadError(f"{data} is not a folder of clips or a CSV manifest")
    return Listing(_with_one_spelling(listing.clips), listing.skipped)


def _list_folder(root: Path) -> Listing:
    manifests = [
        path
        for path in sorted(root.glob("[!.]*"))
        if path.suffix.lower() in manifest.SUFFIXES
        and path.is_file()
        and manifest.is_manifest(path)
    ]
    if len(manifests) > 1:
        raise LipreadError(
            f"{root} holds {len(manifests)} manifests; name one, such as {manifests[0]}"
        )
    if manifests:
        return manifest.read_manifest(manifests[0])
    unreadable: list[Skipped] = []
    listing = _list_files(root, list(_walk(root, unreadable)))
    return Listing(listing.clips, unreadable + listing.skipped)


def _list_files(root: Path, files: Sequence[Path]) -> Listing:
    videos = [path for path in files if path.suffix.lower() in VIDEO_SUFFIXES]
    alignments = {path.stem: path for path in files if path.suffix.lower() == ".align"}
    if any(video.stem in alignments for video in videos) or grid.are_sentences(videos):
        return grid.list_sentences(root, videos, alignments)
    takes = dict.fromkeys(path.parent for path in files if miracl.FRAME_NAME.fullmatch(path.name))
    published = [*map(avletters.letter_clip, files), *map(miracl.take_clip, takes)]
    if len(clips := list(filter(None, published))) > len(videos):
        return Listing(clips)
    return _list_by_folder_names(root, [*videos, *takes])


def _list_by_folder_names(root: Path, recordings: Sequence[Path]) -> Listing:
    names = {path: path.parts[len(root.parts) :] for path in recordings}
    depths = Counter(len(parts) for parts in names.values() if len(parts) in _FOLDER_LAYOUTS)
    if not depths:
        raise LipreadError(
            f"{root} holds no videos laid out as {' or '.join(_FOLDER_LAYOUTS.values())}, "
            "and no CSV manifest" + (f"; it has {'/'.join(names[recordings[0]])}" if names else "")
        )
    depth = max(depths, key=lambda depth: (depths[depth], depth))
    listing = Listing()
    for path, parts in names.items():
        labels = [tidy_word(unquote(part)) for part in reversed(parts[:-1])]
        if len(parts) == depth and labels[0]:
            listing.clips.append(Clip(path, labels[0], labels[1] if depth == 3 else ""))
        else:
            listing.skipped.append(Skipped(path, f"the other clips are {_FOLDER_LAYOUTS[depth]}"))
    return listing


def _walk(root: Path, unreadable: list[Skipped]) -> Iterator[Path]:
    """Every file that is not hidden, in order of name. A linked folder is entered once."""

    def note(error: OSError) -> None:
        unreadable.append(Skipped(Path(error.filename), f"cannot be listed: {error.strerror}"))

    entered = set()
    for name, folders, files in os.walk(root, onerror=note, followlinks=True):
        folder = Path(name)
        if (real := folder.resolve()) in entered:
            folders.clear()
            continue
        entered.add(real)
        folders[:] = sorted(filter(_is_shown, folders))
        yield from (folder / file for file in sorted(filter(_is_shown, files)))


def _is_shown(name: str) -> bool:
    return not name.startswith(".") and name not in _SYSTEM_FOLDERS


def _with_one_spelling(clips: list[Clip]) -> list[Clip]:
    """Lips show no capitals, so "Yes" and "yes" are one word, spelt as it most often is."""
    counts = Counter(clip.word for clip in clips)
    usual = {word.casefold(): word for word, _ in reversed(counts.most_common())}
    if len(usual) == len(counts):
        return clips
    return [dataclasses.replace(clip, word=usual[clip.word.casefold()]) for clip in clips]
