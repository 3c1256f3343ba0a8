"""What each format version stored still opens."""

import shutil

import pytest

from lipread import LipReader
from lipread.drawn import Speaker
from lipread.profiles.archive import import_profile
from tests.conftest import RELEASED


@pytest.fixture(params=["one", "six"])
def said(request, tmp_path):
    take = Speaker(1, size=0.5).say(request.param, take=7, rest_s=0.4)
    return request.param, take.write(tmp_path / "clip.mp4", mouth=True)


def test_a_bundle_of_format_1_reads_with_the_input_it_was_trained_on(said):
    word, clip = said
    reader = LipReader(RELEASED / "bundle-1")
    settings = reader.network.bundle.preprocessing
    assert (settings.even_light, settings.fold) == (False, False)
    assert reader.read(clip, mouth=True).word == word


def test_a_profile_of_format_1_reads_beside_the_shipped_model(said, tmp_path):
    word, clip = said
    reader = LipReader(profile=shutil.copytree(RELEASED / "profile-1", tmp_path / "profile"))
    assert sorted(reader.profile.takes().values()) == ["one", "one", "six", "six"]
    assert reader.read(clip, mouth=True).word == word


def test_a_bundle_of_format_2_reads_with_the_input_it_was_trained_on(said):
    word, clip = said
    reader = LipReader(RELEASED / "bundle-2")
    settings = reader.network.bundle.preprocessing
    assert (settings.even_light, settings.fold) == (True, True)
    assert reader.read(clip, mouth=True).word == word


def test_an_export_of_format_1_is_imported_whole(said, tmp_path):
    word, clip = said
    profile = import_profile(RELEASED / "export-1.lipread", tmp_path / "profile")
    assert list(profile.takes().values()) == ["one", "one", "six", "six", None]
    assert LipReader(profile=profile.folder).read(clip, mouth=True).word == word
