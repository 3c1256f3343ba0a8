"""`lipread-train fit`."""

import json
import math
import shutil
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from lipread.cli import common
from lipread.common.errors import LipreadError
from lipread.common.words import printable
from lipread.recognise.recogniser import ModelRecogniser
from lipread.recognise.words.bundle import Bundle
from lipread.recognise.words.network import WordNetwork
from lipread_train.cli.classical import CLASSICAL_PRESETS, fit_classical
from lipread_train.cli.prepare import cache_option
from lipread_train.data.prepare import prepare_data
from lipread_train.data.provenance import Provenance
from lipread_train.data.splits import Split, split_samples
from lipread_train.training.calibration import DEFAULT_FALSE_ACCEPTS, explain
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
@click.option("--preset", type=click.Choice([*PRESETS, *CLASSICAL_PRESETS]), help="A named recipe.")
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
@click.option(
    "--false-accepts",
    type=click.FloatRange(0, 100),
    metavar="PERCENT",
    help=f"Set the threshold so that this share of other words is answered. "
    f"Default: {100 * DEFAULT_FALSE_ACCEPTS:g}.",
)
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1),
    metavar="0..1",
    help="Store this threshold instead. Its false accepts are then not known.",
)
@click.option("--epochs", type=click.IntRange(min=1), metavar="N")
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, metavar="N")
@settings_option
@click.option("--report/--no-report", default=True, help="Write the report.")
@cache_option
def fit(
    data: Path,
    out: Path,
    mouth: bool,
    preset: str | None,
    start: str | None,
    hold_out: list[str] | None,
    test_files: str | None,
    false_accepts: float | None,
    threshold: float | None,
    epochs: int | None,
    seed: int,
    changes: dict[str, Any],
    report: bool,
    cache: Path | None,
) -> None:
    """Train on DATA, and write an int8 bundle with its report.

    If it is stopped, the same command goes on from the last epoch.
    """
    if preset in CLASSICAL_PRESETS and start not in (None, "none"):
        raise click.UsageError("the classical reader is not fine-tuned; leave out --from")
    if preset in CLASSICAL_PRESETS and not (false_accepts is threshold is None):
        raise click.UsageError("the classical reader has no threshold")
    changes |= {"seed": seed} | ({"epochs": epochs} if epochs else {})
    aim = _aim(false_accepts, threshold)
    prepared = prepare_data(data, mouth=mouth, cache=cache)
    split = split_samples(
        prepared.samples, prepared.negatives, hold_out=hold_out or (), test_files=test_files
    )
    if preset in CLASSICAL_PRESETS:
        fit_classical(split, out, CLASSICAL_PRESETS[preset] | changes, mouth=mouth)
        return
    from_scratch = preset not in (None, "default") or "architecture" in changes
    base = choose_base(start or ("none" if from_scratch else None), split)

    # TensorFlow takes ten seconds to import, which --help and a wrong call should not wait for.
    from lipread_train.evaluation import evaluate_clips
    from lipread_train.report import write_report
    from lipread_train.training.bundling import recipe_of
    from lipread_train.training.fitting import fit_bundle, gpu_names

    recipe = choose_recipe(preset, recipe_of(base) if base else None, len(split.train), changes)
    _describe(split, base, gpu_names())
    source = {"folder": str(data.resolve()), "mouth": mouth}
    try:
        bundle = fit_bundle(split, recipe, out, base=base, source=source, **aim)
    except KeyboardInterrupt:
        click.echo("\nStopped. The same command goes on from the last finished epoch.", err=True)
        raise SystemExit(130) from None
    click.echo(printable(f"Wrote {out}."))
    click.echo(explain(bundle))
    recogniser = ModelRecogniser(WordNetwork(bundle))
    try:
        click.echo(evaluate_clips(recogniser, [*split.test, *split.negatives.test], bundle))
    except LipreadError:
        click.echo("No clip was left to test on, so the accuracy is not known. Record more takes.")
    if report:
        write_report(bundle, prepared.samples + prepared.negatives, out, mouth=mouth)
        click.echo(printable(f"The report is {out / 'report.html'}."))


def _aim(percent: float | None, threshold: float | None) -> dict[str, Any]:
    if percent is not None and threshold is not None:
        raise click.UsageError("give --false-accepts or --threshold, not both")
    if math.isnan(percent or threshold or 0):
        raise click.UsageError("--false-accepts and --threshold take a number")
    if threshold is not None:
        return {"threshold": threshold}
    return {"false_accepts": DEFAULT_FALSE_ACCEPTS if percent is None else percent / 100}


def choose_base(start: str | None, split: Split) -> Bundle | None:
    if start == "none" or (start is None and len(split.train) >= SMALL_SET_CLIPS):
        return None
    base = Bundle.from_folder(None if start == "default" else start)
    if start is None and any(map(Provenance.from_bundle(base).was_trained_on, split.test)):
        return None
    return base


def _describe(split: Split, base: Bundle | None, gpus: Sequence[str]) -> None:
    counts = Counter({sample.clip.word: 0 for sample in split.test})
    counts.update(sample.clip.word for sample in split.train)
    click.echo(
        f"{len(split.train)} clips to train on, {len(split.validation)} to validate and "
        f"{len(split.test)} to test; {'fine-tuning' if base else 'from scratch'} "
        f"on {f'{len(gpus)} GPU' + 's' * (len(gpus) > 1) if gpus else 'the CPU'}.",
        err=True,
    )
    if not gpus and shutil.which("nvidia-smi"):
        click.echo('To use the NVIDIA GPU, install CUDA: pip install ".[train,cuda]"', err=True)
    if split.negatives.train:
        click.echo(f"{len(split.negatives.train)} utterances to learn to ignore.", err=True)
    if few := [f"{word} ({count})" for word, count in counts.items() if count < _FEW_CLIPS]:
        click.echo(printable(f"Too few training clips to rely on: {', '.join(few)}"), err=True)
