"""`lipread-train prepare`."""

import hashlib
import os
from collections import Counter
from pathlib import Path

import click

from lipread.cli.common import echo_json, json_option, mouth_option
from lipread.common.words import printable
from lipread_train.data.cache import cache_folder, part_of
from lipread_train.data.lips import crop_misses_mouth
from lipread_train.data.prepare import prepare_data

_FEWEST_CLIPS = 5

data_argument = click.argument("data", type=click.Path(path_type=Path))
cache_option = click.option(
    "--cache",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where mouth crops are kept. Default: lipread in $XDG_CACHE_HOME or ~/.cache.",
)


@click.command()
@data_argument
@mouth_option
@cache_option
@click.option(
    "--sheet",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE.html",
    help="Where to write the contact sheet. Default: in the cache.",
)
@json_option
def prepare(data: Path, mouth: bool, cache: Path | None, sheet: Path | None, as_json: bool) -> None:
    """Cut the mouths out of DATA, a folder of clips or a CSV manifest, into the cache."""
    from lipread_train.data.sheet import write_sheet

    if sheet and sheet.suffix.lower() not in (".html", ".htm"):
        raise click.BadParameter("the sheet is a web page; end it in .html", param_hint="--sheet")
    prepared = prepare_data(data, mouth=mouth, cache=cache)
    samples = prepared.samples
    misses = [] if mouth else [(sample, crop_misses_mouth(sample)) for sample in samples]
    checked = sum(miss is not None for _, miss in misses)
    missed = [sample for sample, miss in misses if miss]
    sheet = sheet or _default_sheet(data, cache)
    sheet.parent.mkdir(parents=True, exist_ok=True)
    write_sheet(samples + prepared.negatives, missed, sheet)
    words = Counter(sample.clip.word for sample in samples)
    speakers = Counter(sample.clip.speaker for sample in samples if sample.clip.speaker)
    scarce = {word: count for word, count in words.items() if count < _FEWEST_CLIPS}

    if as_json:
        echo_json(
            {
                "clips": len(samples),
                "words": words,
                "negatives": len(prepared.negatives),
                "speakers": speakers,
                "too_few_clips": list(scarce),
                "skipped": [{"file": str(path), "cause": why} for path, why in prepared.skipped],
                "checked_by_mediapipe": checked,
                "crop_misses_mouth": [
                    {"file": str(s.clip.path), "word": s.clip.word, "start": s.start_s}
                    for s in missed
                ],
                "sheet": str(sheet),
            }
        )
        return
    lines = [
        f"Clips: {len(samples)}, words: {len(words)}, speakers: {len(speakers) or 'not named'}, "
        f"skipped: {len(prepared.skipped)}."
    ]
    if prepared.negatives:
        lines.append(f"Utterances to ignore: {len(prepared.negatives)}.")
    if scarce:
        listed = ", ".join(f"{word} ({count})" for word, count in scarce.items())
        lines.append(f"Too few clips; record {_FEWEST_CLIPS} or more of: {listed}")
    if checked:
        lines.append(f"The crop misses MediaPipe's lips in {len(missed)} of {checked} clips.")
        lines += [f"  {sample.clip.path}: {sample.clip.word}" for sample in missed]
    lines.append(f"Look through the crops: {sheet}")
    for line in lines:
        click.echo(printable(line))


def _default_sheet(data: Path, cache: Path | None) -> Path:
    name = hashlib.sha256(os.fsencode(data.resolve())).hexdigest()[:12]
    return part_of(cache_folder(cache), "sheets") / f"{name}.html"
