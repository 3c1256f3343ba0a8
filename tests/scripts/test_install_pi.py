"""The installer, with stand-ins for a Pi's files and for every program that would change it."""

import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PYTHON = """echo python "$@" >>"$HOME/calls"
case $* in
    *venv*) mkdir -p "$4/bin" && cp "$0" "$4/bin/python" ;;
    *numpy.__version__*) echo 1.24.2 ;;
esac"""


def install(folder, release="bookworm", architecture="arm64", uid=1000, pi=True, desktop=False):
    programs = folder / "usr/bin"
    programs.mkdir(parents=True)
    for name, script in {
        "sudo": 'echo "$@" >>"$HOME/calls"',
        "dpkg": f"echo {architecture}",
        "id": f"case $1 in -u) echo {uid} ;; *) echo anna ;; esac",
        "python3": PYTHON,
        "wireplumber" if desktop else "nothing": "",
    }.items():
        (programs / name).write_text(f"#!/bin/sh\n{script}\n")
        (programs / name).chmod(0o755)
    (folder / "etc").mkdir()
    (folder / "etc/os-release").write_text(f"ID=debian\nVERSION_CODENAME={release}\n")
    if pi:
        (folder / "etc/rpi-issue").touch()
    (folder / "calls").touch()
    environment = {
        "HOME": folder,
        "LIPREAD_SYSTEM_ROOT": folder,
        "PATH": f"{programs}:/usr/bin:/bin",
    }
    done = subprocess.run(
        [ROOT / "scripts/install-pi.sh"], env=environment, capture_output=True, text=True
    )
    return done, (folder / "calls").read_text()


@pytest.mark.parametrize("release", ["bookworm", "trixie"])
def test_keeps_the_systems_numpy_for_picamera2(tmp_path, release):
    done, calls = install(tmp_path, release)
    assert done.returncode == 0, done.stderr
    assert "python3-picamera2" in calls
    assert "venv --system-site-packages" in calls
    assert f"numpy==1.24.2 {ROOT}[mqtt,voice,web]" in calls
    assert "usermod -aG video,audio anna" in calls


@pytest.mark.parametrize(("release", "kind"), [("bookworm", ".lua"), ("trixie", ".conf")])
def test_on_a_desktop_bluetooth_needs_no_login(tmp_path, release, kind):
    done, calls = install(tmp_path, release, desktop=True)
    assert done.returncode == 0, done.stderr
    assert "pipewire-bin" in calls and "pipewire-alsa" not in calls
    assert [path.suffix for path in tmp_path.glob(".config/wireplumber/*/*")] == [kind]


@pytest.mark.parametrize(
    ("system", "message"),
    [
        ({"release": "bullseye"}, "this is bullseye"),
        ({"architecture": "armhf"}, "32-bit"),
        ({"pi": False}, "pip install"),
        ({"uid": 0}, "without sudo"),
    ],
)
def test_refuses_before_changing_anything(tmp_path, system, message):
    done, calls = install(tmp_path, **system)
    assert done.returncode == 1
    assert message in done.stderr
    assert calls == ""
