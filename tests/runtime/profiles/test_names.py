from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lipread import LipreadError, Profile
from lipread.profiles.names import IGNORE_FOLDER, checked_word, from_folder_name, to_folder_name
from lipread.profiles.places import named_folder, profile_folder

TEXT = st.text(st.sampled_from("./\\%2Fa <>:é水_") | st.characters(categories=["L"]), max_size=20)


@given(TEXT.filter(str.strip))
def test_any_word_is_one_visible_folder_and_comes_back(text):
    name = to_folder_name(text)
    assert Path(name).parts == (name,)
    assert not name.startswith(".")
    assert from_folder_name(name) == checked_word(text)


@pytest.mark.parametrize(
    ("word", "name"),
    [
        ("grüß dich", "grüß dich"),
        ("a/b", "a%2Fb"),
        ("100%", "100%25"),
        ("con", "%63on"),
        (IGNORE_FOLDER, "%5Fignore"),
    ],
)
def test_only_what_is_unsafe_is_quoted(word, name):
    assert to_folder_name(word) == name


@pytest.mark.parametrize("word", ["", "  ", "a\x1b[2J", "\udcff", "x" * 201, "水" * 100, 7, None])
def test_what_cannot_be_a_folder_is_refused(word):
    with pytest.raises(LipreadError):
        to_folder_name(word)


@pytest.mark.parametrize("name", ["../x", "a/b", "<b>", "..", "."])
def test_a_profile_name_is_only_text(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert profile_folder(name).parent == named_folder("other").parent


def test_a_path_is_absolute_or_dotted_or_leads_to_a_profile(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = Profile("./a/b", create=True).folder
    assert folder == tmp_path / "a/b" == profile_folder("a/b") == profile_folder(str(folder))
