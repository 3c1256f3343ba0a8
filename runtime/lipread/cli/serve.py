"""`lipread serve`."""

import dataclasses
import io
import os
import threading
import webbrowser

import click

from lipread.cli.lessons import tell
from lipread.cli.listen import listen_options, run_loop, until_interrupted
from lipread.common.errors import LipreadError, needs_extra
from lipread.conversation.outputs import check_outputs
from lipread.conversation.settings import ListenSettings
from lipread.web import addresses
from lipread.web.served import ServedReader
from lipread.web.state import lasting_token

_THIS_MACHINE, _EVERYWHERE = "127.0.0.1", "0.0.0.0"
_IDLE_STEP_S = 0.25
_OPEN_AFTER_S = 0.5
"""By then a mistyped SOURCE has ended the program, and no dead page is opened."""


@click.command()
@listen_options
@click.option(
    "--host",
    metavar="ADDRESS",
    help=f"{_EVERYWHERE} lets other devices in. Default: this machine only.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8765,
    show_default=True,
    metavar="N",
    help="0 picks a free one.",
)
@click.option("--open", "open_page", is_flag=True, help="Open the page in a browser.")
@click.option(
    "--link", is_flag=True, help="Only print the link and QR code for other devices, and exit."
)
def serve(
    settings: ListenSettings, host: str | None, port: int, open_page: bool, link: bool
) -> None:
    """Listen, with a web page to aim the camera, see the words and teach new ones.

    SOURCE is as for `listen`. Without --profile, it reads the model's words until you teach your
    own on the page, which go to the profile "default".
    """
    with needs_extra("web"):
        import segno  # noqa: F401  (now, and not only once the port is taken)

        from lipread.web.app import create_app
        from lipread.web.guard import Guard
        from lipread.web.server import serving

    if host is None:
        host = _EVERYWHERE if link else _THIS_MACHINE
    token = lasting_token()
    if link:
        click.echo(_invitation(host, port, token))
        return
    check_outputs(settings)
    with until_interrupted(), addresses.bind(host, port) as listener:
        port = listener.getsockname()[1]
        # The page is of use without a camera: it says what is wrong, and takes uploads.
        served = ServedReader(dataclasses.replace(settings, wait=True))
        guard = Guard(host, token)
        with (
            serving(create_app(served, guard), guard, listener) as server,
            served.started(),
        ):
            _announce(host, port, token)
            _describe_words(served)
            if open_page:
                url = addresses.page_urls(_THIS_MACHINE if host == _EVERYWHERE else host, port)[0]
                _open_soon(f"{url}?token={guard.ticket()}")
            run_loop(served.loop, settings)
            tell("The video has ended. The page stays up until Ctrl-C.")
            while server.is_alive():
                served.loop.tend()
                server.join(_IDLE_STEP_S)
            raise LipreadError("the web server has died")


def _announce(host: str, port: int, token: str) -> None:
    if _is_logged():
        tell(f"The page is at {addresses.page_urls(host, port)[0]}")
        tell(f"For its token, run as this user: lipread serve --link --host {host} --port {port}")
    else:
        click.echo(_invitation(host, port, token), err=True)


def _is_logged() -> bool:
    """Whether standard error goes to systemd's journal, which other users may read."""
    stream = os.fstat(2)
    journal = os.environ.get("JOURNAL_STREAM") == f"{stream.st_dev}:{stream.st_ino}"
    return journal or "NOTIFY_SOCKET" in os.environ


def _invitation(host: str, port: int, token: str) -> str:
    import segno

    links = [f"{url}?token={token}" for url in addresses.page_urls(host, port)]
    if addresses.is_loopback(host):
        return f"The page is at {links[0]}\nOther devices need --host {_EVERYWHERE}."
    code = io.StringIO()
    segno.make_qr(links[0]).terminal(code, compact=True)
    # White on black whatever the terminal's own colours, or the code would come out inverted.
    rows = [click.style(row, "bright_white", "black") for row in code.getvalue().splitlines()]
    warning = "Anyone who has this link can see the camera and the words."
    return "\n".join([*rows, "The page is at " + "\n         or at ".join(links), warning])


def _describe_words(served: ServedReader) -> None:
    words, name = served.words, served.words.profile.name
    if not words.learnt.recogniser.words and not words.model:
        tell(f"The profile {name!r} has no words yet; teach them on the page.")
    elif words.model and words.vocabulary == "own":
        tell(f"Reading the words taught to {name!r}. The page can switch to the model's.")
    for word in words.untaught():
        tell(f"{word!r} is in --words, but is not taught yet.")


def _open_soon(url: str) -> None:
    """On a thread, since starting a browser may block until it is closed."""

    def open_page() -> None:
        if not webbrowser.open(url):
            tell("No browser was found; open the link yourself.")

    timer = threading.Timer(_OPEN_AFTER_S, open_page)
    timer.daemon = True
    timer.start()
