import numpy as np

from lipread.recognise.taught.decision import LEAST_CONFIDENCE, Decision, Evidence
from lipread_train.matching.deciding import UNTAUGHT_SHARE, fit_decision
from lipread_train.matching.trials import Take, Trial, talk_of, trials_of
from tests.runtime.profiles.takes import WORDS, said


def made_up(data_set, kind, level, count, random):
    for number in range(count):
        score = random.normal(level, 0.07)
        evidence = Evidence(
            np.array([score, 0]), {"always": 1, "details": score}, data_set == "miracl"
        )
        label = None if kind == "untaught" else 0
        yield Trial(data_set, "someone", (0, number // 10), (5, 5), kind, label, evidence)


def test_each_set_gets_the_threshold_that_keeps_its_untaught_words_out(tmp_path):
    random = np.random.default_rng(0)
    levels = {"taught": 0.2, "another day": 0.17, "left out": 0.25, "untaught": 0}
    trials = {
        (data_set, kind): list(made_up(data_set, kind, base + level, 500, random))
        for data_set, base in (("javanese", 0.1), ("miracl", 0.3))
        for kind, level in levels.items()
    }
    fit_decision([trial for group in trials.values() for trial in group], tmp_path)
    decision = Decision.from_folder(tmp_path)

    def reported(*key):
        return np.mean(
            [decision.confidences(t.evidence)[0] >= LEAST_CONFIDENCE for t in trials[key]]
        )

    for data_set in ("javanese", "miracl"):
        assert reported(data_set, "untaught") < UNTAUGHT_SHARE + 0.015
        assert reported(data_set, "taught") > 0.7
    assert decision.later > 1


def test_trials_put_every_kind_of_question(grid, monkeypatch):
    monkeypatch.setattr("lipread_train.matching.trials._ROUNDS", 1)
    monkeypatch.setattr("lipread_train.matching.trials._STRANGERS_TAKES", 4)
    own = [Take("me", word, said(word, take)) for word in WORDS for take in range(3)]
    trials = list(trials_of("miracl", own, talk_of(grid, 4)))
    assert {t.kind for t in trials} == {"taught", "another day", "left out", "untaught", "talk"}
    assert all(t.evidence.ranking.argmax() == t.label for t in trials if t.kind == "taught")
