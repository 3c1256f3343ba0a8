from collections import Counter
from pathlib import Path

from lipread_train.data.clips import Clip
from lipread_train.data.samples import Sample
from lipread_train.measure.comparison.shares import share_splits


def vowels(speakers):
    return [
        Sample(Clip(Path(), word, speaker), f"{speaker}{word}{take}", Path(), 0, 1)
        for speaker in speakers
        for word in "aeiou"
        for take in range(10)
    ]


def test_each_word_gives_its_share_and_no_clip_is_on_both_sides():
    samples = vowels("xy")
    rows = share_splits(samples, seeds=2)
    for share in (80, 70, 60, 50):
        first, second = rows[str(share)]
        assert set(Counter(s.clip.word for s in first.train).values()) == {share // 5}
        assert Counter([*first.train, *first.test]) == Counter(samples)
        assert first.test != second.test
    assert set(share_splits(samples[::-1], seeds=1)["80"][0].test) == set(rows["80"][0].test)


def test_each_speaker_is_held_out_once_if_there_is_another():
    sides = [
        [{sample.clip.speaker for sample in side} for side in (split.train, split.test)]
        for split in share_splits(vowels("xy"), seeds=1)["unseen"]
    ]
    assert sides == [[{"y"}, {"x"}], [{"x"}, {"y"}]]
    assert "unseen" not in share_splits(vowels("x"), seeds=1)
