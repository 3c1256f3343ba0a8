"""What the user asked `listen` or `serve` to do."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from lipread.conversation.conversation import Conversation
from lipread.conversation.dictation import WithDigits
from lipread.outputs.actions import Actions
from lipread.outputs.broker import Broker
from lipread.outputs.commands import Command
from lipread.outputs.voice import Voice
from lipread.pipeline import Pipeline
from lipread.reader import LipReader
from lipread.recognise.recogniser import Recogniser, check_chains
from lipread.segment.gate import DEFAULT_PAUSE_S, Gate
from lipread.video.sources import SourceName


@dataclass(frozen=True)
class ListenSettings:
    source: SourceName = field(default=None, repr=False)
    model: Path | None = None
    profile: str | None = None
    words: list[str] | None = None
    threshold: float | None = None
    mouth: bool = False
    region: list[float] | None = None
    fps: float | None = None
    pause: float = DEFAULT_PAUSE_S
    chain: bool = False
    wait: bool = False
    """Whether a camera that is not there at the start is waited for, or an error."""
    as_json: bool = False
    speak: bool = False
    language: str = "en"
    voice: str | None = None
    rate: int = 100
    volume: int = 100
    """Like the rate, in percent."""
    run: Command | None = None
    mqtt: Broker | None = None
    actions: Actions = field(default_factory=Actions)

    @property
    def speaks(self) -> bool:
        sounds = (own.say or own.play or own.alarm for own in self.actions.by_word.values())
        return self.speak or self.voice is not None or any(sounds)

    @cached_property
    def shared_voice(self) -> Voice:
        """One for the speaker and the pages, so that each sentence is rendered once."""
        return Voice(self.language, self.voice, self.rate / 100)

    def open_reader(self) -> LipReader:
        return LipReader(
            self.model, self.profile, self.words, threshold=self.threshold, region=self.region
        )

    def pipeline(
        self, faces: LipReader, usual: Callable[[], Recogniser], conversation: Conversation
    ) -> Pipeline:
        """A number's digits may always come in a row."""
        if self.chain:
            check_chains(usual())
        return Pipeline(
            lambda: faces.mouth_finder(self.mouth, usual),
            Gate(self.pause),
            WithDigits(usual, conversation.actions, conversation.is_dictating),
            lambda: self.chain or conversation.is_dictating(),
        )
