"""Which words `serve` reads: those taught to a profile, or else the model's own."""

from lipread.common.errors import WrongCallError
from lipread.common.words import tidy_word
from lipread.conversation.settings import ListenSettings
from lipread.profiles.following import FollowedProfile
from lipread.profiles.places import named_folder
from lipread.profiles.store import Profile
from lipread.recognise.recogniser import ModelRecogniser, Recogniser, TaughtRecogniser
from lipread.recognise.words.network import WordNetwork
from lipread.segment.utterance import Utterance
from lipread.web import state

DEFAULT_PROFILE = "default"
"""Where the page teaches when no profile is named."""


class ServedWords(FollowedProfile):
    def __init__(self, settings: ListenSettings, network: WordNetwork) -> None:
        named = settings.profile is not None
        self._wanted = settings.words if named else None
        self.model = None if named else ModelRecogniser(network, settings.words, settings.threshold)
        self._threshold = settings.threshold
        folder = named_folder(DEFAULT_PROFILE) if settings.profile is None else settings.profile
        super().__init__(Profile(folder, create=True), self._active)

    @property
    def built_in(self) -> bool:
        return self.recogniser is self.model

    def untaught(self) -> list[str]:
        """The words of --words that the named profile lacks."""
        active = {word.casefold() for word in self.recogniser.words}
        return [word for word in self._wanted or [] if tidy_word(word).casefold() not in active]

    def choose_built_in(self, chosen: bool) -> None:
        if not self.model:
            raise WrongCallError("with --profile, only that profile's words are read")
        state.prefer_built_in(chosen)
        self.catch_up()

    def keep(self, word: str | None, utterance: Utterance) -> str | None:
        if self.model and word is not None:
            state.prefer_built_in(False)
        return super().keep(word, utterance)

    def _active(self, taught: TaughtRecogniser) -> Recogniser:
        if self.model and (not taught.words or state.prefers_built_in()):
            return self.model
        taught = taught.at(self._threshold)
        if self._wanted is None:
            return taught
        # One that is missing is no error, or forgetting a word would stop the next start.
        wanted = {tidy_word(word).casefold() for word in self._wanted}
        return taught.only([word for word in taught.words if word.casefold() in wanted])
