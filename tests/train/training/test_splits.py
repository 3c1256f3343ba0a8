from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lipread_train
from lipread import LipreadError
from lipread_train.data.clips import Clip
from lipread_train.data.samples import Sample
from lipread_train.data.splits import sentence_side, split_samples


def takes(speakers, words, count):
    return [
        Sample(Clip(Path(f"{s}/{w}/{t}.mp4"), f"w{w}", f"s{s}"), f"{t}-{s}-{w}", Path(), 0, 1)
        for s in range(speakers)
        for w in range(words)
        for t in range(count)
    ]


@given(st.integers(1, 4), st.integers(2, 5), st.integers(1, 12))
def test_each_clip_is_on_one_side_and_every_word_is_trained(speakers, words, count):
    samples = takes(speakers, words, count)
    split = split_samples(samples)
    assert Counter([*split.train, *split.validation, *split.test]) == Counter(samples)
    assert len({sample.clip.word for sample in split.train}) == words


def test_a_tenth_of_each_word_is_tested():
    split = split_samples(takes(3, 4, 10))
    assert set(Counter(sample.clip.word for sample in split.test).values()) == {3}


def test_words_of_one_recording_stay_together():
    samples = [
        Sample(Clip(Path(f"{n}.mp4"), word, "", at, at + 1), str(n), Path(), at, at + 1)
        for n in range(30)
        for at, word in enumerate("abc")
    ]
    split = split_samples(samples)
    assert split.test
    assert not split.units(split.test) & split.units(split.train)


def test_held_out_speakers_and_matching_files_are_the_test():
    samples = takes(3, 2, 3)
    assert {s.clip.speaker for s in split_samples(samples, hold_out=["s1"]).test} == {"s1"}
    assert "s1" not in {s.clip.speaker for s in split_samples(samples, hold_out=["s1"]).train}
    assert {s.clip.path.name for s in split_samples(samples, test_files="2.mp4").test} == {"2.mp4"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hold_out": ["nobody"]}, "no speaker 'nobody'"),
        ({"hold_out": ["s0", "s1"]}, "at least two words"),
        ({"test_files": "*.avi"}, "no file matches"),
    ],
)
def test_an_impossible_split_is_explained(options, message):
    with pytest.raises(LipreadError, match=message):
        split_samples(takes(2, 2, 3), **options)


@pytest.mark.parametrize("side", ["test", "validation"])
def test_the_committed_lists_are_what_the_rule_gives(data, side):
    listed = (Path(lipread_train.__file__).parent / "training" / f"grid-{side}.txt").read_text()
    names = {path.stem for path in (data / "grid").glob("*/*.mp4")}
    assert {sentence_side(name) for name in listed.split()} == {side}
    assert len(names & set(listed.split())) >= 40


@given(st.integers(0, 40))
def test_negatives_are_split_apart_from_the_words(count):
    negatives = [Sample(Clip(Path(f"{n}.mov"), ""), f"n{n}", Path(), 0, 1) for n in range(count)]
    split = split_samples(takes(2, 2, 5), negatives)
    assert split.train == split_samples(takes(2, 2, 5)).train
    assert Counter(sample for side in split.negatives for sample in side) == Counter(negatives)
    assert count < 5 or all(split.negatives)
