import numpy as np
import pytest

from lipread.drawn import Speaker
from lipread.face.mouths import MouthOnly
from lipread_train.data.sentences import GridSentence, JavaneseSentence


def _mouths(take):
    return list(map(MouthOnly().find, take.frames(mouth=True)))


@pytest.fixture(scope="package")
def grid():
    takes = [Speaker(seed).say("one", "five", "six", rest_s=0.5) for seed in (1, 2)]
    return [
        GridSentence(
            f"s{n}", _mouths(t), t.spans[0].start_s, t.spans[-1].end_s, list(t.spans), "train"
        )
        for n, t in enumerate(takes)
    ]


@pytest.fixture(scope="package")
def javanese():
    take = Speaker(3).say("a whole sentence of its own")
    ((_, start_s, end_s),) = take.spans
    spoken_s = np.arange(start_s, end_s, 0.02)
    return [
        JavaneseSentence("j1", _mouths(take), start_s, end_s, "one", spoken_s, spoken_s - start_s)
    ]
