import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lipread import LipreadError, Reading
from lipread.conversation import framing
from lipread.conversation.lesson import Lesson
from lipread.conversation.prompts import MANNERS, plan_prompts
from lipread.face.mouths import Mouth
from lipread.face.mtcnn import Face
from lipread.face.window import Window
from lipread.pipeline import Dropped, Heard, Moment
from lipread.segment import gate
from lipread.video.frames import Frame
from tests.runtime.conversation.person import KeptTakes
from tests.runtime.profiles.takes import noise

CROP = np.zeros((64, 80), np.uint8)


class Pupil:
    """Feeds a lesson the moments that a watcher would."""

    def __init__(self, words, takes=1, ignore=0, shuffle=True):
        self.takes, self.now_s = KeptTakes(), 0.0
        self.lesson = Lesson(plan_prompts(words, takes, ignore, live=shuffle), self.takes)

    @property
    def kept(self):
        return self.takes.words

    def step(self, speaking=False, face_px=100, since_s=None, for_s=0.1):
        self.now_s += for_s
        face = Face(Window(0j, complex(face_px)), (0j,) * 5, 1.0)
        mouth = Mouth(self.now_s, CROP, face.window, face) if face_px else Mouth(self.now_s)
        said = replace(noise(0), start_s=since_s, end_s=self.now_s)
        results = () if since_s is None else (Heard(said, Reading()),)
        return self.lesson.step(Moment(Frame(self.now_s, CROP), mouth, speaking, results))

    def drop(self, reason, for_s):
        self.step()
        dropped = Dropped(self.now_s, self.now_s + for_s, reason, reason != gate.NOT_SPEECH)
        self.now_s += for_s
        mouth = Mouth(self.now_s, CROP)
        return self.lesson.step(Moment(Frame(self.now_s, CROP), mouth, False, (dropped,)))

    def say(self, face_px=100):
        self.step()
        start_s = self.now_s
        self.step(speaking=True, face_px=face_px)
        return self.step(since_s=start_s)


@given(st.integers(2, 6), st.integers(1, 6))
def test_each_round_asks_for_each_word_and_never_twice_running(count, takes):
    words = list("abcdef"[:count])
    pupil = Pupil(words, takes, ignore=2)
    while not pupil.lesson.finished:
        pupil.say()
    *asked, ignore, ignore_too = pupil.kept
    assert ignore is ignore_too is None
    assert [sorted(asked[at : at + count]) for at in range(0, len(asked), count)] == [words] * takes
    assert all(one != other for one, other in itertools.pairwise(asked))


def test_prompts_are_shuffled():
    assert len({Pupil(list("abcdef")).lesson.prompt for _ in range(40)}) > 1


@pytest.mark.parametrize(("face_px", "cause"), [(0, gate.FACE_LOST), (40, framing.TOO_SMALL)])
def test_a_bad_take_is_asked_for_again_with_its_cause(face_px, cause):
    pupil = Pupil(["a", "b"], shuffle=False)
    assert pupil.say(face_px).problem == cause
    assert pupil.lesson.to_json().items() >= {"prompt": "a", "done": 0, "retake": cause}.items()
    assert pupil.say().problem is None
    assert pupil.kept == ["a"]


@pytest.mark.parametrize(
    ("for_s", "reason", "is_told"),
    [
        (0.2, gate.FACE_LOST, True),
        (9, gate.TOO_LONG, True),
        (1, gate.NOT_SPEECH, True),
        (0.2, gate.NOT_SPEECH, False),
    ],
)
def test_a_movement_that_the_gate_drops_is_explained(for_s, reason, is_told):
    pupil = Pupil(["a"])
    attempt = pupil.drop(reason, for_s)
    assert (attempt and attempt.problem) == (reason if is_told else None)
    assert not pupil.kept


def test_a_yawn_that_the_gate_ignores_anyway_is_not_asked_for_again():
    pupil = Pupil([], ignore=2)
    assert pupil.drop(gate.NOT_SPEECH, 2).problem is None
    assert not pupil.step() and not pupil.step(for_s=5)
    assert pupil.step(for_s=5).problem is None
    assert pupil.lesson.finished and not pupil.kept


def test_what_began_before_the_prompt_is_no_take():
    pupil = Pupil(["a"])
    assert "before the prompt" in pupil.step(since_s=-1.0).problem
    assert not pupil.kept


def test_redo_and_skip_can_each_be_undone():
    pupil = Pupil(["a", "b"], shuffle=False)
    lesson = pupil.lesson
    pupil.say()
    lesson.redo()
    assert (pupil.kept, lesson.prompt, lesson.done) == ([], "a", 0)
    lesson.undo()
    assert (pupil.kept, lesson.prompt) == (["a"], "b")
    lesson.skip()
    assert lesson.finished
    lesson.undo()
    pupil.say()
    lesson.redo()
    assert (pupil.kept, lesson.prompt) == (["a"], "b")


def test_a_take_like_another_word_is_kept_only_when_repeated_or_vouched_for():
    pupil = Pupil(["a", "b"], shuffle=False)
    pupil.takes.looks_like = "c"
    assert (pupil.say().resembles, pupil.kept) == ("c", [])
    assert (pupil.say().resembles, pupil.kept) == (None, ["a"])
    assert pupil.say().resembles == "c"
    pupil.lesson.keep_anyway()
    assert pupil.kept == ["a", "b"]


def test_each_word_is_asked_for_in_each_manner():
    prompts = plan_prompts(["a", "b", "A"], len(MANNERS), live=True)
    assert {(one.word, one.manner) for one in prompts} == set(itertools.product("ab", MANNERS))


@pytest.mark.parametrize(("words", "takes"), [([], 1), ("yes", 1), ([""], 1), (["a"], 0)])
def test_a_wrong_call_is_refused(words, takes):
    with pytest.raises(LipreadError):
        Pupil(words, takes)
