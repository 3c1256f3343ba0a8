"""`teach`, `record` and `profile`."""

import json
import re
import types

import pytest
from click.testing import CliRunner

from lipread import Profile
from lipread.cli import lessons
from lipread.cli.main import main
from lipread.drawn import Speaker
from lipread.video.sources import FileSource
from tests.runtime.profiles.takes import SPEAKER, WORDS, said, teach

NAMES = ("../x", "a/b", "<b>")


def run(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    """The options for a video of two rounds of the words."""
    video = tmp_path_factory.mktemp("lesson") / "lesson.mp4"
    return "--mouth", "--source", SPEAKER.say(*WORDS * 2, rest_s=1).write(video, mouth=True)


def test_words_taught_from_a_source_are_heard_by_listen(lesson, tmp_path):
    result = run("teach", "--profile", "../me", *NAMES, "--takes", 2, "--json", *lesson)
    assert re.search(r"\[2/6\] [\d.]+ s: a/b", result.stderr)
    assert [(w["word"], w["takes"]) for w in json.loads(result.stdout)["words"]] == [
        (name, 2) for name in NAMES
    ]
    SPEAKER.say(*WORDS[::-1], take=5, rest_s=1).write(tmp_path / "new.mp4", mouth=True)
    heard = run("listen", "new.mp4", "--profile", "../me", "--mouth", "--json").stdout
    assert [json.loads(line)["word"] for line in heard.splitlines()] == list(NAMES[::-1])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("water seven", "give --takes 1"),
        ("hello water seven water seven water seven", "7 utterances, not 6"),
        ("water seven water water seven hello", "out of turn"),
    ],
)
def test_a_video_that_does_not_fit_the_prompts_teaches_nothing(tmp_path, words, cause):
    video = SPEAKER.say(*words.split(), rest_s=1).write(tmp_path / "v.mp4", mouth=True)
    options = ("water", "seven", "--takes", 3, "--mouth", "--source", video)
    assert cause in run("teach", "--profile", "me", *options, status=1).stderr
    assert not run("profile", "list").stdout
    assert cause in run("record", "set", "--speaker", "me", *options, status=1).stderr
    assert not list(tmp_path.glob("set/**/*.mp4"))


def test_a_camera_is_prompted_in_several_manners(lesson, monkeypatch):
    monkeypatch.setattr(FileSource, "live", True)
    prompts = run("teach", "--profile", "me", "water", "--takes", 3, *lesson).stderr
    assert "[3/3] Say: water" in prompts
    assert "Now from a little nearer" in prompts
    assert len(Profile("me").takes()) == 3


def test_what_record_writes_is_never_overwritten_and_teach_reads_it(lesson, tmp_path):
    record = ("record", "set", "--speaker", "a/n", *NAMES, *lesson)
    first = tmp_path / run(*record, "--takes", 2).stdout.splitlines()[1]
    assert first == tmp_path / "set/a%2Fn/a%2Fb/001.mp4"
    written = first.stat().st_ino
    run(*record, "--takes", 2)
    assert first.stat().st_ino == written
    assert len(list(tmp_path.glob("set/*/*/*.mp4"))) == 12

    (first.parent / "broken.mp4").write_text("junk")
    result = run("teach", "--profile", "me", "--from", "set/a%2Fn", "--mouth", status=1)
    assert "broken.mp4: not used" in result.stderr
    assert result.stderr.count("already taught") == 6
    assert (set(Profile("me").words), len(Profile("me").takes())) == (set(NAMES), 6)


def test_a_profile_is_shown_moved_and_forgotten():
    profile = teach(Profile("a/b", create=True))
    profile.add("seven", said("good morning"))
    profile.add(None, said("two"))
    assert "3 of 4 right; missed take 4" in run("profile", "show", "a/b").stdout
    run("profile", "forget", "a/b", "seven", "--take", 4)
    run("profile", "forget", "a/b", "--ignored")
    run("profile", "forget", "a/b", "water")
    file = run("profile", "export", "a/b").stdout.strip()
    run("profile", "forget", "a/b", "--yes")
    assert not run("profile", "list").stdout
    run("profile", "import", file)
    assert run("profile", "list").stdout == "a/b (2 words, 6 takes): help me, seven\n"


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("teach --profile me", 2, "name the words"),
        ("teach --profile me water water.MOV", 2, "put --source before it"),
        ("record out water water.mp4 --speaker me", 2, "put --source before it"),
        ("teach --profile me --from x --source y", 2, "--from takes no"),
        ("teach --profile me --from nowhere", 1, "not a folder"),
        ("teach --profile me a --source nothing.mp4", 1, "no such file"),
        ("teach --profile me a --source nothing.mp4 --pause 9", 2, "pause"),
        ("teach --profile me --from . --fps 0", 2, "fps"),
        ("profile show me", 1, "no profile"),
        ("profile forget me --take 1", 2, "needs a WORD"),
        ("profile import nothing", 1, "No such file"),
    ],
)
def test_a_mistake_is_named_and_makes_no_profile(arguments, status, cause):
    assert cause in run(*arguments.split(), status=status).stderr
    assert not run("profile", "list").stdout


def test_with_two_people_in_view_it_asks_whose_lesson_it_is(tmp_path, monkeypatch):
    left, right = (Speaker(seed, centre=x + 0.5j, size=0.33) for seed, x in enumerate([0.27, 0.73]))
    others = [right.say(*["good morning"] * 12, rest_s=0.3)]
    video = left.say(*["water"] * 9).write(tmp_path / "two.mp4", 12, (320, 240), others=others)
    options = ("teach", "--profile", "me", "water", "--takes", 1, "--source", video)
    monkeypatch.setattr(FileSource, "live", True)
    assert run(*options, status=1).stderr.count("--region") == 2
    assert not Profile("me").takes()

    monkeypatch.setattr(
        lessons, "sys", types.SimpleNamespace(stdin=types.SimpleNamespace(isatty=lambda: True))
    )
    result = CliRunner().invoke(main, list(map(str, options)), input="1\n")
    assert "Whose lesson is it?" in result.stderr
    assert (result.exit_code, len(Profile("me").takes())) == (0, 1)
