import os
import platform
from pathlib import Path

import click

from lipread_train.measure.speed.sections import baseline, clips, command, face, pi, sizes
from lipread_train.measure.speed.serving import http
from lipread_train.measure.speed.session import ROOT, Session
from lipread_train.measure.tables import print_table

SECTIONS = {
    section.__name__: section for section in (clips, baseline, face, pi, command, http, sizes)
}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(SECTIONS)))
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    envvar="LIPREAD_DATA",
    default=ROOT.parent / "shared" / "data",
    help="The folder of real video.",
)
@click.option(
    "--work",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    default=ROOT / "build" / "benchmarks",
    help="Where clips and yardstick networks are kept between runs.",
)
def main(names: tuple[str, ...], data: Path, work: Path) -> None:
    """Print the named sections, or all of them, as Markdown. Run it on an idle machine."""
    click.echo(
        f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}; "
        f"load average before the run: {os.getloadavg()[0]:.1f}."
    )
    session = Session(data, work)
    for name in names or SECTIONS:
        SECTIONS[name](session)
    if session.targets:
        print_table(("Measure", "Figure", "Target", "Met"), session.targets, "Targets")


main()
