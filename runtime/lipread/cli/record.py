"""`lipread record`."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import click

from lipread.cli import common, lessons
from lipread.common.words import printable
from lipread.conversation.lesson import DEFAULT_TAKES, Lesson
from lipread.profiles.folders import Recorder
from lipread.profiles.names import to_folder_name
from lipread.reader import LipReader
from lipread.video.frames import Frame
from lipread.video.sources import open_source


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.argument("words", metavar="WORD...", nargs=-1, required=True)
@click.option("--speaker", required=True, metavar="NAME", help="Who is speaking.")
@lessons.source_option
@lessons.takes_option
@lessons.pause_option
@common.fps_option
@common.mouth_option
@common.json_option
def record(
    folder: Path,
    words: Sequence[str],
    speaker: str,
    source: str | None,
    takes: int | None,
    pause: float,
    fps: float | None,
    mouth: bool,
    as_json: bool,
) -> None:
    """Record a data set for `lipread-train fit`, as DIR/<speaker>/<word>/<take>.mp4.

    The videos show the whole picture. Takes that are there already stay.
    """
    words = lessons.checked_words(words)
    recorder = Recorder(folder / to_folder_name(speaker), words)

    def remembered(frames: Iterable[Frame]) -> Iterator[Frame]:
        for frame in frames:
            recorder.remember(frame)
            yield frame

    with open_source(source, fps=fps) as frames:
        lesson = Lesson(words, recorder.keep, takes or DEFAULT_TAKES, shuffle=frames.live)
        try:
            lessons.give_lesson(lesson, LipReader().watcher(mouth, pause).watch(remembered(frames)))
        finally:
            for kept in lesson.kept:
                if as_json:
                    common.echo_json({"file": kept.take, "word": kept.word})
                else:
                    click.echo(printable(str(kept.take)))
