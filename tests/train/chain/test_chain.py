"""The chain network's training, and the shipped one on real video."""

import numpy as np
import pytest

from lipread import LipReader, Profile
from lipread.common.numbers import DIGITS
from lipread.conversation.dictation import WithDigits
from lipread.face.mouths import Mouth, MouthOnly
from lipread.outputs.actions import Actions
from lipread.pipeline import Pipeline
from lipread.recognise.words.chain import ChainNetwork
from lipread.segment.clip import Timing
from lipread.segment.utterance import Utterance
from lipread_train.chain.batches import Batches
from lipread_train.chain.places import Places
from lipread_train.chain.splicing import Laid, digits_in_rest, spliced
from lipread_train.chain.training import quantised, train
from lipread_train.data.footage import mouths_of
from lipread_train.data.grid import read_alignment
from lipread_train.data.sentences import GridSentence
from lipread_train.data.splits import sentence_side
from lipread_train.measure.chains import word_errors
from lipread_train.training.recipe import Recipe
from tests.runtime.profiles.takes import teach

WORDS = [("bin", 0.4, 0.8), ("two", 0.8, 1.2)]


def sentence(crops):
    return GridSentence(
        "s", [Mouth(n / 25, c) for n, c in enumerate(crops)], 0.4, 1.2, WORDS, "train"
    )


@pytest.mark.parametrize(
    ("read", "errors"), [("abc", 0), ("", 3), ("ac", 1), ("axc", 1), ("xabcx", 2), ("cba", 2)]
)
def test_word_errors(read, errors):
    assert word_errors("abc", read) == errors


def test_a_spliced_row_shows_each_word_at_its_time_and_rest_between():
    counting = sentence(np.arange(40, dtype=np.uint8)[:, None, None] * np.ones((64, 80), np.uint8))
    row = [Laid(counting, 1, 1.0, 1.8), Laid(counting, 0, 2.4, 2.8)]
    crops = spliced(row, np.array([0.5, 1.4, 2.1, 2.6]), np.full((64, 80), 99), 0.1)
    assert crops[:, 0, 0] == pytest.approx([99, 25, 99, 15])


def test_what_is_trained_converts_and_runs(tmp_path):
    grid = [sentence(np.random.default_rng(0).integers(256, size=(40, 64, 80), dtype=np.uint8))]
    places, recipe = Places(grid, []), Recipe(epochs=1, steps_per_epoch=2, batch_size=2)
    batches = Batches(grid, [], places, recipe)
    assert np.array_equal(batches[3][0], batches[3][0])
    assert batches[3][1]["places"].sum(axis=-1) == pytest.approx(1)
    content = quantised(train(batches, recipe, tmp_path), batches)
    network = ChainNetwork(content, list(places.of_words.values()))
    fits = network.of_run(Utterance.from_mouths(grid[0].mouths, 0.4, 1.2)).fits(0.4, 0.8)
    assert fits.shape == (2,) and (fits <= 0).all() and np.isfinite(fits).all()


def test_held_out_sentences_are_read_word_by_word_and_are_no_digit(data):
    videos = [v for v in sorted(data.glob("grid/s1/*.mp4")) if sentence_side(v.stem) == "test"][:12]
    digits = LipReader()
    everything, errors = LipReader(words=digits.network.bundle.words), 0
    for video in videos:
        said = [word for word, _, _ in read_alignment(video.with_suffix(".align"))]
        errors += word_errors(said, [r.candidates[0].word for r in everything.read_chain(video)])
        assert not {reading.word for reading in digits.listen(video)} & set(DIGITS)
    assert errors <= 0.2 * 6 * len(videos)


def test_a_profile_with_no_digits_takes_a_number_in_the_built_in_ones(data, tmp_path):
    videos = [v for v in sorted(data.glob("grid/s1/*.mp4")) if sentence_side(v.stem) == "test"][:4]
    sentences = [
        GridSentence("s1", mouths, 0, 3, read_alignment(video.with_suffix(".align")), "test")
        for video, mouths in zip(videos, mouths_of(videos), strict=True)
    ]
    said, mouths = digits_in_rest(sentences, gaps_s=[0.1, 0.1, 0.1], slowness=1.3)
    own = LipReader(profile=teach(Profile(tmp_path / "p", create=True)).folder, words=["water"])
    recogniser = WithDigits(own.recogniser, Actions(), lambda: True)
    readings = Pipeline(MouthOnly, None, recogniser, lambda: True).read_row(mouths, Timing())
    assert [reading.word for reading in readings if reading.word] == said
