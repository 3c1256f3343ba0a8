"""Find out how a data set is laid out, and list its clips."""

import dataclasses
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from lipread.common.errors import LipreadError
from lipread.common.words import word_key
from lipread.profiles.layout import labels_of, means_ignore, shown_files
from lipread.profiles.names import from_folder_name
from lipread.video.frames import VIDEO_SUFFIXES
from lipread_train.data import avletters, grid, manifest, miracl
from lipread_train.data.clips import NO_WORD, Clip, Listing, Skipped

_FOLDER_LAYOUTS = {2: "<word>/<clip>", 3: "<speaker>/<word>/<clip>"}


def list_clips(data: Path) -> Listing:
    if data.is_dir():
        listing = _list_folder(data)
    elif not data.exists():
        raise LipreadError(f"there is no {data}; name a folder of clips or a CSV manifest")
    elif data.suffix.lower() in (*manifest.SUFFIXES, ".txt"):
        listing = _list_manifest(data)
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
        return _list_manifest(manifests[0])
    unreadable: list[Skipped] = []

    def note(error: OSError) -> None:
        unreadable.append(Skipped(Path(error.filename), f"cannot be listed: {error.strerror}"))

    files = list(shown_files(root, on_error=note))
    # A folder of negatives alone may be named itself.
    top = root.parent if means_ignore(root.name) else root
    negatives = _negatives(top, [path for path in files if labels_of(top, path) is None])
    words = [path for path in files if labels_of(top, path) is not None]
    listing = Listing() if negatives and not _recordings(words) else _list_files(root, words)
    return Listing(listing.clips + negatives, unreadable + listing.skipped)


def _list_manifest(path: Path) -> Listing:
    """With what an `_ignore` folder beside it holds, unless the manifest names that too."""
    listing = manifest.read_manifest(path)
    named = {clip.path.resolve() for clip in listing.clips}
    folders = [folder for folder in sorted(path.parent.iterdir()) if means_ignore(folder.name)]
    negatives = _negatives(path.parent, [file for f in folders for file in shown_files(f)])
    listing.clips.extend(clip for clip in negatives if clip.path.resolve() not in named)
    return listing


def _negatives(root: Path, files: Sequence[Path]) -> list[Clip]:
    """In <speaker>/_ignore/ they are that speaker's."""
    tops = {path: path.parts[len(root.parts)] for path in _recordings(files)}
    return [
        Clip(path, NO_WORD, "" if means_ignore(top) else from_folder_name(top))
        for path, top in tops.items()
    ]


def _recordings(files: Sequence[Path]) -> list[Path]:
    suffixes = {*VIDEO_SUFFIXES, avletters.SUFFIX}
    return [path for path in files if path.suffix.lower() in suffixes] + _frame_folders(files)


def _frame_folders(files: Sequence[Path]) -> list[Path]:
    frames = (path for path in files if miracl.FRAME_NAME.fullmatch(path.name))
    return list(dict.fromkeys(path.parent for path in frames))


def _list_files(root: Path, files: Sequence[Path]) -> Listing:
    videos = [path for path in files if path.suffix.lower() in VIDEO_SUFFIXES]
    alignments = {path.stem: path for path in files if path.suffix.lower() == ".align"}
    if any(video.stem in alignments for video in videos) or grid.are_sentences(videos):
        return grid.list_sentences(root, videos, alignments)
    takes = _frame_folders(files)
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
        *speakers, word = labels_of(root, path) or [""]
        if len(parts) == depth and word:
            listing.clips.append(Clip(path, word, "".join(speakers)))
        else:
            listing.skipped.append(Skipped(path, f"the other clips are {_FOLDER_LAYOUTS[depth]}"))
    return listing


def _with_one_spelling(clips: list[Clip]) -> list[Clip]:
    """Lips show no capitals, so "Yes" and "yes" are one word, and "Ann" and "ann" one person."""
    words = _usual_spellings(clip.word for clip in clips)
    speakers = _usual_spellings(clip.speaker for clip in clips)
    return [
        dataclasses.replace(clip, word=words[clip.word], speaker=speakers[clip.speaker])
        for clip in clips
    ]


def _usual_spellings(names: Iterable[str]) -> dict[str, str]:
    counts = Counter(names)
    usual = {word_key(name): name for name, _ in reversed(counts.most_common())}
    return {name: usual[word_key(name)] for name in counts}
