import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lipread import LipreadError
from lipread.conversation.lesson import TOO_EARLY, Lesson
from lipread.conversation.prompts import plan_prompts
from lipread.outputs.actions import Action, Actions
from lipread.outputs.failures import Failure
from tests.runtime.conversation.person import STEP_S, KeptTakes, Person, unknown

GUARDED = Actions({"lights": Action(confirm="yes")}, confirm_within_s=5)


def in_lesson(*words, live=True):
    person, takes = Person.alone(GUARDED), KeptTakes()
    person.conversation.teach(Lesson(plan_prompts(words, 1, live=False), takes, live=live), "phone")
    person.page = "phone"
    return person, takes


def steer(person, change=lambda _: None, page="phone"):
    person.conversation.steer(change, person.conversation.lesson.turn, page)


@pytest.mark.parametrize(
    ("script", "acted_on"),
    [
        (["lights"], []),
        (["lights", "yes"], ["lights"]),
        (["lights", unknown(), "yes"], ["lights"]),
        (["lights", "yes", "yes"], ["lights", "yes"]),
        (["lights", "water", "yes"], ["water", "yes"]),
        (["lights", "lights"], []),
        (["lights", 6, "yes"], ["yes"]),
    ],
)
def test_confirming(script, acted_on):
    person = Person.alone(GUARDED)
    for step in script:
        person.wait(step) if isinstance(step, int) else person.say(step)
    assert person.told.words == acted_on
    assert person.told.questions[0] == ("lights", "yes")


def test_a_pause_ends_a_question_and_a_phrase_that_it_touches():
    person = Person.alone(GUARDED)
    person.say("lights")
    person.conversation.pause(True)
    person.say("water")
    person.begin()
    person.conversation.pause(False)
    person.end("water")
    person.say("yes")
    assert person.told.words == ["yes"]
    assert [state.paused for state in person.told.states] == [False, True, False]


def test_a_lesson_cannot_go_on_in_a_pause():
    person, takes = in_lesson("a", "b")
    person.conversation.pause(True)
    with pytest.raises(LipreadError, match="Resume"):
        steer(person)
    person.say("water")
    assert (takes.words, person.told.readings) == ([], [])


def test_a_phrase_after_the_page_has_gone_is_read_and_not_saved():
    person, takes = in_lesson("a", "b")
    person.say("x")
    person.wait()
    person.page = "a tablet in another room"
    person.say("water")
    assert (takes.words, person.told.words) == (["a"], ["water"])
    assert person.conversation.to_json()["lesson"]["page"] is None


def test_a_page_that_reports_late_costs_no_take():
    person, takes = in_lesson("a")
    person.wait()
    person.page = None
    person.begin()
    person.wait(3)
    person.page = "phone"
    person.end("x")
    assert takes.words == ["a"]


def test_what_began_before_continue_is_no_take():
    person, takes = in_lesson("a")
    person.conversation.note_showing("phone", None)
    person.begin()
    steer(person)
    person.end("x")
    assert (takes.words, person.conversation.lesson.last.problem) == ([], TOO_EARLY)
    person.say("x")
    assert takes.words == ["a"]


def test_a_take_is_not_read_because_the_lesson_stops_under_it():
    person, takes = in_lesson("a")
    person.begin()
    person.conversation.stop_lesson()
    person.end("water")
    assert (takes.words, person.told.words) == ([], [])


def test_the_same_request_twice_is_one():
    person, _ = in_lesson("a", "b", "c")
    for _ in range(2):
        person.conversation.steer(Lesson.skip, 0, "phone")
    assert person.conversation.lesson.prompt == "b"


def test_a_lesson_is_not_replaced_unasked():
    person, takes = in_lesson("a")
    with pytest.raises(LipreadError, match="not finished"):
        person.conversation.teach(Lesson(plan_prompts(["b"], 1, live=True), takes), "phone")


def test_a_recording_that_ends_too_soon_leaves_no_take():
    person, takes = in_lesson("a", "b", live=False)
    person.say("x")
    person.conversation.end_of_video()
    assert not takes.kept
    assert "video ended" in person.conversation.lesson.error


def test_dropped_movements_and_failures_are_told():
    person, failure = Person.alone(), Failure("water", "lamp.sh", "failed")
    person.conversation.fail(failure)
    person.fumble("that was too long")
    assert (person.told.dropped, person.told.failures) == (["that was too long"], [failure])


_EVENTS = ["begin", "end", "look", "glance", "look begin look end"] * 3 + [
    *("teach", "teach", "continue", "skip", "redo", "undo", "stop"),
    *("pause", "resume", "resume", "hide", "close", "open", "open", "linger"),
    *("look close begin end", "pause begin resume end", "stop teach look"),
]


@settings(max_examples=400)
@given(st.lists(st.tuples(st.sampled_from(_EVENTS), st.booleans()), min_size=15, max_size=50))
def test_takes_fit_the_screen_and_nothing_acts_in_a_pause(events):
    """Two pages draw the prompt when they get to it. The person sees the one that leads."""
    person, takes = Person.alone(GUARDED), KeptTakes()
    conversation, told = person.conversation, person.told
    screens, is_open, leader = {}, {"a": True, "b": True}, "a"
    seen, touched_by_pause, speaking = None, False, False

    steps = [(event, flag) for phrase, flag in events for event in phrase.split()]

    def draw(page):
        if is_open[page] and (lesson := conversation.lesson):
            if screens.get(page, [None])[0] != lesson.turn:
                screens[page] = lesson.turn, lesson.prompt, person.now_s
            conversation.note_showing(page, lesson.turn, person.now_s - screens[page][2])

    for number, (event, flag) in enumerate([("teach", True), *steps]):
        page, before, heard = "ab"[flag], set(takes.kept), len(told.events)
        with contextlib.suppress(LipreadError):
            if event == "begin" and not speaking:
                seen = screens.get(leader, (None, None))[1]
                speaking, touched_by_pause, person.start_s = True, False, person.now_s + 0.01
            elif event == "end" and speaking:
                speaking = False
                person.end("lights" if flag else "yes")
                assert [takes.kept[take][0] for take in takes.kept.keys() - before] in ([], [seen])
                assert not (touched_by_pause and told.events[heard:])
            elif event in ("look", "glance"):
                draw(leader if event == "look" else page)
            elif event == "teach":
                prompts = plan_prompts([f"{number}{name}" for name in "xyz"], 1, live=False)
                conversation.teach(Lesson(prompts, takes), page, replace=True)
                leader = page
            elif event in ("continue", "skip", "redo", "undo") and page in screens:
                current = screens[page][0] == conversation.lesson.turn
                try:
                    conversation.steer(getattr(Lesson, event, bool), screens[page][0], page)
                finally:
                    leader = page if current and not conversation.paused else leader
            elif event == "stop":
                conversation.stop_lesson()
            elif event in ("pause", "resume"):
                conversation.pause(event == "pause")
            elif event in ("hide", "close", "open"):
                is_open[page] = event == "open"
                screens.pop(page, None)
                if event == "hide":
                    conversation.note_showing(page, None)
        was_paused, heard = conversation.paused, len(told.events)
        touched_by_pause |= was_paused
        person.wait(11 if event == "linger" else STEP_S)
        assert not (was_paused and told.events[heard:])
