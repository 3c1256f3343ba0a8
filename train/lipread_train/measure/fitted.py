"""What `fit` makes of MIRACL's and AVLetters' mouths, with its defaults and no negatives.

python -m lipread_train.measure.fitted DATA --work DIR [ROW]...

Each row trains on some words, and is then shown the others. Finished bundles stay in DIR.
"""

import csv
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import click

from lipread import LipReader
from lipread.recognise.words.bundle import DESCRIPTION_FILE
from lipread_train.data.layouts import list_clips
from lipread_train.data.prepare import prepare_data
from lipread_train.data.provenance import Provenance
from lipread_train.data.streams import as_streams
from lipread_train.evaluation import evaluate_clips
from lipread_train.measure.tables import print_table
from lipread_train.measure.timer import run_process
from lipread_train.statistics import Proportion
from lipread_train.stream_evaluation import evaluate_streams

_FIT = (sys.executable, "-c", "from lipread_train.cli.main import main; main()", "fit")


class Row(NamedTuple):
    data: str
    withheld: Sequence[str]
    speakers: Sequence[str] = ()
    """Default: all."""
    options: Sequence[str] = ("--no-report",)


_UNSEEN = ("f07", "f08", "m07")
ROWS = {
    "look-alike": Row("miracl", ("begin", "choose", "connection")),
    "distinct": Row("miracl", ("start", "stop", "web")),
    "unseen": Row(
        "miracl", ("start", "stop", "web"), (), ("--no-report", f"--hold-out={','.join(_UNSEEN)}")
    ),
    "letters": Row("avletters", "bcdfghjklmnpqrstvwxyz", options=("--no-report", "--test=3.mp4")),
    "200-videos": Row("miracl", (), ("f07", "m07"), ()),
}


def _measure(name: str, data: Path, work: Path) -> tuple[object, ...]:
    row, out = ROWS[name], work / name
    spent = "kept"
    if not (out / DESCRIPTION_FILE).exists():
        manifest = work / f"{name}.csv"
        _write_manifest(row, data, manifest)
        run = run_process(*_FIT, manifest, "--mouth", "--out", out, *row.options)
        spent = f"{run.wall_s:.0f} s; {run.cpu_s:.0f} s of CPU"
    reader = LipReader(out)
    bundle = reader.network.bundle
    samples = prepare_data(data / row.data, mouth=True).samples
    speakers = _UNSEEN if name == "unseen" else row.speakers
    samples = [sample for sample in samples if not speakers or sample.clip.speaker in speakers]
    result = evaluate_clips(reader.recogniser(), samples, bundle)
    [score] = result.scores.values()
    right = Proportion(score.right_when_answered.hits, score.accuracy.count)
    stated = max(rate["share"] for rate in bundle.training["rejection"]["false_accepts"].values())
    threshold = f"{bundle.thresholds.confidence:.0%}"
    provenance = Provenance.from_bundle(bundle)
    streams, _ = as_streams([sample.clip for sample in samples if not provenance.has_seen(sample)])
    heard, _ = evaluate_streams(
        lambda: reader.pipeline(True), streams, reader.words, lambda _: False
    )
    in_files = score.accuracy, threshold, right, f"{stated:.1%}", result.other_words
    false = Proportion(len(heard.false_words), result.other_words.count)
    return name, *in_files, heard.shares["right"], false, spent


def _write_manifest(row: Row, data: Path, path: Path) -> None:
    rows = [
        (clip.path.resolve(), clip.word, clip.speaker)
        for clip in list_clips(data / row.data).clips
        if clip.word not in row.withheld and (not row.speakers or clip.speaker in row.speakers)
    ]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("file", "word", "speaker"), *rows])


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("names", metavar="[ROW]...", nargs=-1, type=click.Choice(list(ROWS)))
@click.option("--work", required=True, type=click.Path(path_type=Path), help="For the bundles.")
def main(data: Path, names: Sequence[str], work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    head = ("Row", "Accuracy", "Threshold", "Right and answered", "False accepts as stated")
    rows = (_measure(name, data, work) for name in names or ROWS)
    rest = ("Withheld words answered", "Right in a stream", "False words in it", "Time")
    print_table((*head, *rest), rows)


if __name__ == "__main__":
    main()
