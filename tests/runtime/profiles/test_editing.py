"""Moving, renaming and forgetting takes, undoing that, and takes that were confirmed in use."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lipread import LipreadError, Profile
from lipread.common.sound import Sound
from lipread.profiles import ledger
from lipread.profiles.meanings import Meaning
from lipread.profiles.takes import is_confirmed
from tests.runtime.profiles.takes import contents, noise

SOUND = Sound(b"my voice" * 50, 8000)


@pytest.fixture
def profile(tmp_path):
    profile = Profile(tmp_path / "p", create=True)
    profile.add_all((word, noise(seed), False) for seed, word in enumerate("aba"))
    profile.meanings.set("a", say="A secret", role="no")
    profile.meanings.set_recording("a", SOUND)
    return profile


def test_a_moved_take_keeps_its_age_and_another_reader_sees_it(profile):
    other = Profile(profile.folder)
    (moved,) = profile.move(other.takes_of("a")[:1], "B")
    assert list(other.takes().values()) == ["b", "b", "a"]
    profile.move([moved], None)
    assert list(other.takes().values()) == [None, "b", "a"]


def test_a_renamed_word_keeps_its_meaning(profile):
    profile.rename("a", "water")
    profile.rename("water", "Water")
    assert list(profile.takes().values()) == ["Water", "b", "Water"]
    ((word, meaning),) = profile.meanings.all().items()
    assert (word, meaning.say, meaning.role) == ("Water", "A secret", "no")
    assert Sound.from_wav(meaning.recording.read_bytes()) == SOUND


def test_two_words_are_joined_only_on_request(profile):
    with pytest.raises(LipreadError, match="already"):
        profile.rename("a", "B")
    profile.rename("a", "B", merge=True)
    assert profile.words == ("b",) and len(profile.takes()) == 3


def test_forgetting_a_word_leaves_no_trace_and_can_be_undone(profile):
    before = profile.takes(), profile.meanings.all()
    copy = profile.copy_of(profile.takes_of("a"), "a")
    assert profile.forget("A") == 2
    assert b"secret" not in (left := contents(profile.folder)) and b"my voice" not in left
    profile.restore(copy)
    profile.restore(copy)
    assert (profile.takes(), profile.meanings.all()) == before


def test_forgetting_the_last_take_keeps_the_recording(profile):
    profile.forget_takes(profile.takes_of("a"))
    assert profile.meanings["a"].recording
    assert profile.forget("a") == 0 and profile.meanings.all() == {}


@pytest.mark.parametrize("change", [{"run": "reboot"}, {"role": "maybe"}, {"alarm": 1}, {"say": 1}])
def test_a_meaning_holds_nothing_else(profile, change):
    with pytest.raises(LipreadError):
        profile.meanings.set("b", **change)
    assert profile.meanings["b"] == Meaning()


def test_a_damaged_meaning_costs_no_other(profile, caplog):
    profile.meanings.set("b", alarm=True)
    profile.meanings.files("a")[0].write_text("{")
    assert profile.meanings.all() == {"b": Meaning(alarm=True)}
    assert "is damaged" in caplog.text


def test_confirmed_takes_are_bounded_and_the_newest_stay(profile):
    taught = profile.takes_of("a")
    confirmed = [profile.add("a", noise(seed), confirmed=True) for seed in range(10, 23)]
    assert profile.takes_of("a") == taught + confirmed[-10:]
    assert all(map(is_confirmed, confirmed)) and not any(map(is_confirmed, taught))


def test_in_a_full_profile_only_a_confirmed_take_makes_room(profile, monkeypatch):
    monkeypatch.setattr(ledger, "MAX_TAKES", 4)
    taught = list(profile.takes())
    profile.add("a", noise(10), confirmed=True)
    taught.append(profile.add("b", noise(11)))
    with pytest.raises(LipreadError, match="at most"):
        profile.add("a", noise(12), confirmed=True)
    assert list(profile.takes()) == taught


_WORDS = st.sampled_from("abc")


@settings(max_examples=20)
@given(st.lists(st.tuples(st.sampled_from(["move", "rename", "undo"]), st.integers(0, 3), _WORDS)))
def test_no_edit_loses_a_take_or_changes_their_order(edits):
    with tempfile.TemporaryDirectory() as folder:
        profile = Profile(Path(folder), create=True)
        words = list("abab")
        profile.add_all((word, noise(seed), False) for seed, word in enumerate(words))
        watcher = Profile(Path(folder))
        for edit, at, word in edits[:8]:
            take = list(watcher.takes())[at]
            if edit == "move":
                profile.move([take], word)
                words[at] = word
            elif edit == "rename":
                profile.rename(words[at], word, merge=True)
                words = [word if old == words[at] else old for old in words]
            else:
                copy = profile.copy_of([take])
                profile.forget_takes([take])
                profile.restore(copy)
        assert list(watcher.takes().values()) == words
        for seed, take in enumerate(watcher.takes()):
            assert (watcher.utterance(take).crops == noise(seed).crops).all()
