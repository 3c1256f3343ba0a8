"""Someone in front of a conversation, with no video and no networks in between."""

import time
from dataclasses import replace

import numpy as np

from lipread.conversation.conversation import Conversation
from lipread.face.mouths import Mouth
from lipread.outputs.actions import Actions
from lipread.pipeline import Dropped, Heard, Moment
from lipread.recognise.reading import Candidate, Reading
from lipread.video.frames import Frame
from tests.runtime.conversation.support import Recorder
from tests.runtime.profiles.takes import noise

CROP = np.full((64, 80), 128, np.uint8)
IMAGE = np.full((48, 64, 3), 128, np.uint8)
STEP_S = 0.2


def reading_of(word):
    return word if isinstance(word, Reading) else Reading(word, 0.9, 0, 1, (Candidate(word, 0.9),))


def unknown(**confidences):
    candidates = tuple(Candidate(*pair) for pair in (confidences or {"water": 0.0}).items())
    return Reading(None, candidates[0].confidence, 0, 1, candidates)


class KeptTakes:
    def __init__(self):
        self.kept, self.looks_like, self._count = {}, None, 0

    @property
    def words(self):
        return [word for word, _ in self.kept.values()]

    def keep(self, word, utterance):
        self._count += 1
        self.kept[str(self._count)] = word, utterance
        return str(self._count)

    def discard(self, take):
        del self.kept[take]

    def resembled(self, word, utterance):
        return self.looks_like


class Person:
    """Time passes only while they wait or speak, unless it is `real_time`."""

    def __init__(self, conversation, *, real_time=False):
        self.conversation, conversation.clock.real_time = conversation, real_time
        self.now_s = time.monotonic() if real_time else 0.0
        self.page = None
        """The page that has the lesson in view, if any."""
        self._drawn_s = {}

    @classmethod
    def alone(cls, actions=None, words=()):
        learnt = []
        person = cls(
            Conversation(actions or Actions(), lambda: words, lambda word, _: learnt.append(word))
        )
        person.told, person.learnt = Recorder(), learnt
        person.conversation.observers.append(person.told)
        return person

    def wait(self, for_s=STEP_S, *results):
        for left in reversed(range(round(for_s / STEP_S))):
            if self.conversation.clock.real_time:
                time.sleep(STEP_S)
            real_time = self.conversation.clock.real_time
            self.now_s = time.monotonic() if real_time else round(self.now_s + STEP_S, 3)
            frame, mouth = Frame(self.now_s, IMAGE), Mouth(self.now_s, CROP)
            moment = Moment(frame, mouth, False, () if left else results)
            self.conversation.tick()
            self.conversation.outputs.on_moment(moment)
            self.conversation.step(moment)
            if self.page and (lesson := self.conversation.lesson):
                self._drawn_s.setdefault(key := (lesson, lesson.turn), self.now_s)
                self.conversation.note_showing(
                    self.page, lesson.turn, self.now_s - self._drawn_s[key]
                )

    def begin(self):
        self.wait(2 * STEP_S)
        self.start_s = self.now_s - STEP_S / 2

    def end(self, word, utterance=None):
        self.wait(2 * STEP_S)
        utterance = utterance or noise(0)
        shift_s = self.start_s - utterance.start_s
        moved = replace(
            utterance,
            times_s=utterance.times_s + shift_s,
            start_s=self.start_s,
            end_s=utterance.end_s + shift_s,
        )
        self.wait(STEP_S, Heard(moved, reading_of(word)))

    def say(self, *words, utterance=None):
        for word in words:
            self.begin()
            self.end(word, utterance)

    def fumble(self, reason):
        self.begin()
        self.wait(2 * STEP_S, Dropped(self.start_s, self.now_s, reason))
