"""`profile test`, `counts` and `confirmed`, and a conversation through `listen`."""

import json

import pytest

from lipread import LipReader, Profile
from lipread.conversation import dialogue
from lipread.profiles.takes import is_confirmed
from tests.runtime.cli.test_teach import own_folders, run  # noqa: F401
from tests.runtime.profiles.takes import SPEAKER, WORDS


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    folder = tmp_path_factory.mktemp("films")

    def film(*words, take=5):
        path = folder / f"{'-'.join(words)}-{take}.mp4"
        return (
            path
            if path.exists()
            else SPEAKER.say(*words, take=take, rest_s=1.5).write(path, mouth=True)
        )

    return film


@pytest.fixture
def profile(film):
    reader = LipReader(profile="me", create=True)
    for take in range(3):
        for word in WORDS:
            reader.teach(word, film(word, take=take), mouth=True)
    return Profile("me")


def test_a_check_up_names_what_fails_and_teaches_only_when_told(profile, film):
    test = ("profile", "test", "me", "--takes", 1, "--mouth", "--source")
    test += (film("water", "good morning", "seven"),)
    printed = run(*test).stdout
    assert "water    1 of 1 right" in printed
    assert "lipread teach --profile me 'help me'\n" in printed
    assert len(profile.takes()) == 9
    result = json.loads(run(*test, "--teach", "--json").stdout)
    assert (result["needs_more"], result["added"]) == (["help me"], 3)
    assert len(profile.takes()) == 12


def test_counts_are_off_until_turned_on_and_hold_no_word(profile, film):
    listen = ("listen", film("water", "good morning", "seven"), "--profile", "me", "--mouth")
    run(*listen)
    assert "off" in run("profile", "counts", "me").stdout
    run("profile", "counts", "me", "--on")
    run(*listen)
    days = json.loads(run("profile", "counts", "me", "--json").stdout)["days"]
    assert days[max(days)] == {"words": 2, "questions": 0, "unknowns": 1}
    assert run("profile", "counts", "me").stdout.endswith("##.\n")
    assert "water" not in (profile.folder / "counts.json").read_text()
    run("profile", "forget", "me", "--yes")
    assert not profile.folder.exists()


@pytest.mark.parametrize(("switch", "kept"), [("--on", 1), ("--off", 0)])
def test_a_confirmed_guess_is_printed_and_becomes_a_take(profile, film, monkeypatch, switch, kept):
    monkeypatch.setattr(dialogue, "is_near_miss", lambda reading: True)
    profile.meanings.set("seven", role="yes")
    run("profile", "confirmed", "me", switch)
    video = film("good morning", "seven")
    printed = run("listen", video, "--profile", "me", "--mouth", "--json").stdout
    asked, answer = map(json.loads, printed.splitlines())
    assert (asked["word"], answer["word"]) == (None, "seven")
    assert asked["asks"] == answer["acts"] == asked["candidates"][0]["word"]
    confirmed = [word for take, word in profile.takes().items() if is_confirmed(take)]
    assert confirmed == [asked["asks"]] * kept
