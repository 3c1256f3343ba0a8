"""Roles, questions, sleep and the alarm."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lipread import LipreadError
from lipread.outputs.actions import Action, Actions
from lipread.recognise.reading import Candidate, Reading
from tests.runtime.conversation.person import Person, unknown

ACTIONS = {
    **{role: Action(role=role) for role in ("yes", "no", "sleep", "wake")},
    "lights": Action(confirm="yes"),
    "help": Action(alarm=True),
}
WORDS = (*ACTIONS, "water", "cold", "pain")
NEAR_WATER = unknown(water=0.4, yes=0.1, cold=0.05, pain=0.01)
WATER = Reading("water", 0.9, 0, 1, (Candidate("water", 0.9), Candidate("cold", 0.05)))
TALK = unknown(water=0.0)


def after(*script, without=None):
    person = Person.alone(Actions(ACTIONS), [word for word in WORDS if word != without])
    for step in script:
        person.wait(step) if isinstance(step, int) else person.say(step)
    return person


@pytest.mark.parametrize(
    ("script", "heard", "learnt"),
    [
        ([NEAR_WATER, "yes"], "water? water", ["water"]),
        ([NEAR_WATER, "no", "yes"], "water? cold? cold", ["cold"]),
        ([NEAR_WATER, "no", "no", "yes"], "water? cold? (cancelled) yes", []),
        ([NEAR_WATER, 11, "yes"], "water? yes", []),
        ([NEAR_WATER, "pain", "yes"], "water? pain yes", []),
        ([NEAR_WATER, TALK, "yes"], "water? (unknown) water", ["water"]),
        ([NEAR_WATER, unknown(yes=0.2)], "water? water", ["water"]),
        ([NEAR_WATER, unknown(no=0.2), unknown(yes=0.01)], "water? cold? (unknown)", []),
        (["lights", unknown(yes=0.4)], "lights? (unknown)", []),
        ([NEAR_WATER, "yes", "no"], "water? water (not water) cold?", []),
        ([TALK, "yes"], "(unknown) yes", []),
        ([unknown(lights=0.4), "yes"], "lights? lights?", []),
        ([unknown(lights=0.4), "yes", "yes"], "lights? lights? lights", ["lights"]),
        (["lights", "no", "yes"], "lights? (cancelled) yes", []),
        (["lights", NEAR_WATER, "yes"], "lights? (unknown) lights", []),
        ([WATER, "no", "yes"], "water (not water) cold? cold", ["cold"]),
        ([WATER, "no", "no"], "water (not water) cold? (cancelled)", []),
        ([WATER, 6, "no", "no"], "water no no", []),
        (["sleep", "water", NEAR_WATER, TALK, "no", "help", "wake", "cold"], "sleep wake cold", []),
        (["help", 6, "no"], "help (cancelled)", []),
    ],
)
def test_what_is_heard_and_learnt(script, heard, learnt):
    person = after(*script, 20)
    assert " ".join(person.told.events) == heard
    assert person.learnt == learnt


def test_without_a_yes_word_nothing_is_asked():
    events = after(NEAR_WATER, WATER, "no", without="yes").told.events
    assert events == ["(unknown)", "water", "(not water)"]


def test_without_a_wake_word_it_stays_awake():
    told = after("sleep", "water", without="wake").told
    assert told.words == ["sleep", "water"]
    assert "stays awake" in told.hints[0]


def test_sleep_is_told_and_a_tap_does_not_get_past_it():
    person = after("sleep")
    with pytest.raises(LipreadError, match="asleep"):
        person.conversation.tap("water")
    person.conversation.wake()
    person.conversation.tap("water")
    assert [state.asleep for state in person.told.states] == [False, True, False]
    assert person.told.words == ["sleep", "water"]


def test_a_tapped_word_still_needs_its_confirmation():
    person = after()
    person.conversation.tap("lights")
    person.conversation.answer("water", True)
    assert person.told.words == []
    person.conversation.answer("lights", True)
    assert person.told.words == ["lights"]


def test_an_alarm_outlasts_words_sleep_and_pause_until_it_is_acknowledged():
    person = after("help", "water", "no", "sleep", 60)
    person.conversation.pause(True)
    assert person.told.states[-1].alarm == "help"
    for _ in range(2):
        person.conversation.acknowledge()
    person.wait()
    assert person.told.states[-1].alarm is None
    assert person.told.events.count("(acknowledged)") == 1


def test_no_straight_after_an_alarm_word_ends_the_alarm():
    assert [state.alarm for state in after("help", "no").told.states] == [None, "help", None]


@pytest.mark.parametrize("talk", [TALK, NEAR_WATER])
def test_continued_talk_gets_fewer_and_fewer_sounds_and_quiet_starts_afresh(talk):
    person = after(*[talk, 2] * 40)
    before = len(person.told.events)
    for _ in range(20):
        person.say(talk)
        person.wait(2)
    assert len(person.told.events) - before <= 2  # In a minute.
    person.wait(15)
    person.told.events.clear()
    person.say(talk, talk)
    assert len(person.told.events) == 2


_STEPS = [
    *WORDS,
    WATER,
    NEAR_WATER,
    TALK,
    unknown(lights=0.4),
    unknown(wake=0.4),
    4,
    11,
    True,
    False,
]


@settings(max_examples=200)
@given(st.lists(st.tuples(st.sampled_from(_STEPS), st.booleans()), min_size=10, max_size=40))
def test_nothing_acts_asleep_paused_or_unconfirmed(steps):
    person = after()
    told, conversation = person.told, person.conversation
    for step, tapped in steps:
        state, before = conversation.to_json(), len(told.events)
        if isinstance(step, bool):
            conversation.pause(step)
        elif isinstance(step, int):
            person.wait(step)
        elif tapped and isinstance(step, str):
            with contextlib.suppress(LipreadError):
                conversation.tap(step)
        else:
            person.say(step)
        new = told.events[before:]
        if state["paused"] or (state["asleep"] and step != "wake"):
            assert new == []
        for word in set(new) & set(WORDS):
            asked = step == "yes" and state["question"] and state["question"]["word"] == word
            assert asked or word == getattr(step, "word", step) != "lights"
    assert len(person.learnt) <= sum(step == "yes" for step, _ in steps)
