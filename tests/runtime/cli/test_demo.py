import os
from pathlib import Path

from click.testing import CliRunner

from lipread import LipReader
from lipread.cli import demo
from lipread.cli.main import main
from lipread.pipeline import STAGES
from tests.runtime.clips import clip_of
from tests.runtime.test_reading_files import held_out_digits


def run_demo(*arguments):
    return CliRunner().invoke(main, ["demo", *map(str, arguments)], catch_exceptions=False)


def test_with_no_data_it_teaches_listens_and_leaves_nothing_behind(tmp_path):
    home = Path(os.environ["XDG_DATA_HOME"])
    before = set(home.rglob("*"))
    result = run_demo("--data", tmp_path / "absent")
    assert result.exit_code == 0
    assert "no accuracy claim" in result.stdout and "GRID" not in result.stdout
    assert all(stage in result.stdout for stage in STAGES)

    heard = [line.split()[2:4] for line in result.stdout.splitlines() if " s  " in line]
    assert heard == [[word, word if word in demo._TAUGHT else "unknown"] for word in demo._SAID]
    assert set(home.rglob("*")) == before


def test_it_reads_the_users_own_video():
    assert str(LipReader().read(clip_of("five"))) in run_demo(clip_of("five")).stdout


def test_a_bad_video_is_named():
    result = run_demo("missing.mp4")
    assert result.exit_code == 1 and "missing.mp4: no such file" in result.stderr


def test_its_real_digits_are_held_out(data, capsys):
    held_out = set(held_out_digits(data))
    for name, word, start_s, end_s in demo._HELD_OUT:
        assert (data / "grid" / name, start_s, end_s, word) in held_out
    demo._read_real_digits(LipReader(), data / "grid")
    assert capsys.readouterr().out.count(" ms\n") == len(demo._HELD_OUT)
