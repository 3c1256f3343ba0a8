"""`lipread service`."""

from collections.abc import Sequence
from pathlib import Path

import click

from lipread.cli.listen import settings_from
from lipread.common.errors import LipreadError, WrongCallError
from lipread.common.words import printable
from lipread.conversation.outputs import check_outputs
from lipread.launcher import systemd
from lipread.launcher.account import Account
from lipread.launcher.invocation import Invocation
from lipread.launcher.unit import SECRETS_PATH, UNIT_PATH, secrets_text, unit_text
from lipread.video.sources import is_file, source_label

_COMMANDS = ("listen", "serve")

_dry_run_option = click.option("--dry-run", is_flag=True, help="Show it, and change nothing.")


@click.group()
def service() -> None:
    """Start listening at boot, through systemd."""


@service.command(context_settings={"ignore_unknown_options": True})
@_dry_run_option
@click.option("--user", metavar="NAME", help="Whom to run as, with whose profiles. Default: you.")
@click.argument("arguments", metavar="[listen|serve] [ITS OPTIONS]", nargs=-1)
def install(dry_run: bool, user: str | None, arguments: Sequence[str]) -> None:
    """Run `listen` (the default) or `serve`, now and at every boot.

    For example: lipread service install --profile me --speak
    """
    context = _parse(arguments)
    account = Account.find(user)
    _check(context, account)
    invocation = Invocation.from_context(context)
    unit = unit_text(invocation, account, Path.cwd())
    secrets = secrets_text(invocation.secrets)
    if dry_run:
        click.echo(unit, nl=False)
        also = f", and {' and '.join(invocation.secrets)} to {SECRETS_PATH}" if secrets else ""
        click.echo(f"This would be written to {UNIT_PATH}{also}.", err=True)
        return
    systemd.install(unit, secrets, account.name)
    click.echo(
        f"lipread now runs as {account.name}, and starts at boot. Its log: journalctl -u lipread"
    )
    if context.command.name == "serve":
        click.echo(
            "For the page's link, run `lipread serve --link` with the same --host and --port."
        )


@service.command()
@_dry_run_option
def remove(dry_run: bool) -> None:
    """Stop the service and delete it. Profiles stay."""
    if dry_run:
        click.echo(f"This would stop the service, and delete {UNIT_PATH} and {SECRETS_PATH}.")
    else:
        click.echo("The service is removed." if systemd.remove() else "No service is installed.")


def _parse(arguments: Sequence[str]) -> click.Context:
    """With the command that will run, so that a mistake shows now and not at boot."""
    name, *rest = arguments if arguments and arguments[0] in _COMMANDS else ("listen", *arguments)
    root = click.get_current_context().find_root()
    assert isinstance(root.command, click.Group)
    if not (command := root.command.get_command(root, name)):
        raise WrongCallError(f"there is no command {name!r}")
    # At boot, a camera may be slower to appear than the service.
    return command.make_context(name, ["--wait", *rest], parent=root)


def _check(context: click.Context, account: Account) -> None:
    settings = settings_from(context.params)
    if is_file(settings.source) and not Path(str(settings.source)).is_file():
        label = printable(source_label(settings.source))
        raise LipreadError(f"{label}: no such file or camera; check the name")
    check_outputs(settings)
    # Another user's profiles are private, and `serve` can start with one that is not yet taught.
    if not settings.profile or (account.is_caller and context.command.name == "listen"):
        settings.actions.check_against(settings.open_reader().words)
