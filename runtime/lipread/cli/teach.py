"""`lipread teach`."""

import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from lipread.cli import common, lessons
from lipread.cli.recordings import takes_in
from lipread.common.errors import LipreadError
from lipread.conversation.prompts import DEFAULT_TAKES, MAX_TAKES_A_WORD, plan_prompts
from lipread.profiles.folders import find_takes
from lipread.reader import LipReader
from lipread.recognise.vocabulary import choose_words
from lipread.segment.clip import Timing
from lipread.segment.gate import Gate
from lipread.video.sources import open_source


@click.command()
@click.argument("words", metavar="WORD...", nargs=-1)
@click.option(
    "--profile", required=True, metavar="P", help="A name or a folder path; made if it is new."
)
@click.option(
    "--from",
    "folder",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Learn from DIR/<word>/<any video>. WORD and --takes then pick among them.",
)
@lessons.source_option
@lessons.takes_option
@click.option(
    "--ignore",
    type=click.IntRange(0, MAX_TAKES_A_WORD),
    default=0,
    metavar="N",
    help="Also ask for N movements that are no word, such as a yawn.",
)
@lessons.pause_option
@common.fps_option
@common.model_option
@common.mouth_option
@common.region_option
@common.json_option
def teach(
    words: Sequence[str],
    profile: str,
    folder: Path | None,
    source: str | None,
    takes: int | None,
    ignore: int,
    pause: float,
    fps: float | None,
    model: Path | None,
    mouth: bool,
    region: list[float] | None,
    as_json: bool,
) -> None:
    """Teach your own words or phrases, or add takes to them. Put a phrase in quotes."""
    words = lessons.checked_words(words)
    if folder and (source or ignore):
        raise click.UsageError("--from takes no --source or --ignore; use a folder named _ignore")
    if not (folder or words or ignore):
        raise click.UsageError("name the words to teach, or give --from DIR")
    # Each refuses a value that is out of range, and should do so before a profile is made.
    Timing(fps=fps)
    Gate(pause)
    failed = False
    if folder:
        videos = _pick(find_takes(folder), words, takes)
        reader = LipReader(model, profile, create=True, region=region)
        failed = not _teach_videos(reader, videos, mouth, fps)
    else:
        takes = takes or DEFAULT_TAKES
        with open_source(source, fps=fps) as frames:
            watcher = LipReader(model, region=region).watcher(mouth, pause)
            moments = watcher.watch(frames)
            # A source that fails makes no profile.
            if frames.live:
                moments = itertools.chain(list(itertools.islice(moments, 1)), moments)
                reader = LipReader(model, profile, create=True)
                with reader.learning_beside():
                    lesson = reader.lesson(words, takes, ignore=ignore)
                    lessons.give_lesson(lesson, moments, watcher)
            else:
                found, failed = takes_in(moments, plan_prompts(words, takes, ignore, live=False))
                reader = LipReader(model, profile, create=True)
                for number, (word, utterance) in enumerate(found, 1):
                    lessons.tell_take(number, len(found), word, utterance)
                    reader.profile.add(word, utterance)
    lessons.tell(f"Saved in {reader.profile.folder}")
    lessons.show_check(reader.profile.name, reader.check(), as_json=as_json)
    if failed:
        raise SystemExit(1)


def _pick(
    videos: Mapping[str | None, list[Path]], words: Sequence[str], takes: int | None
) -> list[tuple[str | None, Path]]:
    chosen = choose_words(words, [word for word in videos if word]) if words else videos
    return [(word, path) for word in chosen for path in videos[word][:takes]]


def _teach_videos(
    reader: LipReader, videos: Sequence[tuple[str | None, Path]], mouth: bool, fps: float | None
) -> bool:
    """Whether all could be used. One bad file does not stop the rest."""
    known, all_used = set(reader.profile.takes()), True
    for number, (word, path) in enumerate(videos, 1):
        try:
            take = reader.teach(word, path, mouth=mouth, fps=fps)
            outcome = "already taught" if take in known else "added"
            known.add(take)
        except LipreadError as error:
            outcome, all_used = f"not used: {error}", False
        lessons.tell(f"[{number}/{len(videos)}] {path}: {outcome}")
    return all_used
