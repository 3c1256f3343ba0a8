"""`lipread-train compare`."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from lipread.cli import common
from lipread.common.errors import LipreadError
from lipread.common.numbers import DIGITS
from lipread.common.words import printable
from lipread.recognise.vocabulary import choose_words
from lipread_train.cli.fit import choose_base, settings_option
from lipread_train.cli.prepare import cache_option, data_argument
from lipread_train.data.prepare import prepare_data
from lipread_train.data.samples import Sample
from lipread_train.data.splits import split_samples

# The quickest comes first, so that a missing extra shows before an hour of training.
_SYSTEMS = ("classical", "paper", "alexnet", "vgg16", "lipread")


@click.command()
@data_argument
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    default="comparison",
    show_default=True,
    metavar="DIR",
    help="Where the tables, curves and trained models go.",
)
@click.option(
    "--words",
    metavar="A,B,C",
    callback=common.split_commas,
    help="The words to use. Default: all, or of GRID the digits.",
)
@common.mouth_option
@click.option(
    "--system",
    "systems",
    type=click.Choice(_SYSTEMS),
    multiple=True,
    help="Measure only this one; may be repeated.",
)
@click.option(
    "--table",
    type=click.Choice(["first", "second"]),
    help="Only this paper's. Default: both, or for sentences the first.",
)
@click.option("--full-size", is_flag=True, help="Train the networks at their published size.")
@click.option(
    "--seeds", type=click.IntRange(1, 1000), default=10, metavar="N", help="Splits of each share."
)
@click.option("--epochs", type=click.IntRange(min=1), metavar="N", help="For every network.")
@settings_option
@cache_option
def compare(
    data: Path,
    out: Path,
    words: list[str] | None,
    mouth: bool,
    systems: Sequence[str],
    table: str | None,
    full_size: bool,
    seeds: int,
    epochs: int | None,
    changes: dict[str, Any],
    cache: Path | None,
) -> None:
    """Train both papers' systems and lipread's default on DATA, and print the papers' tables.

    What has finished is kept, so the same command goes on where it was stopped.
    """
    from lipread_train.measure.comparison.results import Results
    from lipread_train.measure.comparison.running import Comparison
    from lipread_train.measure.comparison.tables import finished_systems, tables

    samples = prepare_data(data, mouth=mouth, cache=cache).samples
    in_sentences = all(sample.clip.in_sentence for sample in samples)
    if in_sentences and table == "second":
        raise click.UsageError("the second table needs words said alone, not sentences")
    words = _chosen_words(samples, words, in_sentences)
    samples = [sample for sample in samples if sample.clip.word in words]
    split = split_samples(samples)
    if not split.test:
        raise LipreadError("no clip is left to test on; record three or more takes of each word")
    results = Results.from_clips(out, split.train, split.validation, split.test)
    changes |= {"epochs": epochs} if epochs else {}
    default_base = functools.partial(choose_base, None)
    comparison = Comparison(samples, split, results, mouth, changes, default_base)
    systems = systems or _SYSTEMS
    if table != "second":
        comparison.first_table(systems, full_size=full_size)
    if table != "first" and not in_sentences:
        comparison.second_table(systems, seeds)

    text = tables(results, words)
    click.echo(text, nl=False)
    if networks := {name: r for name, r in finished_systems(results).items() if "training_s" in r}:
        from lipread_train.measure.comparison.curves import write_curves

        write_curves(networks, out / "curves.png")
        text += "\n![Loss and accuracy by epoch](curves.png)\n"
    (out / "tables.md").write_text(text, encoding="utf-8")
    click.echo(printable(f"Wrote {out / 'tables.md'}."), err=True)


def _chosen_words(
    samples: Sequence[Sample], wanted: list[str] | None, in_sentences: bool
) -> list[str]:
    known = sorted({sample.clip.word for sample in samples})
    if wanted is not None:
        return list(choose_words(wanted, known))
    return [digit for digit in DIGITS if digit in known and in_sentences] or known
