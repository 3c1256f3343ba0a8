import json

import pytest
from click.testing import CliRunner

from lipread import LipReader, LipreadError, Profile
from lipread.cli.main import main
from lipread.conversation.settings import ListenSettings
from lipread.web.words import ServedWords
from tests.runtime.clips import clip_of
from tests.runtime.profiles.takes import said, teach


@pytest.fixture(scope="module", params=["bundle", "profile"])
def profile(request, tmp_path_factory):
    if request.param == "profile":
        return str(teach(Profile(tmp_path_factory.mktemp("p"), create=True)).folder)
    return None


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.mark.parametrize("command", ["read", "listen"])
def test_it_moves_the_line_between_a_word_and_unknown(profile, command):
    call = [command, clip_of("five", mouth=True), "--mouth", "--json"]
    call += ["--profile", profile] if profile else []
    low, high = (json.loads(run(*call, "--threshold", value).stdout) for value in (0, 1))
    assert (low["word"], high["word"]) == (low["candidates"][0]["word"], None)
    assert low["candidates"] == high["candidates"]


def test_the_page_reads_at_it_too(profile):
    def word(threshold):
        settings = ListenSettings(profile=profile, threshold=threshold)
        return ServedWords(settings, LipReader().network).catch_up().read(said("hello")).word

    assert word(0) and not word(1)


@pytest.mark.parametrize("command", ["read", "listen", "serve"])
@pytest.mark.parametrize("value", [70, "nan"])
def test_a_value_out_of_range_is_refused(command, value):
    result = run(command, "absent.mp4", "--threshold", value)
    assert (result.exit_code, "from 0 to 1" in result.stderr) == (2, True)


def test_python_refuses_text():
    with pytest.raises(LipreadError, match="from 0 to 1"):
        LipReader(threshold="high")
