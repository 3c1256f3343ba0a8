"""From a reading to the start of its sound: `python -m lipread_train.measure.voice VOICE`."""

import os
import random
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

import click

from lipread.outputs.actions import Action, Actions
from lipread.outputs.failures import Failure
from lipread.outputs.player import play
from lipread.outputs.speech import Speech
from lipread.outputs.voice import Voice
from lipread.recognise.reading import Reading
from lipread_train.measure.null_sink import NullSink, null_sink
from lipread_train.measure.tables import ms, print_table

_SENTENCES = {
    "water": "May I have some water, please?",
    "nurse": "Please call the nurse.",
    "pain": "I am in pain.",
    "thanks": "Thank you.",
    "yes": "Yes.",
}
_ROUNDS = 4


@click.command()
@click.argument("name", metavar="VOICE")
def main(name: str) -> None:
    """Time espeak-ng and a voice of Piper's, through a PipeWire with a null sink."""
    rows = []
    with null_sink() as sink, tempfile.TemporaryDirectory() as cache:
        os.environ.update(sink.environment, XDG_CACHE_HOME=cache)
        for label, voice in (
            ("espeak-ng", Voice()),
            (f"Piper, {Path(name).name}", Voice(name=name)),
        ):
            started_s = time.monotonic()
            voice.prepare(list(_SENTENCES.values()), Actions().speech_cache())
            ahead_s = time.monotonic() - started_s
            delays_s = _delays_s(voice, sink)
            rows.append((label, ms(statistics.median(delays_s)), ms(max(delays_s)), ms(ahead_s)))
    title = f"{_ROUNDS * len(_SENTENCES)} readings; load average {os.getloadavg()[0]:.1f}"
    print_table(("Voice", "Median delay", "Longest", "Rendering ahead"), rows, title)


def _delays_s(voice: Voice, sink: NullSink) -> list[float]:
    actions = Actions({word: Action(say=sentence) for word, sentence in _SENTENCES.items()})
    failures: list[Failure] = []
    delays_s, chance = [], random.Random(0)
    with closing(Speech(voice, actions, failures.append, play)) as speech:
        speech.on_start(live=True)
        for word in list(_SENTENCES) * _ROUNDS:
            time.sleep(chance.uniform(0.2, 0.3))  # Out of step with PipeWire's cycle.
            sink.clear()
            read_s = time.monotonic()
            speech.on_word(word, Reading(word, 1.0, 0.0, 1.0, ()))
            speech.finish()
            if failures or (sounded_s := sink.first_sound_s()) is None:
                raise click.ClickException(f"{word!r} was not heard: {failures}")
            delays_s.append(sounded_s - read_s)
    return delays_s


if __name__ == "__main__":
    main()
