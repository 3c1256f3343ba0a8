"""Teach many profiles, put taught and untaught words to each, and keep the evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from lipread.common.models import matching_folder
from lipread.recognise.taught.decision import Evidence
from lipread.recognise.taught.description import Description, describe, steps_for
from lipread.recognise.taught.encoder import Encoder
from lipread.recognise.taught.matcher import Matcher
from lipread.recognise.taught.registration import Reference
from lipread.segment.clip import Timing, find_utterance
from lipread.segment.utterance import CONTEXT_S, Utterance
from lipread.video.frames import Frame
from lipread_train.data.footage import mouths_of
from lipread_train.data.sentences import Sentence, speaker_chances
from lipread_train.measure.another_day import on_another_day
from lipread_train.training.room import in_a_room

Kind = Literal["taught", "another day", "left out", "untaught", "half", "talk"]
"""Talk is what others say that was not taught. Half a phrase may yet end as another one."""
_ROUNDS, _PROFILES_A_ROUND = 3, 16
_TAKE_COUNTS = 1, 2, 3, 5
_STRANGERS_TAKES = 36
_PHRASE_S = 1.5
_MIXED_PROFILE_S = 4.0
"""In one round, short words get as many steps as they would beside a phrase this long."""


class Take(NamedTuple):
    speaker: str
    word: str
    utterance: Utterance


@dataclass(frozen=True)
class Trial:
    data_set: str
    speaker: str
    number: tuple[int, int]
    """Of the round, and of the profile in it."""
    profile: tuple[int, int]
    """Its words, and the takes of each."""
    kind: Kind
    label: int | None
    """What was said, if that was taught."""
    evidence: Evidence


def takes_of(speaker: Path, *, mouth: bool) -> list[Take]:
    videos = sorted(speaker.glob("*/*.mp4"))
    found = (find_utterance(mouths, Timing()) for mouths in mouths_of(videos, mouth=mouth))
    pairs = zip(videos, found, strict=True)
    return [Take(speaker.name, video.parent.name, said) for video, said in pairs if said]


def talk_of(sentences: Sequence[Sentence], count: int) -> list[Take]:
    """Whole sentences, and pieces as short as a word."""
    random = np.random.default_rng(0)
    takes = []
    for index in random.choice(len(sentences), count, p=speaker_chances(sentences)):
        said = sentences[index]
        length_s = min(said.end_s - said.start_s, random.choice([0.5, 0.8, 1.2, 9]))
        start_s = random.uniform(said.start_s, said.end_s - length_s + 1e-6)
        piece = Utterance.from_mouths(said.mouths, start_s, start_s + length_s)
        takes.append(Take(said.speaker, "", piece))
    return takes


def trials_of(data_set: str, own: Sequence[Take], strangers: Sequence[Take]) -> Iterator[Trial]:
    """Each round has its own reference, strangers and other days."""
    for number in range(_ROUNDS):
        random = np.random.default_rng([number, *own[0].speaker.encode()])
        longest_s = max(take.utterance.end_s - take.utterance.start_s for take in own)
        steps = steps_for(max(longest_s, _MIXED_PROFILE_S * (number == 1)))
        others = [strangers[at] for at in random.choice(len(strangers), _STRANGERS_TAKES)]
        yield from _round(data_set, own, others, steps, number, random)


def _round(
    data_set: str,
    own: Sequence[Take],
    strangers: Sequence[Take],
    steps: int,
    round_number: int,
    random: np.random.Generator,
) -> Iterator[Trial]:
    words = np.array([take.word for take in own])
    vocabulary = np.unique(words)
    # Takes are taught in the order that they were made, since neighbours are the most alike.
    turns = np.array([np.sum(words[:at] == word) for at, word in enumerate(words)])
    turns = (turns + random.integers(turns.max() + 1)) % (turns.max() + 1)
    first = [take.utterance for take, turn in zip(own, turns, strict=True) if turn == 0]
    reference, encoder = (
        Reference.from_utterances(first[:10]),
        Encoder.from_folder(matching_folder()),
    )

    def described(utterances: Sequence[Utterance]) -> Description:
        return Description.stack(describe(said, reference, encoder, steps) for said in utterances)

    same_day = described([take.utterance for take in own])
    later = described([_on_another_day(take.utterance, random) for take in own])
    halves = described([_half_of(take.utterance, random) for take in own])
    foreign = described([take.utterance for take in strangers])
    for number in range(_PROFILES_A_ROUND):
        take_count = min(_TAKE_COUNTS[number % len(_TAKE_COUNTS)], turns.max())
        sizes = [*random.integers((1, 2), (3, 5)).tolist(), *[round(0.7 * len(vocabulary))] * 2]
        size = min(sizes[number // len(_TAKE_COUNTS)], len(vocabulary) - 1)
        taught = np.isin(words, random.choice(vocabulary, size, replace=False)) & (
            turns < take_count
        )
        if not taught.any():
            continue
        names, labels = np.unique(words[taught], return_inverse=True)
        label_of = {name: label for label, name in enumerate(names)}
        matcher, left_out = Matcher.learn(matching_folder(), reference, same_day.at(taught), labels)
        asked: list[tuple[Kind, int | None, Description]] = [
            ("talk", None, foreign.at(at))
            for at, take in enumerate(strangers)
            if take.word not in label_of
        ]
        for at in np.flatnonzero(~taught).tolist():
            if (label := label_of.get(words[at])) is None:
                asked.append(("untaught", None, same_day.at(at)))
            else:
                asked += [("taught", label, same_day.at(at)), ("another day", label, later.at(at))]
                if same_day.duration_s[at] > _PHRASE_S:
                    asked.append(("half", None, halves.at(at)))
        results = [(kind, label, matcher.evidence(said)) for kind, label, said in asked]
        if take_count > 1:
            results += [("left out", *pair) for pair in zip(labels, left_out, strict=True)]
        which, shape = (round_number, number), (len(names), int(take_count))
        yield from (Trial(data_set, own[0].speaker, which, shape, *result) for result in results)


def _half_of(said: Utterance, random: np.random.Generator) -> Utterance:
    """The first or the last, as a halt would leave it."""
    length_s = (said.end_s - said.start_s) * random.uniform(0.3, 0.55)
    start_s = random.choice([said.start_s, said.end_s - length_s])
    kept = abs(said.times_s - start_s - length_s / 2) <= length_s / 2 + CONTEXT_S / 2
    return Utterance(said.times_s[kept], said.crops[kept], start_s, start_s + length_s)


def _on_another_day(said: Utterance, random: np.random.Generator) -> Utterance:
    frames = on_another_day(list(map(Frame, said.times_s, said.crops)), random)
    times_s = np.array([frame.time_s for frame in frames])
    crops = in_a_room(np.array([frame.image for frame in frames], "f"), times_s, random, 0.15)
    start_s, end_s = np.interp([said.start_s, said.end_s], said.times_s, times_s)
    crops = crops.clip(0, 255).astype(np.uint8)
    return replace(said, times_s=times_s, crops=crops, start_s=start_s, end_s=end_s)
