"""`lipread-train convert`."""

import dataclasses
from pathlib import Path

import click

from lipread.common.errors import LipreadError
from lipread.common.words import printable
from lipread.recognise.words.bundle import Bundle
from lipread_train.cli.prepare import cache_option
from lipread_train.data.prepare import prepare_data
from lipread_train.data.provenance import Provenance, clip_key


@click.command()
@click.argument("folder", metavar="BUNDLE", type=click.Path(path_type=Path))
@click.option(
    "--data",
    type=click.Path(path_type=Path),
    help="The training data, if it has moved. A bundle holds no crops to calibrate on.",
)
@cache_option
def convert(folder: Path, data: Path | None, cache: Path | None) -> None:
    """Make BUNDLE's int8 network again from its Keras weights."""
    bundle = Bundle.from_folder(folder, with_network=False)
    source = bundle.training.get("data", {})
    data = data or (Path(source["folder"]) if "folder" in source else None)
    if not data or not data.exists():
        raise LipreadError("calibration needs the bundle's training clips; name them with --data")
    provenance = Provenance.from_bundle(bundle)
    samples = prepare_data(data, mouth=bool(source.get("mouth")), cache=cache).samples
    if not (trained := [sample for sample in samples if provenance.was_trained_on(sample)]):
        raise LipreadError(f"{data} has none of the clips that this bundle was trained on")

    from lipread_train.training import bundling

    recipe = bundling.recipe_of(bundle)
    calibration = bundling.calibration_samples(trained, recipe.seed)
    network = bundling.quantised(bundling.load_network(bundle), recipe, calibration)
    with bundling.replacing(folder) as draft:
        dataclasses.replace(bundle, folder=draft, network=network).write()
        dataclasses.replace(provenance, calibration=frozenset(map(clip_key, calibration))).write(
            draft
        )
    click.echo(printable(f"Converted {folder}; `lipread-train report` judges the result."))
