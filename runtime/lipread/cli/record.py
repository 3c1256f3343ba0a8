"""`lipread record`."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import click

from lipread.cli import common, lessons
from lipread.cli.recordings import takes_in
from lipread.common.words import printable
from lipread.conversation.lesson import Lesson
from lipread.conversation.prompts import DEFAULT_TAKES, plan_prompts
from lipread.profiles.names import to_folder_name
from lipread.profiles.recorder import Recorder
from lipread.reader import LipReader
from lipread.segment.utterance import Utterance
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
@common.region_option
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
    region: list[float] | None,
    as_json: bool,
) -> None:
    """Record a data set for `lipread-train fit`, as DIR/<speaker>/<word>/<take>.mp4.

    The videos show the whole picture. Takes that are there already stay.
    """
    words = lessons.checked_words(words)
    videos = _Videos(Recorder(folder / to_folder_name(speaker), words), as_json)
    watcher = LipReader(region=region).watcher(mouth, pause)
    with open_source(source, fps=fps) as frames:
        prompts = plan_prompts(words, takes or DEFAULT_TAKES, live=frames.live)
        if frames.live:
            moments = watcher.watch(videos.remembered(frames))
            lessons.give_lesson(Lesson(prompts, videos), moments, watcher)
            return
        found, failed = takes_in(watcher.watch(frames), prompts)
    # The whole video had to be seen first, and its frames would not fit in memory.
    with open_source(source, fps=fps) as frames:
        times_s = (frame.time_s for frame in videos.remembered(frames))
        for number, (word, utterance) in enumerate(found, 1):
            lessons.tell_take(number, len(found), word, utterance)
            next((time_s for time_s in times_s if time_s > utterance.end_s + pause), None)
            videos.keep(word, utterance)
    if failed:
        raise SystemExit(1)


class _Videos:
    """Takes as files, each named as soon as it is written."""

    def __init__(self, recorder: Recorder, as_json: bool) -> None:
        self._recorder, self._as_json = recorder, as_json

    def remembered(self, frames: Iterable[Frame]) -> Iterator[Frame]:
        for frame in frames:
            self._recorder.remember(frame)
            yield frame

    def keep(self, word: str | None, utterance: Utterance) -> str:
        file = self._recorder.keep(word, utterance)
        if self._as_json:
            common.echo_json({"file": file, "word": word})
        else:
            click.echo(printable(file))
        return file

    def discard(self, take: str) -> None:
        Path(take).unlink(missing_ok=True)

    def resembled(self, word: str | None, utterance: Utterance) -> None:
        """There is no profile to compare it with."""
