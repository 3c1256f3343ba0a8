"""Between Keras networks and bundle folders."""

import dataclasses
import itertools
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from lipread.common.arrays import Floats
from lipread.common.errors import LipreadError, WrongCallError
from lipread.recognise.words.bundle import DESCRIPTION_FILE, Bundle
from lipread_convert.backend import keras
from lipread_convert.words import convert_words
from lipread_train.data.provenance import Provenance
from lipread_train.data.samples import Sample
from lipread_train.training.network import build_network, copy_weights
from lipread_train.training.recipe import Recipe

WEIGHTS_FILE = "model.weights.h5"
CALIBRATION_CLIPS = 200


def recipe_of(bundle: Bundle) -> Recipe:
    try:
        recipe = Recipe.from_json(bundle.training["recipe"])
    except (KeyError, ValueError, AttributeError) as error:
        raise LipreadError(f"the bundle {bundle.folder} has a damaged recipe: {error}") from error
    # The bundle's own has been brought up to this format.
    return dataclasses.replace(recipe, preprocessing=bundle.preprocessing)


def load_network(bundle: Bundle) -> keras.Model:
    """The bundle's float network, for batches of clips."""
    network = build_network(recipe_of(bundle), len(bundle.words))
    try:
        network.load_weights(bundle.folder / WEIGHTS_FILE)
    except (OSError, ValueError) as error:
        raise LipreadError(
            f"{bundle.folder / WEIGHTS_FILE} is missing or damaged; copy the whole bundle again"
        ) from error
    return network


def export_form(network: keras.Model, recipe: Recipe) -> keras.Model:
    """The same network in the form that `lipread_convert.words` takes."""
    exported = build_network(recipe, network.output["logits"].shape[-1] - 1, for_export=True)
    copy_weights(network, exported)
    return exported


def calibration_samples(
    trained: Sequence[Sample], seed: int, count: int = CALIBRATION_CLIPS
) -> list[Sample]:
    """Training clips, drawn from each speaker in turn so that no face sets the ranges alone."""
    shuffled = [trained[index] for index in np.random.default_rng(seed).permutation(len(trained))]
    turns: dict[str, int] = {}

    def turn(sample: Sample) -> int:
        turns[sample.clip.speaker] = turns.get(sample.clip.speaker, 0) + 1
        return turns[sample.clip.speaker]

    return sorted(shuffled, key=turn)[:count]


def network_inputs(samples: Sequence[Sample], recipe: Recipe) -> list[Floats]:
    return [recipe.preprocessing.network_input(sample.utterance()) for sample in samples]


def float_logits(model: keras.Model, inputs: Iterable[Floats], recipe: Recipe) -> list[Floats]:
    """Every batch is filled up, since each new size would trace the network again."""
    rows: list[Floats] = []
    remaining, size = iter(inputs), recipe.batch_size
    while some := list(itertools.islice(remaining, size)):
        batch = np.resize(some, (size, *some[0].shape))
        rows.extend(model.predict(batch, size, verbose=0)["logits"][: len(some)])
    return rows


def quantised(network: keras.Model, recipe: Recipe, calibration: Sequence[Sample]) -> bytes:
    return convert_words(export_form(network, recipe), "int8", network_inputs(calibration, recipe))


def check_replaceable(folder: Path) -> None:
    if folder.exists() and not (
        folder.is_dir() and ((folder / DESCRIPTION_FILE).is_file() or not any(folder.iterdir()))
    ):
        raise WrongCallError(f"{folder} exists and is not a bundle; name a new folder")


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """A copy of `folder` to change, which takes its place only once the block has finished."""
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    work = Path(tempfile.mkdtemp(prefix=f".{folder.name}.", dir=folder.parent))
    draft, previous = work / "draft", work / "previous"
    try:
        if folder.exists():
            # A report describes the network that is being replaced.
            shutil.copytree(
                folder, draft, ignore=shutil.ignore_patterns("report.html", "report.json")
            )
        draft.mkdir(exist_ok=True)
        yield draft
        if folder.exists():
            folder.rename(previous)
        draft.rename(folder)
    finally:
        if previous.exists() and not folder.exists():
            previous.rename(folder)
        shutil.rmtree(work)


def save_bundle(bundle: Bundle, network: keras.Model, provenance: Provenance) -> None:
    with replacing(bundle.folder) as draft:
        network.save_weights(draft / WEIGHTS_FILE)
        provenance.write(draft)
        dataclasses.replace(bundle, folder=draft).write()
