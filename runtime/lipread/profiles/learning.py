"""Learn from a profile's takes, and cache the result beside them."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from lipread.common.errors import LipreadError
from lipread.common.files import private_file
from lipread.common.models import matching_folder
from lipread.profiles.check import Check
from lipread.profiles.store import Profile
from lipread.recognise.recogniser import NO_WORDS, TaughtRecogniser
from lipread.recognise.taught.decision import Decision
from lipread.recognise.taught.description import Description, describe, steps_for
from lipread.recognise.taught.encoder import Encoder
from lipread.recognise.taught.matcher import Matcher, version_of
from lipread.recognise.taught.owner import Owner
from lipread.recognise.taught.registration import Reference
from lipread.segment.utterance import Utterance

_REFERENCE_TAKES, _OWNER_TAKES = 10, 16


@dataclass(frozen=True)
class LearntProfile:
    take_files: list[str]
    recogniser: TaughtRecogniser
    check: Check

    @classmethod
    def from_cache(cls, profile: Profile) -> "LearntProfile | None":
        # Whatever is wrong with a cache, the cure is to learn again.
        with suppress(Exception), np.load(profile.cache_file) as arrays:
            about = json.loads(arrays["about"].tobytes())
            models = matching_folder()
            if (about["version"], about["take_files"]) == (
                version_of(models),
                profile.take_files(),
            ):
                check = Check.from_json(about["check"])
                matcher = Matcher.from_arrays(models, arrays)
                owner = Owner(matcher.reference, arrays["looks"])
                recogniser = TaughtRecogniser(matcher, tuple(about["words"]), owner=owner)
                return cls(about["take_files"], recogniser, check)
        return None

    def cache(self, profile: Profile) -> None:
        matcher, owner = self.recogniser.matcher, self.recogniser.owner
        if not (matcher and owner):
            return
        about = {
            "version": version_of(matcher.models),
            "take_files": self.take_files,
            "words": self.recogniser.labels,
            "check": self.check.to_json(),
        }
        arrays = matcher.to_arrays() | {"about": np.frombuffer(json.dumps(about).encode(), "B")}
        arrays["looks"] = owner.looks
        # A profile on a full or read-only disk can still be read.
        with suppress(LipreadError), profile.writing():
            # Nothing of a take that was forgotten meanwhile may be written back.
            if profile.take_files() == self.take_files:
                with private_file(profile.cache_file) as file:
                    np.savez(file, **arrays)  # type: ignore[arg-type]


class Learner:
    """Remembers each take's description, so that one more take costs little."""

    def __init__(self, profile: Profile) -> None:
        self._profile, self._models = profile, matching_folder()
        self._basis: tuple[list[str], int] | None = None
        self._durations_s: dict[str, float] = {}
        self._descriptions: dict[str, Description] = {}
        self._learnt: LearntProfile | None = None

    def current(self) -> LearntProfile:
        """For the takes as they are now: as last time, from the cache, or learnt and cached."""
        if not self._learnt or self._learnt.take_files != self._profile.take_files():
            if not (learnt := LearntProfile.from_cache(self._profile)):
                learnt = self.learn()
                learnt.cache(self._profile)
            self._learnt = learnt
        return self._learnt

    def learn(self) -> LearntProfile:
        take_files = self._profile.take_files()
        takes = self._profile.takes()
        self._describe(takes)
        if not self._descriptions:
            return LearntProfile(take_files, NO_WORDS, Check.from_confidences([], [], [], []))
        words, labels = _label([takes[take] for take in self._descriptions])
        described = Description.stack(self._descriptions.values())
        matcher, held_out = Matcher.learn(
            self._models, self._reference, described, np.array(labels)
        )
        decision = Decision.from_folder(self._models)
        check = Check.from_confidences(
            words,
            labels,
            [decision.confidences(evidence) for evidence in held_out],
            [decision.confidences(evidence, decision.later) for evidence in held_out],
        )
        recogniser = TaughtRecogniser(matcher, tuple(words), owner=self._owner(takes))
        return LearntProfile(take_files, recogniser, check)

    def _owner(self, takes: dict[str, str | None]) -> Owner:
        """From takes of all ages, and the newest, since a beard or a tube may have come."""
        spoken = [take for take in self._descriptions if takes[take] is not None]
        chosen = {*spoken[:: len(spoken) // _OWNER_TAKES + 1], *spoken[-_OWNER_TAKES // 2 :]}
        return Owner.from_takes(self._reference, (said for _, said in self._load(sorted(chosen))))

    def _describe(self, takes: dict[str, str | None]) -> None:
        for take, said in self._load(takes.keys() - self._durations_s.keys()):
            self._durations_s[take] = said.end_s - said.start_s
        sound = [take for take in takes if take in self._durations_s]
        spoken = [take for take in sound if takes[take] is not None] or sound
        first = dict(self._load(spoken[:_REFERENCE_TAKES]))
        if not first:
            self._descriptions = {}
            return
        steps = steps_for(max(self._durations_s[take] for take in spoken))
        if self._basis != (list(first), steps):
            self._basis, self._descriptions = (list(first), steps), {}
            self._reference = Reference.from_utterances(list(first.values()))
        known = self._descriptions
        for take, said in self._load(set(sound) - known.keys()):
            known[take] = describe(said, self._reference, Encoder.from_folder(self._models), steps)
        self._descriptions = {take: known[take] for take in sound if take in known}

    def _load(self, takes: Iterable[str]) -> Iterator[tuple[str, Utterance]]:
        """One at a time: the crops of a large profile would not fit in a small Pi."""
        return ((take, said) for take in takes if (said := self._profile.utterance(take)))


def _label(take_words: list[str | None]) -> tuple[list[str | None], list[int]]:
    """A yawn and a smile have nothing in common, so things to ignore are not pooled."""
    words: list[str | None] = []
    labels = []
    for word in take_words:
        if word is None or word not in words:
            words.append(word)
        labels.append(len(words) - 1 if word is None else words.index(word))
    return words, labels
