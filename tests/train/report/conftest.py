import pytest

from lipread.recognise.words.preprocessing import Preprocessing
from lipread_train.data.prepare import prepare_data
from lipread_train.data.splits import split_samples
from lipread_train.training.fitting import fit_bundle
from lipread_train.training.recipe import Architecture, Recipe
from tests.train.data.helpers import draw

WORDS = {"one": "one", "five": "five", "%3Ci%3E六": "six"}
"""Folder names, with what is drawn in them."""


@pytest.fixture(scope="package")
def takes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("takes")
    for seed, speaker in enumerate(("ann", "bo")):
        for name, word in WORDS.items():
            for take in range(16):
                draw(folder / speaker / name / f"{take:02}.mp4", word, take, seed=seed)
    return folder


@pytest.fixture(scope="package")
def split(takes):
    return split_samples(prepare_data(takes, mouth=True).samples, test_files="1?.mp4")


@pytest.fixture(scope="package")
def bundle(split, tmp_path_factory):
    """A tiny network that has learnt the three drawn words."""
    recipe = Recipe(
        Preprocessing(frames=4, width=20, height=16),
        Architecture(depth=2, temporal_blocks=(), lstm_units=16, dense_units=16, dropout=0.0),
        epochs=2,
        steps_per_epoch=120,
        batch_size=16,
        learning_rate=1e-2,
        made_up_share=0.0,
    )
    return fit_bundle(split, recipe, tmp_path_factory.mktemp("bundle") / "tiny")
