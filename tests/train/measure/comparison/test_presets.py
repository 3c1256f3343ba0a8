import keras
import numpy as np
import pytest

from lipread.recognise.words.preprocessing import Preprocessing
from lipread_train.measure.comparison.networks import full_recipe
from lipread_train.training.augment import Augmenter
from lipread_train.training.network import build_network
from lipread_train.training.presets import choose_recipe


@pytest.mark.parametrize(("preset", "millions"), [("paper", 5.2), ("alexnet", 61), ("vgg16", 139)])
def test_full_size_has_the_published_parameters(preset, millions):
    # In this scope, weights get their shapes but no memory.
    with keras.StatelessScope(initialize_variables=False):
        network = build_network(full_recipe(preset), 10, for_export=True)
    assert network.count_params() == pytest.approx(millions * 1e6, rel=0.015)


@pytest.mark.parametrize("preset", ["paper", "alexnet", "vgg16"])
def test_a_small_preset_differs_in_size_alone(preset):
    sizes = {
        "preprocessing": {"width": 32, "height": 32},
        "architecture": {"width": 0.5, "lstm_units": 8, "dense_units": 8},
        "batch_size": 8,
        "epochs": 1,
        "steps_per_epoch": 1,
    }
    assert choose_recipe(preset, None, 99, sizes) == choose_recipe(
        f"{preset}-small", None, 99, sizes
    )


@pytest.mark.parametrize(("preset", "share"), [("paper", 0.5), ("alexnet", 0), ("vgg16", 0)])
def test_only_the_papers_own_network_sees_its_data_doubled(preset, share):
    random, view = np.random.default_rng(0), Preprocessing()
    augment = Augmenter(view, choose_recipe(preset, None, 99, {}).augmentation, random)
    crops = random.uniform(0, 255, (2, 64, 80)).astype(np.float32)
    changed = [not np.array_equal(augment(crops), view.look(crops)) for _ in range(300)]
    assert np.mean(changed) == pytest.approx(share, rel=0.2)
