import dataclasses

import numpy as np
import pytest

from lipread.common.models import matching_folder
from lipread.recognise.taught.encoder import CHUNK_FRAMES, Encoder
from lipread_train.data.sentences import speaker_chances
from lipread_train.data.sound import HOP_S, Sound, places_in_sentence
from lipread_train.matching import training
from lipread_train.matching.batches import FRAMES, PAIRS, Batches
from lipread_train.matching.network import build_encoder
from lipread_train.matching.sounds import Sounds


def test_a_sound_has_one_name_whoever_says_it(grid, javanese):
    sounds = Sounds([*grid, *javanese])
    names = [
        sounds.at(sentence, np.array([0, *((a + 2 * b) / 3 for _, a, b in sentence.words)]))[0]
        for sentence in grid
    ]
    assert names[0] == pytest.approx(names[1], abs=1e-4)
    assert len(set(names[0].argmax(axis=1))) == 4
    (sentence,) = javanese
    assert np.all(np.diff(sounds.at(sentence, sentence.spoken_s)[0].argmax(axis=1)) >= 0)


def test_takes_are_lined_up_by_their_sound():
    sounds = np.random.default_rng(0).normal(size=(12, 26))
    lengths = np.array([[4] * 12, [2, 6] * 6, [6, 3] * 6])
    takes = [Sound(sounds.repeat(each, axis=0), np.arange(each.sum())) for each in lengths]
    middles = [
        places[each.cumsum() - each // 2 - 1] / HOP_S
        for places, each in zip(places_in_sentence(takes), lengths, strict=True)
    ]
    assert np.ptp(middles, axis=0).max() <= 4


def test_the_sound_track_gives_the_bounds(data):
    start_s, end_s = Sound.from_video(data / "javanese/j04/sentence2/2-sad.mp4").bounds_s
    assert 0.1 < start_s < 0.5 and 4.3 < end_s < 4.9


def test_a_batch_depends_on_its_number_alone(grid):
    batches = Batches(grid, speaker_chances(grid), Sounds(grid), 0)
    inputs, targets = batches[3]
    assert inputs.shape[:2] == (2 * PAIRS, FRAMES) and np.isfinite(inputs).all()
    assert np.array_equal(batches[3][0], inputs) and not np.array_equal(batches[4][0], inputs)
    for shares in targets.values():
        assert set(shares.sum(axis=-1).round(3).ravel()) == {0, 1}


def test_training_ends_in_an_int8_encoder(grid, javanese, tmp_path, monkeypatch):
    brief = dataclasses.replace(training._ON_GRID, epochs=1, steps_per_epoch=2)
    monkeypatch.setattr(training, "_ON_GRID", brief)
    monkeypatch.setattr(training, "_CALIBRATION_BATCHES", 1)
    training.train_on_grid(grid, Sounds([*grid, *javanese]), tmp_path)
    assert agreement(tmp_path, grid) > 0.9


def test_the_shipped_int8_encoder_agrees_with_its_weights(grid):
    assert agreement(matching_folder(), grid) > 0.97


def agreement(folder, grid):
    stretch = Batches(grid, speaker_chances(grid), Sounds(grid), 0)[0][0][0]
    chunk = stretch.take(range(CHUNK_FRAMES), 0, mode="clip")
    network = build_encoder()
    network.load_weights(folder / training.WEIGHTS_FILE)
    exact, quantised = np.array(network(chunk)), Encoder.from_folder(folder).run(chunk)
    return np.sum(exact * quantised) / np.linalg.norm(exact) / np.linalg.norm(quantised)
