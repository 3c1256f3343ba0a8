"""What listening makes of a GRID sentence: how soon it answers, and what it hears in the pauses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lipread import LipReader
from lipread.face.mouths import Mouth
from lipread.pipeline import Heard
from lipread.recognise.reading import Reading
from lipread.video.files import read_frames
from lipread_train.data.grid import read_alignment

CLEAR_OF_SPEECH_S = 0.28
_SHORTEST_PAUSE_S = 0.2
_HELD_FRAMES = 40


@dataclass(frozen=True)
class Pause:
    duration_s: float
    readings: list[Reading]


@dataclass(frozen=True)
class Sentence:
    delay_s: float | None
    """From the aligned end of the last word to the last event. None if there was no event."""
    pauses: list[Pause]
    """Before and after the sentence, each heard as a stream of its own."""


def listen_to_sentence(reader: LipReader, video: Path) -> Sentence:
    words = read_alignment(video.with_suffix(".align"))
    start_s, end_s = words[0][1], words[-1][2]
    finder = reader.mouth_finder(mouth=False)
    mouths = [finder.find(frame) for frame in read_frames(video)]

    # The recording may stop before the gate has waited, so its last frame is held.
    last, step_s = mouths[-1], mouths[1].time_s
    held = [replace(last, time_s=last.time_s + step_s * n) for n in range(1, _HELD_FRAMES)]
    events_s = [
        time_s
        for heard, time_s in _events(reader, mouths + held)
        if heard.utterance.start_s < end_s and heard.utterance.end_s > start_s
    ]
    stretches = (
        [mouth for mouth in mouths if mouth.time_s <= start_s - CLEAR_OF_SPEECH_S],
        [mouth for mouth in mouths if mouth.time_s >= end_s + CLEAR_OF_SPEECH_S],
    )
    pauses = [
        Pause(len(stretch) * step_s, [heard.reading for heard, _ in _events(reader, stretch)])
        for stretch in stretches
        if len(stretch) * step_s >= _SHORTEST_PAUSE_S
    ]
    return Sentence(events_s[-1] - end_s if events_s else None, pauses)


def _events(reader: LipReader, mouths: Sequence[Mouth]) -> Iterator[tuple[Heard, float]]:
    for time_s, result in reader.pipeline(mouth=True).watch_mouths(mouths):
        if isinstance(result, Heard):
            yield result, time_s
