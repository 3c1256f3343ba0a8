import dataclasses

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lipread_train.data.clips import Clip
from lipread_train.data.samples import Sample
from lipread_train.training import phonemes
from lipread_train.training.augment import Augmenter
from lipread_train.training.batches import Batches
from lipread_train.training.made_up import made_up_word
from lipread_train.training.recipe import Augmentation, Recipe, changed
from lipread_train.training.timing import draw_key_frames
from tests.train.training.conftest import WORDS

NOTHING = Augmentation(
    **{field.name: float(field.name == "share") for field in dataclasses.fields(Augmentation)}
)


def test_a_batch_depends_only_on_the_seed_and_its_number(samples):
    def batch(seed, number):
        return Batches(samples, WORDS, WORDS, Recipe(seed=seed))[number].inputs

    assert np.array_equal(batch(0, 5), batch(0, 5))
    assert not np.array_equal(batch(0, 5), batch(0, 6))
    assert not np.array_equal(batch(0, 5), batch(1, 5))


@pytest.mark.parametrize("in_sentence", [False, True])
def test_every_augmentation_at_once_gives_usable_input(samples, in_sentence):
    always = Augmentation(**{field.name: 1.0 for field in dataclasses.fields(Augmentation)})
    recipe = Recipe(
        augmentation=dataclasses.replace(always, zoom=0.2, shift=0.1, gentle_finish=0.0),
        no_word_share=0.5,
    )
    marked = [
        dataclasses.replace(s, clip=dataclasses.replace(s.clip, in_sentence=in_sentence))
        for s in samples
    ]
    batch = Batches(marked, WORDS, WORDS, recipe)[0]
    assert batch.inputs.shape == (recipe.batch_size, *recipe.preprocessing.input_shape)
    assert batch.inputs.dtype == np.float32
    assert np.abs(batch.inputs).max() <= 4.001
    assert np.allclose(batch.words.sum(axis=1), 1)
    assert batch.words[:, -1].any()


def test_without_augmentation_training_sees_what_the_runtime_sees(samples):
    preprocessing = Recipe().preprocessing
    crops = samples[0].utterance().crops[:4].astype(np.float32)
    augmenter = Augmenter(preprocessing, NOTHING, np.random.default_rng(0))
    assert np.allclose(augmenter(crops), preprocessing.look(crops), atol=0.01)


@pytest.mark.parametrize(
    "name",
    [
        "mirror",
        "rotation_degrees",
        "light",
        "noise",
        "salt_and_pepper",
        "warp",
        "blur",
        "articulation",
        "texture",
    ],
)
def test_each_augmentation_changes_the_picture(samples, name):
    preprocessing = Recipe().preprocessing
    crops = samples[0].utterance().crops[:4].astype(np.float32)
    settings = dataclasses.replace(NOTHING, **{name: 10.0})
    augmented = Augmenter(preprocessing, settings, np.random.default_rng(0))(crops)
    assert np.abs(augmented - preprocessing.look(crops)).max() > 0.1


@pytest.mark.parametrize("held_rest", [0.0, 1.0])
def test_a_tightly_cut_take_is_also_seen_with_rest_around_it(samples, held_rest):
    sample, track, random = samples[0], samples[0].track(), np.random.default_rng(0)
    tight = track[(track["time_s"] >= sample.start_s) & (track["time_s"] <= sample.end_s)]
    settings = dataclasses.replace(NOTHING, held_rest=held_rest, loose_bounds=1.0)
    drawn = [
        draw_key_frames(sample, [sample], tight, Recipe().preprocessing, settings, random)
        for _ in range(20)
    ]
    assert any(np.array_equal(each.crops[-1], tight["crop"][-1]) for each in drawn) == held_rest


def test_the_last_steps_change_fewer_clips():
    settings = Augmentation(gentle_finish=0.25)
    assert settings.at(0.7) == settings
    assert settings.at(0.8).share == settings.share / 2


def test_a_withheld_word_is_never_drawn(samples):
    recipe = Recipe(no_word_share=0.0, made_up_share=0.0, withheld_words=("stop",))
    batch = Batches(samples, ("hello", "très bien"), (), recipe)[0]
    assert batch.words.shape[1] == 3
    assert batch.words[:, :2].sum() == recipe.batch_size


def test_looks_follow_the_alignment_and_leave_withheld_words_unknown(tmp_path):
    sentence = [
        Sample(Clip(tmp_path, word), "", tmp_path, start_s, start_s + 0.3)
        for word, start_s in (("bin", 1.0), ("blue", 1.3), ("by", 1.6))
    ]
    looks = phonemes.looks_at(np.array([0.5, 1.05, 1.15, 1.4, 1.65, 2.5]), sentence, ["blue"])
    assert looks[0] == looks[5] == phonemes.REST
    assert looks[1] == looks[4] != looks[2]
    assert looks[3] == phonemes.UNKNOWN


@pytest.mark.parametrize(
    "changes",
    [{"nonsense": 1}, {"epochs": "many"}, {"epochs": 0}, {"preprocessing": {"frames": 7}}],
)
def test_a_bad_setting_is_refused(changes):
    with pytest.raises(ValueError, match=r"nonsense|epochs|frames"):
        changed(Recipe(), changes)


def test_negatives_and_made_up_words_stand_for_no_word(samples):
    def share(made_up_share, negatives):
        recipe = Recipe(no_word_share=0.0, made_up_share=made_up_share, batch_size=200)
        recipe = dataclasses.replace(recipe, augmentation=NOTHING)
        return Batches(samples, WORDS, WORDS, recipe, negatives)[0].words[:, -1].mean()

    assert share(0.0, []) == 0
    assert share(0.4, []) == pytest.approx(0.4, abs=0.1)
    assert share(0.0, samples[:20]) == pytest.approx(0.15, abs=0.07)


@given(st.integers(0, 999), st.sampled_from([2, 4, 12]), st.booleans())
def test_a_made_up_word_has_a_words_shape_and_is_neither_of_its_sources(seed, count, alone):
    random = np.random.default_rng(seed)
    first, second = random.uniform(0, 255, (2, count, 4, 5)).astype(np.float32)
    frames = made_up_word(first, None if alone else second, random)
    assert (frames.shape, frames.dtype) == (first.shape, np.float32)
    assert count == 2 or not (np.allclose(frames, first) or np.allclose(frames, second))
