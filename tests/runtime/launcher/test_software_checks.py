import sys

import pytest

from lipread.launcher import software_checks


@pytest.fixture
def pretend_installed(tmp_path, monkeypatch):
    def install(name, version):
        (folder := tmp_path / f"{name.replace('-', '_')}-{version}.dist-info").mkdir()
        (folder / "METADATA").write_text(f"Name: {name}\nVersion: {version}\n")
        monkeypatch.syspath_prepend(tmp_path)

    return install


def test_two_opencvs_in_one_folder(pretend_installed):
    pretend_installed("opencv-python", "4.11")
    assert software_checks.check_opencv().status == "ok"
    pretend_installed("opencv-python-headless", "4.11")
    finding = software_checks.check_opencv()
    assert finding.status == "fail"
    assert "uninstall -y opencv-python opencv-python-headless && " in finding.fix


def test_numpy_2_beside_tflite_runtime(pretend_installed, monkeypatch):
    pretend_installed("numpy", "2.2.0")
    pretend_installed("tflite-runtime", "2.14.0")
    monkeypatch.setattr(software_checks, "_has_litert", lambda: False)
    assert "'numpy<2'" in software_checks.check_numpy().fix


def test_a_numpy_that_breaks_picamera2(tmp_path, monkeypatch):
    (tmp_path / "picamera2.py").write_text("raise ValueError('numpy.dtype size changed')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "picamera2", raising=False)
    assert "install-pi.sh" in software_checks.check_numpy().fix


def test_an_interpreter_that_does_not_load(monkeypatch):
    def broken():
        raise SystemError("_ARRAY_API not found\nand much more")

    monkeypatch.setattr("lipread.common.tflite._interpreter_class", broken)
    finding = software_checks.check_interpreter(None)
    assert finding.status == "fail"
    assert finding.detail.endswith("_ARRAY_API not found")
