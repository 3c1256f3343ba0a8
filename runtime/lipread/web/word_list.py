"""What the page shows of a profile: its words, and each take as a small film."""

from typing import Any

import cv2
import numpy as np

from lipread.common.errors import LipreadError
from lipread.outputs.actions import Actions
from lipread.profiles.habits import Habits
from lipread.profiles.takes import is_confirmed
from lipread.web.words import ServedWords

FILM_FRAMES = 32
"""parts.css steps through as many."""
_CHART_DAYS = 14


def words_json(words: ServedWords, actions: Actions) -> dict[str, Any]:
    """A word's `fixed` keys are set in the actions file, which the page cannot change."""
    profile, check, habits = words.profile, words.learnt.check, Habits(words.profile)
    takes = profile.takes()
    owners, checks = list(takes.values()), {one.word: one for one in check.words}

    def row(word: str) -> dict[str, Any]:
        checked, action, fixed = checks.get(word), actions[word], actions.in_file(word)
        return {
            "word": word,
            "takes": owners.count(word),
            "check": checked
            and {"verdict": checked.verdict, "right": checked.right, "of": checked.takes},
            "odd": len(checked.odd) if checked else 0,
            "say": action.say,
            "recording": action.play is not None,
            "role": action.role,
            "alarm": action.alarm,
            "fixed": [key for key, value in vars(fixed).items() if value is not None],
        }

    return {
        "profile": profile.name,
        "words": [row(word) for word in profile.words],
        "alike": check.alike,
        "ignored": owners.count(None),
        "active": words.recogniser.words,
        "vocabulary": words.vocabulary,
        "built_in_words": words.model.words if words.model else (),
        "confirmed": sum(map(is_confirmed, takes)),
        "keeps_confirmed": habits.keeps_confirmed,
        "days": habits.days(_CHART_DAYS) if habits.is_counting else None,
    }


def takes_json(words: ServedWords, word: str | None) -> list[dict[str, Any]]:
    words.catch_up()
    odd = next((dict(one.odd) for one in words.learnt.check.words if one.word == word), {})
    return [
        {
            "id": take,
            "seconds": round(float(np.ptp(utterance.times_s)), 2),
            "resembles": odd.get(number),
            "confirmed": is_confirmed(take),
        }
        for number, take in enumerate(words.profile.takes_of(word), 1)
        if (utterance := words.profile.utterance(take))
    ]


def film_strip(words: ServedWords, take: str) -> bytes:
    """A JPEG of the take's frames, at even times, side by side."""
    if not (take in words.profile.takes() and (utterance := words.profile.utterance(take))):
        raise LipreadError("there is no such take")
    times_s = utterance.times_s
    frames = np.searchsorted(times_s, np.linspace(times_s[0], times_s[-1], FILM_FRAMES))
    return cv2.imencode(".jpg", np.hstack(list(utterance.crops[frames])))[1].tobytes()
