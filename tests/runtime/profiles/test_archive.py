import zipfile

import numpy as np
import pytest

from lipread import LipreadError, Profile
from lipread.common.sound import Sound
from lipread.profiles.archive import export_profile, import_profile
from lipread.profiles.takes import is_confirmed
from tests.runtime.profiles.takes import flip_a_bit, noise


@pytest.fixture
def profile(tmp_path):
    return Profile(tmp_path / "p", create=True)


def test_export_and_import_move_every_take_and_overwrite_nothing(profile, tmp_path):
    for seed, word in enumerate(["../x", None, "b", "../x"]):
        profile.add(word, noise(seed))
    export_profile(profile, tmp_path / "file")
    copy = import_profile(tmp_path / "file", tmp_path / "copy")
    assert list(copy.takes().values()) == ["../x", None, "b", "../x"]
    assert np.array_equal(copy.utterance(copy.takes_of("b")[0]).crops, noise(2).crops)
    with pytest.raises(LipreadError, match="exists already"):
        export_profile(profile, tmp_path / "file")
    with pytest.raises(LipreadError, match="exists already"):
        import_profile(tmp_path / "file", copy.folder)


@pytest.mark.parametrize("damage", ["cut off", "other zip"])
def test_a_damaged_export_makes_no_profile(profile, tmp_path, damage):
    profile.add("a", noise(0))
    export_profile(profile, file := tmp_path / "file")
    if damage == "cut off":
        file.write_bytes(file.read_bytes()[:-30])
    else:
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr("takes/z.npz", b"junk")
    with pytest.raises(LipreadError, match="damaged"):
        import_profile(file, tmp_path / "copy")
    assert {path.name for path in tmp_path.iterdir()} == {"p", "file"}


def test_meanings_recordings_and_the_mark_of_a_confirmed_take_travel(profile, tmp_path):
    profile.add("a", noise(0))
    profile.add("a", noise(1), confirmed=True)
    profile.meanings.set("a", say="Ça va", role="yes", alarm=True)
    profile.meanings.set_recording("a", sound := Sound(b"\1\2" * 99, 8000))
    export_profile(profile, tmp_path / "file")
    copy = import_profile(tmp_path / "file", tmp_path / "copy")
    assert list(map(is_confirmed, copy.takes())) == [False, True]
    meaning = copy.meanings["a"]
    assert (meaning.say, meaning.role, meaning.alarm) == ("Ça va", "yes", True)
    assert Sound.from_wav(meaning.recording.read_bytes()) == sound


@pytest.mark.parametrize("where", ["take", "export"])
def test_one_flipped_bit_costs_one_take_which_is_named(profile, tmp_path, caplog, where):
    takes = [profile.add(word, noise(seed)) for seed, word in enumerate("abc")]
    if where == "take":
        flip_a_bit(profile.take_path(takes[1]))
    export_profile(profile, file := tmp_path / "file")
    if where == "export":
        flip_a_bit(file)
    assert import_profile(file, tmp_path / "copy").words == ("a", "c")
    assert caplog.text.count(takes[1]) == 1


def test_import_lists_the_takes_no_more_often_when_there_are_more(profile, tmp_path, monkeypatch):
    profile.add_all(("a", noise(seed), False) for seed in range(30))
    export_profile(profile, tmp_path / "file")
    listings, take_files = [], Profile.take_files
    monkeypatch.setattr(Profile, "take_files", lambda self: listings.append(1) or take_files(self))
    copy = import_profile(tmp_path / "file", tmp_path / "copy")
    assert len(listings) == 1 and len(copy.takes()) == 30
