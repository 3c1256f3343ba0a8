"""Run the manual's examples, with a drawn video for a camera.

Those that would change this machine get a dry run, and servers stay on loopback.
"""

import importlib
import re
import shlex
import subprocess
import tomllib

import click
import pytest
from click.testing import CliRunner

import lipread_models
from lipread import LipReader
from lipread.cli.main import main as lipread
from lipread.video.files import read_frames
from lipread.web.state import lasting_token
from lipread_train.cli.main import main as lipread_train
from tests.conftest import ROOT
from tests.docs.conftest import BRIEFLY, film
from tests.docs.pages import PAGES, examples, name_of, pages_with
from tests.runtime.conversation.support import program
from tests.runtime.web.test_serve import LIPREAD, NO_CAMERA, running

GROUPS = {"lipread": lipread, "lipread-train": lipread_train}
ONLY_PARSED = ("lipread-train download", "lipread-train compare", "lipread voice")
"""They need a corpus or a download. Other tests run them on stand-ins."""
NOT_OURS = ("journalctl", "export", ".", "python3")
LOCAL_SERVER = "http://127.0.0.1:8765/"


def parse(group, arguments):
    with group.make_context(None, list(arguments)) as context:
        if isinstance(group, click.Group):
            parse(group.get_command(context, arguments[0]), arguments[1:])


def stand_ins(home, command, arguments):
    """The options that replace a camera, the system and an hour of training."""
    if command in ("teach", "record"):
        context = lipread.get_command(None, command).make_context(None, list(arguments))
        return "--takes=1", f"--source={film(home / 'lesson.mp4', *context.params['words'])}"
    if (command, *arguments[:1]) == ("profile", "test"):
        words = LipReader(profile=arguments[1]).words
        return "--takes=1", f"--source={film(home / 'check-up.mp4', *words)}"
    if command == "fit" and not any(each.startswith("classical") for each in arguments):
        return *BRIEFLY, "--no-report"
    return ()


def run_ours(home, name, command, *arguments):
    if command == "service":
        user = ("--user=nobody",) if arguments[0] == "install" else ()
        arguments = (arguments[0], "--dry-run", *user, *arguments[1:])
    arguments = [command, *arguments, *stand_ins(home, command, arguments)]
    result = CliRunner().invoke(GROUPS[name], arguments, catch_exceptions=False)
    assert result.exit_code == 0, f"{shlex.join(arguments)}: {result.output}"


def curl(*arguments):
    return subprocess.check_output([program("curl"), "-sSf", "--noproxy", "*", *arguments])


def serve(arguments):
    on_loopback = [argument.replace("0.0.0.0", "127.0.0.1") for argument in arguments]
    with running([*LIPREAD, *on_loopback]) as server:
        assert b"<title>" in curl("--location", "--cookie", "", server.link)


def upload(arguments):
    with running([*LIPREAD, "serve", NO_CAMERA]) as server:
        aimed = [argument.replace(LOCAL_SERVER, server.url) for argument in arguments]
        aimed = [argument.replace("$TOKEN", lasting_token()) for argument in aimed]
        assert b'"candidates"' in curl(*aimed)


def run(home, line):
    name, *arguments = shlex.split(line, comments=True)
    if line.startswith(ONLY_PARSED):
        parse(GROUPS[name], arguments)
    elif arguments[:1] == ["serve"] and "--link" not in arguments:
        serve(arguments)
    elif name in GROUPS:
        run_ours(home, name, *arguments)
    elif name == "curl":
        if LOCAL_SERVER in line:
            upload(arguments)
    elif name == "make":
        subprocess.run([program("make"), "--dry-run", *arguments], cwd=ROOT, check=True)
    elif name == "pip":
        project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
        assert set(re.findall(r"\w+", arguments[-1])) <= set(project["optional-dependencies"])
    elif name == "python":
        command = importlib.import_module(arguments[1]).main
        (home / "GRID").mkdir(exist_ok=True)
        parse(command, arguments[2:])
    else:
        assert name in NOT_OURS or (ROOT / name).is_file(), line


@pytest.mark.parametrize("page", pages_with("sh"), ids=name_of)
def test_commands(page, home):
    lines = [line for block in examples(page, "sh") for line in block.splitlines()]
    if not any("fit" in line for line in lines):
        for name in ("BUNDLE", "bundle"):
            (home / name).symlink_to(lipread_models.DIGITS)
    for line in lines:
        run(home, line)


@pytest.mark.parametrize("page", pages_with("python"), ids=name_of)
def test_python(page, home, capsys):
    camera = [(frame.image, frame.time_s) for frame in read_frames(home / "clip.mp4")]
    for block in examples(page, "python"):
        exec(block, {"LipReader": LipReader, "camera": camera})
    assert capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
