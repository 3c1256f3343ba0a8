from click.testing import CliRunner

from lipread_train.measure.variants import main
from tests.runtime.clips import needs_ffmpeg


@needs_ffmpeg
def test_it_prints_a_row_for_each_chosen_kind(data):
    call = [str(data / "grid"), "--clips", "2", "--kind", "timestamp"]
    *_, row = CliRunner().invoke(main, call, catch_exceptions=False).stdout.splitlines()
    assert row.startswith("| first timestamp 100 s | 100.0% (2 of 2;")
