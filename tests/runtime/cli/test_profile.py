import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from lipread import Profile
from lipread.cli.main import main
from tests.runtime.profiles.takes import flip_a_bit, noise


@pytest.fixture
def profile(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    profile = Profile("me", create=True)
    profile.add_all((word, noise(seed), False) for seed, word in enumerate("aaab"))
    return profile


def run(*arguments):
    return CliRunner().invoke(main, ["profile", *arguments], catch_exceptions=False)


def test_without_a_terminal_deleting_a_profile_needs_yes(profile):
    refused = run("forget", "me")
    assert refused.exit_code == 2 and "--yes" in refused.stderr
    assert run("forget", "me", "", "--yes").exit_code == 2
    assert len(profile.takes()) == 4
    assert run("forget", "me", "--yes").exit_code == 0 and not profile.folder.exists()


@pytest.mark.parametrize(
    ("word", "answer", "left"), [([], "", 4), (["a"], "n", 4), (["a"], "y", 1)]
)
def test_on_a_terminal_it_asks(profile, word, answer, left):
    keyboard, terminal = os.openpty()
    os.write(keyboard, f"{answer}\n".encode())
    command = [sys.executable, "-m", "lipread", "profile", "forget", "me", *word]
    done = subprocess.run(command, stdin=terminal, capture_output=True, text=True)
    os.close(keyboard), os.close(terminal)
    assert "for good?" in done.stderr and len(profile.takes()) == left


def test_show_and_forget_count_alike_around_a_damaged_take(profile):
    damaged, second, _, other = profile.takes()
    run("show", "me")
    flip_a_bit(profile.take_path(damaged))
    assert json.loads(run("show", "me", "--json").stdout)["words"][0]["takes"] == 2
    run("forget", "me", "a", "--take", "2")
    assert list(Profile("me").takes()) == [damaged, second, other]
    run("forget", "me", "--damaged")
    assert list(Profile("me").takes()) == [second, other]


def test_forgetting_a_word_takes_its_damaged_takes_too(profile):
    flip_a_bit(profile.take_path(profile.takes_of("a")[0]))
    run("forget", "me", "a")
    assert len(profile.take_files()) == 1


def test_confirmed_takes_can_go_alone(profile):
    taught = profile.takes()
    profile.add("a", noise(9), confirmed=True)
    assert run("forget", "me", "--confirmed").stdout == "Deleted 1 take.\n"
    assert profile.takes() == taught


def test_rename_moves_a_word_or_some_takes(profile):
    run("rename", "me", "a", "b", "--take", "2")
    run("rename", "me", "a", "c")
    assert list(profile.takes().values()) == list("cbcb")


@pytest.mark.parametrize("command", [["list"], ["forget", "me", "b"], ["forget", "me", "--yes"]])
def test_what_a_killed_import_left_is_cleared(profile, command):
    for name in (".draft-lipread-0123", ".draft-of0_1xyz"):
        (profile.folder.parent / name / "profile").mkdir(parents=True)
    run(*command)
    assert not list(profile.folder.parent.glob(".*"))
