from dataclasses import replace

import numpy as np
import pytest

from lipread import LipReader, LipreadError, Profile
from lipread.profiles import learning
from lipread.profiles.folders import find_takes
from lipread.segment.clip import Timing
from tests.runtime.profiles.takes import SPEAKER, WORDS, noise, said, teach


@pytest.fixture
def profile(tmp_path):
    return Profile(tmp_path / "p", create=True)


@pytest.fixture
def reader(profile):
    return LipReader(profile=teach(profile).folder)


def test_new_takes_are_read_at_any_pace_and_other_words_are_not(reader):
    for word, pace in zip(WORDS, (0.8, 1.0, 1.25), strict=True):
        assert reader.read_utterance(said(word, 7, pace)).word == word
    untaught = reader.read_utterance(said("good morning"))
    assert untaught.word is None
    assert sorted(candidate.word for candidate in untaught.candidates) == sorted(WORDS)


def test_crops_that_tremble_change_little(reader):
    take = said("seven", 7)
    shifts = np.random.default_rng(0).integers(-2, 3, (len(take.crops), 2))
    crops = [np.roll(crop, xy, (0, 1)) for crop, xy in zip(take.crops, shifts, strict=True)]
    assert reader.read_utterance(replace(take, crops=np.stack(crops))).word == "seven"


def test_light_from_one_side_changes_little(reader):
    take = said("help me", 7)
    side_lit = replace(take, crops=(take.crops * np.geomspace(0.25, 1, 80)).astype(np.uint8))
    assert reader.read_utterance(side_lit).word == "help me"


@pytest.mark.parametrize("takes", [1, 3])
def test_a_single_word_still_rejects_other_movements(profile, takes):
    reader = LipReader(profile=teach(profile, ["help me"], takes).folder)
    assert reader.read_utterance(said("help me", 7)).word == "help me"
    frozen = replace(noise(0), crops=np.zeros((4, 64, 80), np.uint8))
    for other in (said("two"), said("good morning"), noise(0, 20), frozen):
        assert reader.read_utterance(other).word is None


def test_long_phrases_that_differ_in_one_word_are_told_apart(profile):
    phrases = [f"would you please {verb} the big window in my room" for verb in ("open", "shut")]
    reader = LipReader(profile=teach(profile, phrases, 2).folder)
    for phrase in phrases:
        assert reader.read_utterance(said(phrase, 7)).candidates[0].word == phrase


def test_a_running_reader_follows_what_others_add_and_forget(profile):
    reader = LipReader(profile=profile.folder, create=True)
    assert reader.read_utterance(said("water", 7)).candidates == ()
    teach(profile)
    assert reader.read_utterance(said("water", 7)).word == "water"
    profile.forget("water")
    assert reader.words == WORDS[1:]
    assert reader.read_utterance(said("water", 7)).word is None


def test_an_example_to_ignore_silences_what_is_like_it(reader):
    assert reader.read_utterance(said("water", 7)).word == "water"
    reader.profile.add(None, said("water", 7))
    assert reader.read_utterance(said("water", 7)).word is None
    assert reader.read_utterance(said("seven", 7)).word == "seven"
    assert (reader.words, reader.check().ignored) == (WORDS, 1)


def test_an_inactive_word_is_unknown_and_no_other_word(reader):
    narrow = LipReader(profile=reader.profile.folder, words=["Seven", "water"])
    reading = narrow.read_utterance(said("help me", 7))
    assert (reading.word, len(reading.candidates)) == (None, 2)
    with pytest.raises(LipreadError, match="not a known word"):
        LipReader(profile=reader.profile.folder, words=["tea"])


def test_the_check_finds_a_wrong_take_and_words_that_look_alike(reader):
    assert [(word.right, word.verdict) for word in reader.check().words] == [(3, "reliable")] * 3
    assert not reader.check().alike
    for take in (4, 5, 6):
        reader.profile.add("twin", said("water", take))
    reader.profile.add("seven", said("good morning"))
    reader.profile.add("once", said("two"))
    words = {word.word: word for word in reader.check().words}
    assert reader.check().alike == (("twin", "water"),)
    assert (words["seven"].missed, words["once"].verdict) == ((4,), "unchecked")


def test_the_cache_gives_the_same_without_learning(reader, monkeypatch):
    monkeypatch.delattr(learning.Learner, "learn")
    again = LipReader(profile=reader.profile.folder)
    assert again.check() == reader.check()
    first, second = (one.read_utterance(said("water", 7)) for one in (reader, again))
    assert (first.word, first.confidence) == (second.word, pytest.approx(second.confidence, 1e-4))


def test_a_stale_or_damaged_cache_is_learnt_again(reader, monkeypatch):
    monkeypatch.setattr(learning, "version_of", lambda _: "older")
    assert learning.LearntProfile.from_cache(reader.profile) is None
    reader.profile.cache_file.write_bytes(b"PK\x03\x04junk")
    assert LipReader(profile=reader.profile.folder).read_utterance(said("seven", 7)).word == "seven"
    assert learning.LearntProfile.from_cache(reader.profile)


def test_a_forgotten_take_is_not_written_back_by_a_slow_reader(reader):
    before = learning.Learner(reader.profile).learn()
    reader.profile.forget("water")
    before.cache(reader.profile)
    assert not reader.profile.cache_file.exists()


@pytest.mark.parametrize("taught_mouth", [True, False])
def test_takes_of_the_mouth_alone_and_of_whole_faces_read_each_other(tmp_path, taught_mouth):
    def video(word, take, mouth):
        spoken, size_wh = SPEAKER.say(word, take=take), None if mouth else (320, 240)
        return spoken.write(tmp_path / "take.mp4", 20, size_wh, mouth=mouth)

    reader = LipReader(profile=tmp_path / "p", create=True)
    for word in WORDS:
        for take in range(2):
            reader.teach(word, video(word, take, taught_mouth), mouth=taught_mouth)
    for word in WORDS:
        reading = reader.read(video(word, 7, not taught_mouth), mouth=not taught_mouth)
        assert reading.candidates[0].word == word


def test_mistakes_are_named(profile, tmp_path):
    with pytest.raises(LipreadError, match="no profile 'nobody'"):
        LipReader(profile="nobody")
    with pytest.raises(LipreadError, match="no words"):
        LipReader(profile=profile.folder)
    with pytest.raises(LipreadError, match="needs a profile"):
        LipReader().teach("a", "a.mp4")
    still = SPEAKER.say(rest_s=2).write(tmp_path / "still.mp4", mouth=True)
    with pytest.raises(LipreadError, match="does not move"):
        LipReader(profile=profile.folder, create=True).teach("a", still, mouth=True)


def test_a_real_speaker_is_read_from_three_takes(data, profile):
    reader, videos = LipReader(profile=profile.folder, create=True), find_takes(data / "miracl/f04")
    for word, takes in videos.items():
        for take in takes[:3]:
            profile.add(word, reader.utterance_in(take, Timing(), mouth=True))
    right = [
        reader.read(take, mouth=True).candidates[0].word == word
        for word, takes in videos.items()
        for take in takes[-2:]
    ]
    assert sum(right) >= 19
