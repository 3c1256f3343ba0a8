import pytest

from lipread.drawn import Speaker
from lipread_train.data.prepare import prepare_data

WORDS = ("hello", "stop", "très bien")
OTHER_WORDS = ("five", "water", "good morning", "nine", "maybe")


@pytest.fixture(scope="package")
def mouths(tmp_path_factory):
    """A data set of drawn mouths: three speakers, three words, four takes, and ten negatives."""
    folder = tmp_path_factory.mktemp("mouths")
    for seed in range(3):
        for word in WORDS:
            (place := folder / f"speaker{seed}" / word).mkdir(parents=True)
            for take in range(4):
                Speaker(seed).say(word, take=take).write(place / f"{take}.mp4", mouth=True)
    (folder / "_ignore").mkdir()
    for take, word in enumerate(OTHER_WORDS * 2):
        Speaker(take % 2).say(word, take=take).write(folder / f"_ignore/{take}.mp4", mouth=True)
    return folder


@pytest.fixture(scope="package")
def samples(mouths):
    return prepare_data(mouths, mouth=True).samples
