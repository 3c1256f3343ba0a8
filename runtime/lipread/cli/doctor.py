"""`lipread doctor`."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import click

from lipread.cli import common
from lipread.common.words import printable
from lipread.launcher import software_checks
from lipread.launcher.finding import Finding

_COLOURS = {"ok": "green", "warn": "yellow", "fail": "red"}


@click.command()
@click.argument("source", required=False, envvar="LIPREAD_SOURCE")
@common.model_option
@click.option("--profile", metavar="P", help="Prefer the face that taught P, as `listen` does.")
@common.mouth_option
@common.region_option
@common.fps_option
@click.option("--language", default="en", metavar="L", help="The espeak-ng voice to try.")
@common.json_option
def doctor(
    source: str | None,
    model: Path | None,
    profile: str | None,
    mouth: bool,
    region: list[float] | None,
    fps: float | None,
    language: str,
    as_json: bool,
) -> None:
    """Check the installation, camera, light and sound. Face the camera while it runs."""

    def camera_findings() -> Iterator[Finding]:
        from lipread.launcher.camera_checks import check_camera
        from lipread.reader import LipReader

        finder = LipReader(model, profile, region=region).mouth_finder(mouth)
        yield from check_camera(source, finder, fps)

    failed = False
    for finding in _findings(model, camera_findings(), language):
        failed |= finding.status == "fail"
        if as_json:
            common.echo_json(asdict(finding))
            continue
        status = click.style(f"{finding.status:5}", fg=_COLOURS[finding.status])
        click.echo(f"{status} {finding.check:12} {printable(finding.detail)}")
        if finding.fix:
            click.echo(f"{'':18} Fix: {printable(finding.fix)}")
    if failed:
        raise SystemExit(1)


def _findings(model: Path | None, camera: Iterator[Finding], language: str) -> Iterator[Finding]:
    yield software_checks.check_numpy()
    yield software_checks.check_opencv()
    yield (interpreter := software_checks.check_interpreter(model))
    if interpreter.status == "fail":
        return  # The rest cannot even be imported, or cannot find a face.
    yield from camera
    yield software_checks.check_sound(language)
