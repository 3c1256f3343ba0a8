"""Write the report of the shipped int8 networks: the digits on GRID, and matching on MIRACL."""

from pathlib import Path

import click

from lipread.recognise.words.bundle import Bundle
from lipread_train.data.prepare import prepare_data
from lipread_train.measure.folds import DEVELOPMENT_SPEAKERS
from lipread_train.report.build import summary, write_report


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", required=True, type=click.Path(path_type=Path), help="A folder.")
def main(data: Path, out: Path) -> None:
    takes = prepare_data(data / "miracl", mouth=True).samples
    takes = [take for take in takes if take.clip.speaker not in DEVELOPMENT_SPEAKERS]
    digits = prepare_data(data / "grid").samples
    click.echo(summary(write_report(Bundle.from_folder(), digits, out, mouth=False, takes=takes)))


if __name__ == "__main__":
    main()
