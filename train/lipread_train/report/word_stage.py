"""Compare the forms of the word network, and trace int8's error to its source."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from tqdm import tqdm

from lipread.common.arrays import Floats, Ints
from lipread.recognise.words.bundle import Bundle
from lipread_convert.debugger import noise_by_layer
from lipread_convert.export import Precision
from lipread_convert.words import exporting_words
from lipread_train.report import breakdown
from lipread_train.report.interpreters import OtherPython, interpreter_support
from lipread_train.report.runs import (
    Network,
    Run,
    keras_network,
    run_networks,
    snr_db,
    tflite_network,
)
from lipread_train.report.selection import Selection
from lipread_train.report.verdict import Difference
from lipread_train.statistics import Proportion
from lipread_train.training.bundling import (
    WEIGHTS_FILE,
    export_form,
    load_network,
    network_inputs,
    recipe_of,
)

_PRECISIONS: tuple[Precision, ...] = ("float32", "float16", "dynamic")
_CALIBRATION_SIZES = (1, 5, 25)
"""The study also tries all the calibration clips that there are."""
_NOISE_CLIPS = 24


@dataclass(frozen=True)
class WordStage:
    difference: Difference
    """Of the bundle's own int8 file from the Keras network."""
    sections: dict[str, Any]


def compare_word_stages(
    bundle: Bundle, selection: Selection, other_python: OtherPython | None
) -> WordStage:
    recipe, model, test = recipe_of(bundle), load_network(bundle), selection.test
    calibration = network_inputs(selection.calibration, recipe)
    probes = network_inputs(test[:: max(1, len(test) // _NOISE_CLIPS)][:_NOISE_CLIPS], recipe)
    sizes = sorted(
        {min(n, len(calibration)) for n in (*_CALIBRATION_SIZES, len(calibration))} - {0}
    )
    with exporting_words(export_form(model, recipe)) as export:
        graphs: dict[str, bytes] = {
            precision: export.convert(precision)
            for precision in tqdm(_PRECISIONS, "Converting", leave=False, disable=None)
        }
        study = {
            size: tflite_network(bundle, export.convert("int8", calibration[:size]))
            for size in tqdm(sizes, "Calibrating", leave=False, disable=None)
        }
        layers = noise_by_layer(export, calibration, probes) if calibration else []
    graphs["int8"] = bundle.network
    networks = {"keras": keras_network(model)}
    networks |= {name: tflite_network(bundle, content) for name, content in graphs.items()}

    runs = run_networks(networks, bundle, test)
    truth = np.array([bundle.words.index(sample.clip.word) for sample in test])
    file_sizes = {name: len(content) for name, content in graphs.items()}
    file_sizes["keras"] = (bundle.folder / WEIGHTS_FILE).stat().st_size
    support = interpreter_support(graphs, other_python)
    variants = {
        name: _scores(run, runs["keras"], truth)
        | {
            "active_accuracy": _active_accuracy(bundle, truth, run),
            "bytes": file_sizes[name],
            "latency_ms": run.latency_ms,
            "interpreters": support.get(name),
        }
        for name, run in runs.items()
    }
    sections = {
        "variants": variants,
        **_breakdowns(bundle, selection, truth, runs),
        "output_snr_db": _output_noise(networks["keras"], networks["int8"], probes),
        "layers": [layer._asdict() for layer in layers],
        "calibration_size": _study(study, bundle, selection, truth, runs),
    }
    right = (runs[name].answers == truth for name in ("keras", "int8"))
    return WordStage(Difference.from_outcomes(*right), sections)


def _scores(run: Run, reference: Run, truth: Ints) -> dict[str, Any]:
    right = run.answers == truth
    return {
        "accuracy": Proportion.from_outcomes(right).to_json(),
        "agreement": Proportion.from_outcomes(run.answers == reference.answers).to_json(),
        "difference": Difference.from_outcomes(reference.answers == truth, right).to_json(),
        "logit_snr_db": snr_db(reference.logits, run.logits),
    }


def _active_accuracy(bundle: Bundle, truth: Ints, run: Run) -> dict[str, Any] | None:
    accuracy = breakdown.active_accuracy(bundle, truth, run)
    return accuracy.to_json() if accuracy.count and len(bundle.active) < len(bundle.words) else None


def _breakdowns(
    bundle: Bundle, selection: Selection, truth: Ints, runs: Mapping[str, Run]
) -> dict[str, Any]:
    pair = {name: runs[name] for name in ("keras", "int8")}
    clips = [sample.clip for sample in selection.test]
    by_speaker = breakdown.recall_by([clip.speaker for clip in clips], truth, pair)
    return {
        "by_word": breakdown.recall_by([clip.word for clip in clips], truth, pair),
        "by_speaker": {
            speaker: recall | {"standing": selection.standing(speaker)}
            for speaker, recall in by_speaker.items()
        },
        "confusion": {
            name: breakdown.confusions(bundle.words, truth, run) for name, run in pair.items()
        },
        "changed": breakdown.changed_clips(bundle.words, selection.test, runs),
        "confidence": {
            name: breakdown.confidence_calibration(bundle, truth, run) for name, run in pair.items()
        },
    }


def _output_noise(exact: Network, int8: Network, inputs: Sequence[Floats]) -> dict[str, float]:
    """All the noise gathered up to each output of the bundle's own file."""
    outputs = [[network(values) for values in inputs] for network in (exact, int8)]
    return {
        name: snr_db(*(np.stack([getattr(output, name) for output in own]) for own in outputs))
        for name in ("features", "sequence", "logits")
    }


def _study(
    networks: Mapping[int, Network],
    bundle: Bundle,
    selection: Selection,
    truth: Ints,
    runs: Mapping[str, Run],
) -> dict[str, Any]:
    borrowed = set(selection.calibration)
    kept = [index for index, sample in enumerate(selection.test) if sample not in borrowed]
    reference, own = (
        Run(runs[name].logits[kept], runs[name].latency_ms) for name in ("keras", "int8")
    )
    trials = run_networks(networks, bundle, [selection.test[index] for index in kept])
    return {
        "borrowed_from_test": selection.borrowed,
        "bundle": _scores(own, reference, truth[kept]),
        "trials": [
            {"clips": size} | _scores(run, reference, truth[kept]) for size, run in trials.items()
        ],
    }
