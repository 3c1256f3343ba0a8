import json

import cv2
import pytest
from click.testing import CliRunner

from lipread.cli.main import main
from lipread.drawn import Speaker
from lipread.video.writing import write_video
from tests.runtime.conversation.support import FakeProgram
from tests.runtime.outputs.fakes import fake_espeak

CHECKS = ["numpy", "OpenCV", "interpreter", "camera", "frame rate", "faces", "face size", "light"]
CHECKS += ["flicker", "blur", "covered", "sound"]


@pytest.fixture(autouse=True)
def sound(tmp_path, monkeypatch):
    fake_espeak(tmp_path)
    FakeProgram(tmp_path, "aplay")
    monkeypatch.setenv("PATH", str(tmp_path))


def video(folder, fps=25, gain=1.0, size_wh=(640, 480), mouth=False):
    frames = Speaker(seed=1, size=0.3).say(rest_s=0.8).frames(fps, size_wh, mouth=mouth)
    write_video(folder / "a.mp4", (cv2.convertScaleAbs(f.image, alpha=gain) for f in frames), fps)
    return str(folder / "a.mp4")


def doctor(*arguments):
    result = CliRunner().invoke(main, ["doctor", "--json", *arguments])
    findings = {each["check"]: each for each in map(json.loads, result.stdout.splitlines())}
    assert all(each["fix"] for each in findings.values() if each["status"] != "ok")
    assert result.exit_code == any(each["status"] == "fail" for each in findings.values())
    return findings


def test_a_good_set_up(tmp_path):
    findings = doctor(video(tmp_path))
    assert {name: each["status"] for name, each in findings.items()} == dict.fromkeys(CHECKS, "ok")
    assert findings["frame rate"]["detail"] == "25 fps"


@pytest.mark.parametrize(
    ("fault", "check", "status", "advice"),
    [
        ({"fps": 6}, "frame rate", "fail", "add light"),
        ({"fps": 12}, "frame rate", "warn", "add light"),
        ({"gain": 0.12}, "light", "warn", "lamp in front"),
        ({"gain": 6}, "light", "warn", "lamp away"),
        ({"size_wh": (256, 192)}, "face size", "warn", "closer"),
        ({"mouth": True, "size_wh": (120, 80)}, "face size", "fail", "--mouth"),
    ],
)
def test_names_the_fix(tmp_path, fault, check, status, advice):
    finding = doctor(video(tmp_path, **fault))[check]
    assert finding["status"] == status
    assert advice in finding["fix"]


def test_goes_on_past_a_missing_camera_and_speaker(tmp_path):
    FakeProgram(tmp_path, "aplay", then="sys.exit(1)")
    findings = doctor("77")
    assert findings["camera"]["status"] == "fail"
    assert "speaker" in findings["sound"]["fix"]


def test_prints_the_fix_below_the_fault(tmp_path):
    result = CliRunner().invoke(main, ["doctor", "77", "--model", str(tmp_path / "none")])
    assert result.exit_code == 1
    fault, fix = result.stdout.splitlines()[-2:]
    assert fault.startswith("fail  interpreter") and "Fix: " in fix
