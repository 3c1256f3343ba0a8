"""`lipread read`."""

import os
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import click

from lipread.cli import common
from lipread.common.errors import LipreadError, WrongCallError
from lipread.common.words import printable
from lipread.reader import LipReader
from lipread.recognise.reading import Reading
from lipread.segment.clip import Timing

_MAX_THREADS = 4


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--start", type=float, metavar="S", help="Where the utterance starts, in seconds.")
@click.option("--end", type=float, metavar="S", help="Where it ends, in seconds.")
@common.fps_option
@click.option(
    "--preview",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="OUT.mp4",
    help="Write a video that shows the face, the crop and the word.",
)
@common.chain_option
@common.model_option
@common.profile_option
@common.words_option
@common.threshold_option
@common.mouth_option
@common.region_option
@common.json_option
def read(
    files: Sequence[str],
    start: float | None,
    end: float | None,
    fps: float | None,
    preview: Path | None,
    chain: bool,
    model: Path | None,
    profile: str | None,
    words: list[str] | None,
    threshold: float | None,
    mouth: bool,
    region: list[float] | None,
    as_json: bool,
) -> None:
    """Read each video file as one word or phrase, or with --chain as several."""
    timing = Timing(start, end, fps)
    if preview and len(files) > 1:
        raise click.UsageError("--preview shows one file at a time")
    if preview and chain:
        raise click.UsageError("--preview shows one word; pick it with --start and --end")

    def read_one(reader: LipReader, file: str) -> list[Reading]:
        if chain:
            return reader.read_chain(file, start, end, mouth, fps=fps)
        if preview:
            from lipread.cli.preview import read_with_preview

            return [read_with_preview(reader, Path(file), timing, mouth, preview)]
        return [reader.read(file, start, end, mouth, fps=fps)]

    failed = False
    threads = min(len(files), os.cpu_count() or 1, _MAX_THREADS)
    readers = [
        LipReader(
            model, profile, words, threshold=threshold, decode_ahead=threads == 1, region=region
        )
        for _ in range(threads)
    ]
    with closing(_read_all(files, readers, read_one)) as results:
        for file, result in zip(files, results, strict=True):
            failed |= isinstance(result, LipreadError)
            for each in result if isinstance(result, list) else [result]:
                show_result(file, each, as_json=as_json, named=len(files) > 1)
    if failed:
        raise SystemExit(1)


def _read_all(
    files: Sequence[str],
    readers: Sequence[LipReader],
    read_one: Callable[[LipReader, str], list[Reading]],
) -> Generator[list[Reading] | LipreadError, None, None]:
    """In order, a thread to a reader: decoding and inference both run outside Python's lock.

    Closing the generator drops the files not yet begun, so a closed pipe or Ctrl-C ends at once.
    """
    idle = deque(readers)

    def attempt(file: str) -> list[Reading] | LipreadError:
        reader = idle.pop()
        try:
            return read_one(reader, file)
        except WrongCallError:
            raise
        except LipreadError as error:
            return error
        finally:
            idle.append(reader)

    if len(readers) == 1:
        yield from map(attempt, files)
        return
    with ThreadPoolExecutor(len(readers)) as pool:
        yield from pool.map(attempt, files)


def show_result(file: str, result: Reading | LipreadError, *, as_json: bool, named: bool) -> None:
    if isinstance(result, LipreadError):
        if as_json:
            common.echo_json({"file": file, "error": str(result)})
        else:
            click.echo(printable(f"{file}: {result}"), err=True)
    elif as_json:
        common.echo_json({"file": file} | result.to_json())
    else:
        click.echo(printable(f"{file}: {result}" if named else str(result)))
