"""Stand-ins and waits that the tests of sources, outputs and the loop share."""

import json
import shutil
import socket
import sys
import time

import numpy as np
import pytest

from lipread.face.mouths import Mouth
from lipread.outputs.observer import Observer
from lipread.pipeline import Heard, Moment
from lipread.recognise.reading import Candidate, Reading
from lipread.segment.utterance import Utterance

IMAGE = np.zeros((8, 8, 3), np.uint8)


def eventually(condition, timeout_s=20.0):
    deadline_s = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < deadline_s, "timed out"
        time.sleep(0.01)
    return result


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def program(name):
    if not (path := shutil.which(name) or shutil.which(name, path="/usr/sbin")):
        pytest.skip(f"{name} is not installed")
    return path


class FakeProgram:
    """An executable that notes its arguments, input and variables, then runs `then`."""

    def __init__(self, folder, name, then=""):
        self.path, self._log = folder / name, folder / f"{name}.calls"
        self._log.touch()
        self.path.write_text(
            f"#!{sys.executable} -S\n"
            "import json, os, sys, time\n"
            "text = sys.stdin.buffer.read().decode(errors='replace')\n"
            "call = dict(arguments=sys.argv[1:], input=text, env={**os.environ}, pid=os.getpid())\n"
            f"with open({str(self._log)!r}, 'a') as log: print(json.dumps(call), file=log)\n"
            f"{then}\n"
        )
        self.path.chmod(0o755)

    @property
    def calls(self):
        return [json.loads(line) for line in self._log.read_text().split("\n")[:-1]]


def heard(word, start_s=1.0):
    """A reading of `word`, or with None an unknown one, and its utterance."""
    utterance = Utterance(np.array([start_s]), IMAGE[np.newaxis, ..., 0], start_s, start_s + 0.5)
    candidates = (Candidate(word or "nearest", 0.9),)
    return Reading(word, 0.9, utterance.start_s, utterance.end_s, candidates), utterance


class ScriptedReader:
    """Hears one word of its script at each frame, whatever the frame shows."""

    def __init__(self, *script, words=("yes", "lights", "water")):
        self.words, self._script = words, list(script)
        self.interruptions = 0

    def step(self, frame):
        results = [Heard(*heard(word, frame.time_s)[::-1]) for word in self._script[:1]]
        del self._script[:1]
        return Moment(frame, Mouth(frame.time_s, frame.image), False, tuple(results))

    def expect(self, prompt):
        pass

    def interrupt(self):
        self.interruptions += 1
        return ()

    def finish(self):
        return None


class Recorder(Observer):
    def __init__(self):
        self.moments, self.cameras, self.readings, self.words = [], [], [], []
        self.vocabularies, self.hints, self.questions = [], [], []
        self.states, self.dropped, self.failures = [], [], []
        self.events = []
        """All that a user would hear, in order."""

    def on_words(self, words):
        self.vocabularies.append(words)

    def on_camera(self, state):
        self.cameras.append(state)

    def on_moment(self, moment):
        self.moments.append(moment)

    def on_reading(self, heard, outcome):
        self.readings.append(heard.reading.word)

    def on_digits(self, number):
        self.events.append(f"[{number}]")

    def on_question(self, word, confirming_word):
        self.questions.append((word, confirming_word))
        self.events.append(f"{word}?")

    def on_word(self, word, reading):
        self.words.append(word)
        self.events.append(word)

    def on_unknown(self):
        self.events.append("(unknown)")

    def on_dropped(self, reason):
        self.dropped.append(reason)
        self.events.append("(dropped)")

    def on_cancelled(self):
        self.events.append("(cancelled)")

    def on_mistake(self, word):
        self.events.append(f"(not {word})")

    def on_acknowledged(self):
        self.events.append("(acknowledged)")

    def on_state(self, state):
        self.states.append(state)

    def on_failure(self, failure):
        self.failures.append(failure)

    def on_hint(self, text):
        self.hints.append(text)
