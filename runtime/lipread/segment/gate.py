"""Find the utterances among mouths: one after another in a stream, or the only one in a clip."""

from collections import deque
from collections.abc import Sequence
from numbers import Real

from lipread.common.errors import WrongCallError
from lipread.face.mouths import Mouth
from lipread.segment.motion import Motion
from lipread.segment.movement import MAX_UTTERANCE_S, Movement
from lipread.segment.splitter import Splitter
from lipread.segment.utterance import CONTEXT_S, Utterance

DEFAULT_PAUSE_S = 0.3
PAUSE_RANGE_S = (0.1, 2.0)

_ONE_WORD_S, _TIGHT_CLIP_S = 0.8, 1.5
_FAINTEST_PER_S = 0.01
"""The least change that speech makes. Compression alone makes more, the longer a clip is."""
_FAINTEST_IN_BOUNDS_PER_S = 0.005
"""Where the caller says that there is a word, a doubtful case is left to the "no word" class."""
_PART_SHARE, _PART_GAP_S = 0.4, 1.5


class Gate:
    """Cuts a stream of mouths into utterances. A pause of up to `pause_s` does not split one.

    Movement that lasts longer than `MAX_UTTERANCE_S` is no command, and gives nothing.
    """

    def __init__(self, pause_s: float = DEFAULT_PAUSE_S) -> None:
        self._splitter = Splitter(_checked_pause(pause_s))
        self._mouths: deque[Mouth] = deque()

    @property
    def speaking(self) -> bool:
        """Whether the lips are in a movement, which may yet turn out not to be speech."""
        return self._splitter.moving

    def push(self, mouth: Mouth) -> Utterance | None:
        """The utterance that this mouth shows to have ended, if any."""
        self._mouths.append(mouth)
        utterance = self._utterance(self._splitter.push(mouth))
        while self._mouths[0].time_s < mouth.time_s - self._splitter.longest_s - CONTEXT_S:
            self._mouths.popleft()
        return utterance

    def flush(self) -> Utterance | None:
        """The utterance in progress when the stream ends. The gate can then take a new stream."""
        utterance = self._utterance(self._splitter.flush())
        self._mouths.clear()
        return utterance

    def interrupt(self) -> Utterance | None:
        """As `flush`, for a stream that breaks off: half a word gives nothing."""
        utterance = self._utterance(self._splitter.interrupt())
        self._mouths.clear()
        return utterance

    def _utterance(self, movement: Movement | None) -> Utterance | None:
        if not movement or movement.is_too_long or not movement.is_speech:
            return None
        return Utterance.from_mouths(self._mouths, *movement.bounds_s)


def trim_rest(mouths: Sequence[Mouth]) -> Utterance | None:
    """The one utterance in a clip, or None if the mouth never moves as in speech.

    It is the largest movement that the gate would pass, with those of like size that are near.
    """
    movements, whole = _split(mouths)
    if spoken := [movement for movement in movements if movement.is_speech]:
        return Utterance.from_mouths(mouths, *_phrase_bounds_s(spoken))
    # A word that was cut out tightly lacks the rest by which speech is told from other movement.
    if not whole or whole.duration_s > _TIGHT_CLIP_S or not _moves(whole, _FAINTEST_PER_S):
        return None
    if whole.duration_s > _ONE_WORD_S and whole.is_rigid:
        return None
    return Utterance.from_mouths(mouths, *whole.bounds_s)


def mouth_moves(mouths: Sequence[Mouth]) -> bool:
    """Whether the lips move at all, however faintly."""
    _, whole = _split(mouths)
    return whole is not None and _moves(whole, _FAINTEST_IN_BOUNDS_PER_S)


def _checked_pause(pause_s: object) -> float:
    least_s, most_s = PAUSE_RANGE_S
    if isinstance(pause_s, Real) and least_s <= float(pause_s) <= most_s:
        return float(pause_s)
    raise WrongCallError(f"pause must be from {least_s:g} to {most_s:g} seconds, not {pause_s!r}")


def _moves(movement: Movement, faintest_per_s: float) -> bool:
    faintest = faintest_per_s * min(movement.duration_s, _TIGHT_CLIP_S)
    level = max(faintest, movement.noise_level)
    return movement.peak > level or movement.reach > level


def _split(mouths: Sequence[Mouth]) -> tuple[list[Movement], Movement | None]:
    """The clip's movements, and all of it as one."""
    splitter = Splitter(DEFAULT_PAUSE_S)
    movements: list[Movement | None] = []
    motions: list[Motion] = []
    for mouth in mouths:
        movements.append(splitter.push(mouth))
        if mouth.crop is not None and splitter.latest:
            motions.append(splitter.latest)
    movements.append(splitter.flush())
    return list(filter(None, movements)), Movement(motions) if motions else None


def _phrase_bounds_s(movements: Sequence[Movement]) -> tuple[float, float]:
    main, *others = sorted(movements, key=lambda movement: -movement.path)
    start_s, end_s = main.bounds_s
    parts = [part.bounds_s for part in others if part.path >= _PART_SHARE * main.path]
    for first_s, last_s in sorted(parts, key=lambda part: abs(part[0] - main.bounds_s[0])):
        near = first_s - end_s <= _PART_GAP_S and start_s - last_s <= _PART_GAP_S
        if near and max(end_s, last_s) - min(start_s, first_s) <= MAX_UTTERANCE_S:
            start_s, end_s = min(start_s, first_s), max(end_s, last_s)
    return start_s, end_s
