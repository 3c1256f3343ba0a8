import os
import pwd
import shlex
import stat
import subprocess
import sys
import types

import click
import pytest
from click.testing import CliRunner

from lipread.cli.listen import listen_options
from lipread.cli.main import main
from lipread.launcher import systemd
from tests.runtime.conversation.support import FakeProgram, program

NOBODY = pwd.getpwnam("nobody")
STREAM, BROKER = 'rtsp://anna:hun"ter$2@cam.invalid/live', "mqtt://anna:hunter3@hub.invalid"


@pytest.fixture(autouse=True)
def as_an_ordinary_user(monkeypatch, tmp_path):
    monkeypatch.setattr(os, "geteuid", lambda: NOBODY.pw_uid)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def system(monkeypatch, tmp_path):
    """Files go under tmp_path, sudo only runs its command, and systemctl is a stand-in."""
    (tmp_path / "sudo").write_text('#!/bin/sh\nexec "$@"\n')
    (tmp_path / "sudo").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    unit, secrets = tmp_path / "lipread.service", tmp_path / "lipread.env"
    monkeypatch.setattr(systemd, "UNIT_PATH", unit)
    monkeypatch.setattr(systemd, "SECRETS_PATH", secrets)
    monkeypatch.setattr(systemd, "_BOOTED_WITH_SYSTEMD", tmp_path)
    ctl, logins = FakeProgram(tmp_path, "systemctl"), FakeProgram(tmp_path, "loginctl")
    return types.SimpleNamespace(unit=unit, secrets=secrets, ctl=ctl, logins=logins)


def service(*arguments):
    return CliRunner().invoke(main, ["service", *arguments])


def dry_run(*arguments):
    result = service("install", "--dry-run", *arguments)
    assert result.exit_code == 0, result.output
    return result.stdout


def lipread_arguments(unit):
    (line,) = (line for line in unit.splitlines() if line.startswith("ExecStart="))
    words = shlex.split(line.removeprefix("ExecStart=").replace("%%", "%").replace("$$", "$"))
    assert words[:4] == [sys.executable, "-P", "-m", "lipread"]
    return words[4:]


def test_systemd_accepts_the_unit_with_awkward_text_in_it(tmp_path, monkeypatch):
    (folder := tmp_path / 'my 100% "földer" ').mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("XDG_DATA_HOME", str(folder))
    run = r"""echo "%n $HOME" 'a\b' ';'"""
    unit = dry_run("picam", "--run", run, "--words", "one,two", "--pause", "0.5", "--mqtt", BROKER)
    (tmp_path / "lipread.service").write_text(unit)
    verify = [program("systemd-analyze"), "verify", tmp_path / "lipread.service"]
    done = subprocess.run(verify, capture_output=True, text=True)
    # It remarks on the user "nobody", which is the only one that every system has.
    assert [line for line in done.stderr.splitlines() if "nobody" not in line] == []
    assert done.returncode == 0
    expected = ["listen", "--words=one,two", "--pause=0.5", "--wait", "--", "picam"]
    assert lipread_arguments(unit) == expected
    assert f"\nWants=user@{NOBODY.pw_uid}.service\n" in unit
    assert {"User=nobody", "Restart=on-failure", "WatchdogSec=60"} <= set(unit.splitlines())


def test_profiles_and_relative_paths_mean_the_same_as_in_the_shell(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", "/data/anna")
    (tmp_path / "actions.toml").write_text("[words.one]\nrun = 'echo'")
    unit = dry_run("--actions", "actions.toml")
    assert f"--actions={tmp_path}/actions.toml" in lipread_arguments(unit)
    assert f"WorkingDirectory=-{tmp_path}/\n" in unit
    assert "Environment=XDG_DATA_HOME=/data/anna\n" in unit


def test_under_sudo_it_runs_as_the_caller_and_never_as_root(monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    monkeypatch.setenv("SUDO_USER", "nobody")
    unit = dry_run("--profile", "anna")
    assert "User=nobody\n" in unit
    assert "XDG_DATA_HOME" not in unit, "that would be root's"
    monkeypatch.delenv("SUDO_USER")
    assert "does not run as root" in service("install", "--dry-run").stderr


def test_serve_is_parsed_with_its_own_options(monkeypatch):
    @click.command()
    @listen_options
    @click.option("--port", type=int)
    def serve(settings, port):
        raise AssertionError("installing must not run it")

    find = main.get_command
    monkeypatch.setattr(main, "get_command", lambda c, n: serve if n == "serve" else find(c, n))
    unit = dry_run("serve", "--port", "81", "--profile", "new")
    assert lipread_arguments(unit) == ["serve", "--profile=new", "--wait", "--port=81"]
    assert service("install", "--dry-run", "listen", "--port", "81").exit_code == 2


def test_secrets_go_to_a_private_file_and_nowhere_else(system):
    arguments = [STREAM, "--mqtt", BROKER, "--run", "echo -P hunter4"]
    assert "hun" not in service("install", "--dry-run", *arguments).output
    assert not system.unit.exists() and not system.ctl.calls
    result = service("install", *arguments)
    assert result.exit_code == 0
    assert "hun" not in result.output + system.unit.read_text()
    assert stat.S_IMODE(system.secrets.stat().st_mode) == 0o600
    # Within double quotes, systemd reads an environment file as the shell does.
    show = f'. {system.secrets}; echo "$LIPREAD_SOURCE $LIPREAD_MQTT $LIPREAD_RUN"'
    assert (
        subprocess.check_output(["sh", "-c", show], text=True)
        == f"{STREAM} {BROKER} echo -P hunter4\n"
    )


def test_install_replace_and_remove(system):
    service("install", STREAM)
    assert [c["arguments"][0] for c in system.ctl.calls] == ["daemon-reload", "enable", "restart"]
    assert system.logins.calls[0]["arguments"] == ["enable-linger", "nobody"]
    service("install", "picam")
    assert not system.secrets.exists()
    service("remove", "--dry-run")
    assert system.unit.exists()
    assert service("remove").exit_code == 0
    assert not system.unit.exists()
    assert system.ctl.calls[-2]["arguments"] == ["disable", "--quiet", "--now", "lipread.service"]
    assert "No service" in service("remove").stdout


def test_a_service_that_does_not_start_is_an_error(system, tmp_path):
    FakeProgram(tmp_path, "systemctl", then="sys.exit('restart' in sys.argv)")
    result = service("install")
    assert result.exit_code == 1
    assert "journalctl" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--speek"], "--speek"),
        (["--profile", "untaught"], "untaught"),
        (["--words", "xyzzy"], "not a known word"),
        (["--user", "no-such-user"], "no user"),
        (["picamm"], "no such file or camera"),
        (["--run", "echo 'a\nUser=root'"], "no line break"),
    ],
)
def test_mistakes_show_before_anything_is_written(system, arguments, message):
    result = service("install", *arguments)
    assert result.exit_code in (1, 2)
    assert message in result.stderr
    assert not system.unit.exists()
