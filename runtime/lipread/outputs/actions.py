"""What each word does: from the actions file, laid over what a carer has set in the profile."""

import dataclasses
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from lipread.common.errors import WrongCallError
from lipread.common.files import user_folder
from lipread.common.words import same_word, word_key
from lipread.outputs.commands import Command
from lipread.profiles.directory import Directory
from lipread.profiles.meanings import Meaning, Meanings, Role
from lipread.profiles.places import ProfileName, is_profile, profile_folder
from lipread.profiles.store import Profile

CONFIRM_WITHIN_S = 10.0

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Action:
    """None is what nobody has set."""

    say: str | None = None
    run: Command | None = None
    confirm: str | None = None
    """The word that must follow before anything is done."""
    play: Path | None = None
    role: Role | None = None
    alarm: bool | None = None


@dataclass(frozen=True)
class Phrases:
    """What the device says of its own."""

    failed: str = "That did not work:"
    mistake: str = "That was a mistake."
    cancelled: str = "Cancelled."
    asleep: str = "Going to sleep."
    awake: str = "Listening."
    acknowledged: str = "Someone has seen your call."
    number: str = "Which number?"


@dataclass(frozen=True)
class Actions:
    by_word: Mapping[str, Action] = field(default_factory=dict)
    """The file's entries."""
    confirm_within_s: float = CONFIRM_WITHIN_S
    phrases: Phrases = field(default_factory=Phrases)
    profile: Path | None = None
    """The folder of the profile whose meanings count too."""

    def over(self, profile: Profile | ProfileName | None) -> "Actions":
        """A view that follows the profile as it changes. The profile need not exist yet."""
        if profile is None:
            return self
        folder = profile.folder if isinstance(profile, Profile) else profile_folder(profile)
        return dataclasses.replace(self, profile=folder)

    def __getitem__(self, word: str) -> Action:
        """The file wins, key by key. Its sentence also wins over the profile's recording."""
        given = self.in_file(word)
        meaning = self._meanings[word] if self._meanings else Meaning()
        return dataclasses.replace(
            given,
            say=meaning.say if given.say is None else given.say,
            play=given.play or (meaning.recording if given.say is None else None),
            role=given.role or meaning.role,
            alarm=(meaning.alarm or None) if given.alarm is None else given.alarm,
        )

    def in_file(self, word: str) -> Action:
        return self._by_key.get(word_key(word), Action())

    def word_with_role(self, role: Role, words: Sequence[str]) -> str | None:
        return next((word for word in words if self[word].role == role), None)

    def speech_cache(self) -> Path | None:
        """Where spoken sentences may be kept: in the profile, so that they go when it goes."""
        if self.profile is None:
            return user_folder("cache") / "speech"
        return Directory(self.profile).speech if is_profile(self.profile) else None

    def check_against(self, vocabulary: Sequence[str]) -> None:
        """Only a misspelt guard is an error: its word would act unconfirmed.

        The rest is a warning, so that forgetting one word does not silence all the others.
        """
        for word, action in self.by_word.items():
            for name in filter(None, (word, action.confirm)):
                if any(same_word(name, known) for known in vocabulary):
                    continue
                problem = f"{name!r} is in the actions file, but is not an active word"
                if name == word and action.confirm:
                    raise WrongCallError(f"{problem}; those are: {', '.join(vocabulary)}")
                _log.warning("%s", problem)

    @cached_property
    def _by_key(self) -> dict[str, Action]:
        return {word_key(word): action for word, action in self.by_word.items()}

    @cached_property
    def _meanings(self) -> Meanings | None:
        return None if self.profile is None else Meanings(Directory(self.profile))
