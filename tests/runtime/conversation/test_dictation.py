"""A word with the role "number", its digits, and where the number goes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lipread.common.numbers import DIGITS, digit_of, sentence
from lipread.conversation.dictation import MOST_DIGITS, WithDigits
from lipread.outputs.actions import Action, Actions
from lipread.recognise.recogniser import TaughtRecogniser
from tests.runtime.conversation.person import Person, unknown

ACTIONS = Actions(
    {
        **{role: Action(role=role) for role in ("yes", "no")},
        "pain": Action(role="number"),
        "dial": Action(role="number", confirm="go"),
        "sieben": Action(say="7"),
        "help": Action(alarm=True),
    }
)
WORDS = (*ACTIONS.by_word, "go")


def after(*script, without=None):
    person = Person.alone(ACTIONS, tuple(word for word in WORDS if word != without))
    told, person.numbers = person.told, []
    on_word = told.on_word
    told.on_word = lambda word, reading: (
        on_word(word, reading),
        person.numbers.append(reading.number),
    )
    for step in script:
        person.wait(step) if isinstance(step, int) else person.say(step)
    return person


@pytest.mark.parametrize(
    ("script", "heard", "numbers"),
    [
        (["pain", "sieben", 4, "yes"], "[] [7] pain 7? pain", ["7"]),
        (["pain", "zero", "٣", 4, "yes"], "[] [0] [03] pain 0 3? pain", ["03"]),
        (["pain", "1", "yes", "yes"], "[] [1] pain 1? pain", ["1"]),
        (["pain", "1", "2", "no", "0", 4, "yes"], "[] [1] [12] [1] [10] pain 10? pain", ["10"]),
        (["pain", "1", 4, "no", "2", 4, "yes"], "[] [1] pain 1? [] [2] pain 2? pain", ["2"]),
        (["pain", "1", 4, "0", "yes"], "[] [1] pain 1? [10] pain 10? (cancelled)", []),
        (["pain", "no", "yes"], "[] (cancelled) yes", [None]),
        (["pain", 11, "7"], "[] (cancelled) 7", [None]),
        (["pain", "1", "help"], "[] [1] (cancelled) help", [None]),
        (["pain", unknown(help=0.4), "2", 4, "yes"], "[] (unknown) [2] pain 2? pain", ["2"]),
        ([unknown(pain=0.4), "yes", "2", 4, "yes"], "pain? [] [2] pain 2? pain", ["2"]),
        (["pain", "2", 4, "yes", "no"], "[] [2] pain 2? pain (not pain)", ["2"]),
        (["dial", "9", 4, "go"], "[] [9] dial 9? dial", ["9"]),
        (["dial", "9", 4, "yes"], "[] [9] dial 9? (cancelled) yes", [None]),
    ],
)
def test_what_is_heard_and_acted_on(script, heard, numbers):
    person = after(*script, 20)
    assert " ".join(person.told.events) == heard
    assert person.numbers == numbers


def test_with_no_yes_word_its_own_word_confirms():
    assert after("pain", "4", 4, "pain", without="yes").numbers == ["4"]


def test_a_pause_ends_it_and_a_stale_tap_does_not_settle_it():
    person = after("pain", "4", 4, "2", 4)
    person.conversation.answer("pain 4", True)
    assert person.numbers == []
    person.conversation.pause(True)
    assert not person.conversation.is_dictating()


def test_digits_past_the_limit_are_refused_aloud():
    person = after("pain", *"1" * (MOST_DIGITS + 1), 4, "yes")
    assert person.numbers == ["1" * MOST_DIGITS] and len(person.told.dropped) == 1


@given(st.lists(st.sampled_from(["pain", "1", "2", "yes", "no", "go", unknown(), 4]), max_size=25))
def test_a_number_acts_only_as_it_was_last_read_back(script):
    person = after(*script)
    events = [event for event in person.told.events if event != "(unknown)"]
    asked = [events[place - 1] for place, event in enumerate(events) if event == "pain"]
    assert asked == [f"{sentence('pain', None, n)}?" for n in filter(None, person.numbers)]


@pytest.mark.parametrize(
    ("say", "number", "spoken"),
    [
        ("My pain is {number}.", "10", "My pain is 10."),
        ("Ring {0} {number}", "0771", "Ring {0} 0 7 7 1"),
        ("Room", "204", "Room 204"),
        ("", "7", ""),
    ],
)
def test_the_sentence(say, number, spoken):
    assert sentence("pain", say, number) == spoken


def test_what_is_a_digit():
    assert list(map(digit_of, ["Seven", "७", "10", "²", ""])) == ["7", "7", None, None, None]


@pytest.mark.parametrize(("own", "added"), [(("one",), DIGITS), (("1", "sieben"), ())])
def test_the_built_in_digits_stand_in_only_while_they_are_wanted(own, added):
    usual, dictating = TaughtRecogniser(None, ("pain", *own)), [False]
    recogniser = WithDigits(lambda: usual, ACTIONS, lambda: dictating[0])
    assert recogniser() is usual
    dictating[0] = True
    assert set(recogniser().words) == {*usual.words, *added}
