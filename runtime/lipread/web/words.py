"""Which words `serve` reads: those taught to a profile, the model's own, or both."""

from lipread.common.errors import WrongCallError
from lipread.common.words import word_key
from lipread.conversation.settings import ListenSettings
from lipread.profiles.following import FollowedProfile
from lipread.profiles.places import named_folder
from lipread.profiles.store import Profile
from lipread.recognise.corrected import CorrectedRecogniser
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
        self.vocabulary: state.Vocabulary = "own"
        folder = named_folder(DEFAULT_PROFILE) if settings.profile is None else settings.profile
        super().__init__(Profile(folder, create=True), self._active)

    def untaught(self) -> list[str]:
        """The words of --words that the named profile lacks."""
        active = set(map(word_key, self.recogniser.words))
        return [word for word in self._wanted or [] if word_key(word) not in active]

    def choose(self, vocabulary: state.Vocabulary) -> None:
        if not self.model:
            raise WrongCallError("with --profile, only that profile's words are read")
        state.choose_vocabulary(vocabulary)
        self.catch_up()

    def keep(self, word: str | None, utterance: Utterance) -> str | None:
        """A lesson's words replace the model's, unless it only adds to their corrections."""
        take = super().keep(word, utterance)
        is_correction = self.vocabulary == "both" and word in self.recogniser.words
        if self.model and word is not None and not is_correction:
            state.choose_vocabulary("own")
        return take

    def keep_correction(self, word: str | None, utterance: Utterance) -> str | None:
        """Putting one of the model's words right must not silence the others."""
        if self.vocabulary == "built-in":
            state.choose_vocabulary("both")
        return super().keep(word, utterance)

    def _active(self, taught: TaughtRecogniser) -> Recogniser:
        taught = taught.at(self._threshold)
        if self.model:
            self.vocabulary = state.chosen_vocabulary() if taught.words else "built-in"
            if self.vocabulary == "both":
                return CorrectedRecogniser(self.model, taught)
            return self.model if self.vocabulary == "built-in" else taught
        if self._wanted is None:
            return taught
        # One that is missing is no error, or forgetting a word would stop the next start.
        wanted = set(map(word_key, self._wanted))
        return taught.only([word for word in taught.words if word_key(word) in wanted])
