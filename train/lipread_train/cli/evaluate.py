"""`lipread-train evaluate`."""

from pathlib import Path

import click

from lipread.cli import common
from lipread.recognise.words.bundle import Bundle
from lipread_train.cli.prepare import cache_option
from lipread_train.data.prepare import prepare_data
from lipread_train.evaluation import evaluate_bundle


@click.command()
@click.argument("data", type=click.Path(path_type=Path))
@common.model_option
@common.words_option
@common.mouth_option
@common.json_option
@cache_option
def evaluate(
    data: Path,
    model: Path | None,
    words: list[str] | None,
    mouth: bool,
    as_json: bool,
    cache: Path | None,
) -> None:
    """Measure a bundle's int8 accuracy on the clips of DATA that it has not learnt from."""
    bundle = Bundle.from_folder(model)
    samples = prepare_data(data, mouth=mouth, cache=cache).samples
    evaluation = evaluate_bundle(bundle, samples, words)
    if as_json:
        common.echo_json(evaluation.to_json())
    else:
        click.echo(evaluation)
