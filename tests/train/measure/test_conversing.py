import types

from lipread.pipeline import Heard
from lipread_train.measure.conversing import getting_through
from tests.runtime.conversation.person import reading_of, unknown
from tests.runtime.profiles.takes import noise


def test_a_phrase_gets_through_only_by_its_own_word_and_one_question():
    def takes(*readings):
        return [[Heard(noise(0), reading_of(reading))] for reading in readings]

    said = {
        "yes": takes("yes", "yes", unknown(), "yes", "yes"),
        "water": takes("water", unknown(water=0.3), unknown(water=0.3), unknown(cold=0.3), "cold"),
    }
    reader = types.SimpleNamespace(words=("yes", "water", "cold"))
    outcomes = [outcome for _, outcome in getting_through("", reader, said)][20:]
    unasked, one_yes, two_tries, wrong = (list(map(int, outcomes[at::4])) for at in range(4))
    assert unasked == [1, 0, 0, 0, 0]
    assert one_yes == [1, 1, 0, 0, 0]
    assert two_tries == [1, 1, 1, 0, 0]
    assert wrong == [0, 0, 0, 0, 1]
