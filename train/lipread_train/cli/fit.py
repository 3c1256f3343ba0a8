"""`lipread-train fit`."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from lipread.cli import common
from lipread.common.errors import LipreadError
from lipread.common.words import printable
from lipread.recognise.words.bundle import Bundle
from lipread_train.cli.classical import fit_classical
from lipread_train.cli.prepare import cache_option
from lipread_train.data.prepare import prepare_data
from lipread_train.data.provenance import Provenance
from lipread_train.data.splits import Split, split_samples
from lipread_train.training.presets import PRESETS, SMALL_SET_CLIPS, choose_recipe

_FEW_CLIPS = 5


def _parse_settings(_context: click.Context, _option: click.Parameter, texts: Sequence[str]) -> Any:
    changes: dict[str, Any] = {}
    for text in texts:
        name, _, value = text.partition("=")
        group, _, setting = name.rpartition(".")
        try:
            parsed = (
                value if value.isalpha() and value not in ("true", "false") else json.loads(value)
            )
        except ValueError:
            raise click.BadParameter(f"{text!r} is not NAME=VALUE") from None
        (changes.setdefault(group, {}) if group else changes)[setting] = parsed
    return changes


settings_option = click.option(
    "--set",
    "changes",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_parse_settings,
    help="Change a setting of the recipe, such as architecture.width=0.25.",
)


@click.command()
@click.argument("data", type=click.Path(path_type=Path))
@click.option(
    "--out", required=True, type=click.Path(path_type=Path), metavar="BUNDLE", help="A folder."
)
@common.mouth_option
@click.option("--preset", type=click.Choice([*PRESETS, "classical"]), help="A named recipe.")
@click.option(
    "--from",
    "start",
    metavar="BUNDLE|default|none",
    help=f"What to fine-tune. Default: the shipped model, below {SMALL_SET_CLIPS} clips.",
)
@click.option(
    "--hold-out", metavar="SPEAKER,...", callback=common.split_commas, help="Test on these."
)
@click.option("--test", "test_files", metavar="GLOB", help="Test on these files, such as '3.mp4'.")
@click.option("--epochs", type=click.IntRange(min=1), metavar="N")
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, metavar="N")
@settings_option
@click.option("--report/--no-report", default=True, help="Write the quantisation report.")
@cache_option
def fit(
    data: Path,
    out: Path,
    mouth: bool,
    preset: str | None,
    start: str | None,
    hold_out: list[str] | None,
    test_files: str | None,
    epochs: int | None,
    seed: int,
    changes: dict[str, Any],
    report: bool,
    cache: Path | None,
) -> None:
    """Train on DATA, and write an int8 bundle with its report.

    If it is stopped, the same command goes on from the last epoch.
    """
    if preset == "classical" and start not in (None, "none"):
        raise click.UsageError("the classical reader is not fine-tuned; leave out --from")
    changes |= {"seed": seed} | ({"epochs": epochs} if epochs else {})
    samples = prepare_data(data, mouth=mouth, cache=cache).samples
    split = split_samples(samples, hold_out=hold_out or (), test_files=test_files)
    if preset == "classical":
        fit_classical(split, out, changes, mouth=mouth)
        return
    from_scratch = preset not in (None, "default") or "architecture" in changes
    base = choose_base(start or ("none" if from_scratch else None), split)

    # TensorFlow takes ten seconds to import, which --help and a wrong call should not wait for.
    from lipread_train.evaluation import evaluate_bundle
    from lipread_train.report import write_report
    from lipread_train.training.bundling import recipe_of
    from lipread_train.training.fitting import fit_bundle

    recipe = choose_recipe(preset, recipe_of(base) if base else None, len(split.train), changes)
    _describe(split, base)
    source = {"folder": str(data.resolve()), "mouth": mouth}
    try:
        bundle = fit_bundle(split, recipe, out, base=base, source=source)
    except KeyboardInterrupt:
        click.echo("\nStopped. The same command goes on from the last finished epoch.", err=True)
        raise SystemExit(130) from None
    click.echo(printable(f"Wrote {out}."))
    try:
        click.echo(evaluate_bundle(bundle, split.test))
    except LipreadError:
        click.echo("No clip was left to test on, so the accuracy is not known. Record more takes.")
    if report:
        write_report(bundle, [*split.train, *split.validation, *split.test], out, mouth=mouth)
        click.echo(printable(f"The quantisation report is {out / 'report.html'}."))


def choose_base(start: str | None, split: Split) -> Bundle | None:
    if start == "none" or (start is None and len(split.train) >= SMALL_SET_CLIPS):
        return None
    base = Bundle.from_folder(None if start == "default" else start)
    if start is None and any(map(Provenance.from_bundle(base).was_trained_on, split.test)):
        return None
    return base


def _describe(split: Split, base: Bundle | None) -> None:
    counts = Counter({sample.clip.word: 0 for sample in split.test})
    counts.update(sample.clip.word for sample in split.train)
    click.echo(
        f"{len(split.train)} clips to train on, {len(split.validation)} to validate and "
        f"{len(split.test)} to test; {'fine-tuning' if base else 'from scratch'}.",
        err=True,
    )
    if few := [f"{word} ({count})" for word, count in counts.items() if count < _FEW_CLIPS]:
        click.echo(printable(f"Too few training clips to rely on: {', '.join(few)}"), err=True)
