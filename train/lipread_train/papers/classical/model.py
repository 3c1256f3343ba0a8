"""A trained classical reader, and the one JSON file that holds it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lipread.common.errors import LipreadError, WrongCallError
from lipread.common.files import private_file
from lipread.reader import LipReader
from lipread.recognise.reading import Reading
from lipread.recognise.words.bundle import CLASSICAL_FILE
from lipread.segment.clip import Timing, clip_frames
from lipread_train.data.samples import Sample
from lipread_train.papers.classical.clips import images_between, trace_images
from lipread_train.papers.classical.mended import INPUTS
from lipread_train.papers.classical.network import CodeNetwork, Settings
from lipread_train.papers.classical.points import COUNTS
from lipread_train.papers.classical.tracking import Trace

FORMAT_VERSION = 2

Traces = Mapping[Sample, Trace]


@dataclass(frozen=True)
class ClassicalModel:
    network: CodeNetwork
    lip_size: bool
    mended: bool

    @classmethod
    def from_samples(
        cls, samples: Sequence[Sample], traces: Traces, settings: Settings
    ) -> "ClassicalModel":
        usable = [sample for sample in samples if sample in traces]
        said = [sample.clip.word for sample in usable]
        if len(set(said)) < 2:
            raise LipreadError("the classical reader finds the mouth in fewer than two words")
        lip_size, mended = settings.lip_size, settings.mended
        features = [traces[s].features(with_lip_size=lip_size, mended=mended) for s in usable]
        return cls(CodeNetwork.from_examples(np.stack(features), said, settings), lip_size, mended)

    @classmethod
    def from_folder(cls, folder: Path) -> "ClassicalModel":
        if not (folder / CLASSICAL_FILE).is_file():
            raise LipreadError(
                f"{folder} is not a classical model: it has no {CLASSICAL_FILE}; "
                "`lipread-train fit --preset classical` makes one"
            )
        try:
            return cls._parse((folder / CLASSICAL_FILE).read_bytes())
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
            raise LipreadError(f"{folder / CLASSICAL_FILE} is damaged; copy it again") from error

    @classmethod
    def _parse(cls, content: bytes) -> "ClassicalModel":
        saved = json.loads(content)
        if saved["format_version"] > FORMAT_VERSION:
            raise LipreadError("the classical model has a newer format; upgrade lipread")
        (lows, highs), weights, biases = (
            [np.array(values, float) for values in saved[name]]
            for name in ("range", "weights", "biases")
        )
        words, lip_size = [str(word) for word in saved["words"]], bool(saved["lip_size"])
        mended = saved["format_version"] > 1 and bool(saved["mended"])
        network = CodeNetwork(words, lows, highs, weights, biases, mended)
        bits = network.bits(np.zeros(INPUTS if mended else sum(COUNTS.values()) + 2 * lip_size))
        if bits.shape != network.codes.shape[1:] or not np.isfinite(bits).all():
            raise ValueError("the weights do not fit the words")
        return cls(network, lip_size, mended)

    def write(self, folder: Path) -> None:
        check_replaceable(folder)
        network = self.network
        saved = {
            "format_version": FORMAT_VERSION,
            "words": network.words,
            "lip_size": self.lip_size,
            "mended": self.mended,
            "range": [network.lows, network.highs],
            "weights": network.weights,
            "biases": network.biases,
        }
        folder.mkdir(parents=True, exist_ok=True)
        with private_file(folder / CLASSICAL_FILE) as file:
            file.write(json.dumps(saved, default=np.ndarray.tolist).encode())

    def read_samples(self, samples: Sequence[Sample], traces: Traces) -> list[Reading]:
        """A clip without a trace gets an empty reading, and so counts as wrong."""
        return [
            self._read(traces[s], s.start_s, s.end_s) if s in traces else Reading() for s in samples
        ]

    def read_file(self, path: Path, timing: Timing, mouth: bool, reader: LipReader) -> Reading:
        """The paper starts from trimmed clips, so `reader` finds the bounds, as for training."""
        if not (utterance := reader.utterance_in(path, timing, mouth)):
            return Reading()
        bounds_s = utterance.start_s, utterance.end_s
        images = images_between(clip_frames(path, timing), *bounds_s)
        return self._read(trace_images(images, mouth=mouth, mended=self.mended), *bounds_s)

    def _read(self, trace: Trace, start_s: float, end_s: float) -> Reading:
        features = trace.features(with_lip_size=self.lip_size, mended=self.mended)
        return self.network.read(features, start_s, end_s)


def check_replaceable(folder: Path) -> None:
    if folder.exists() and not (
        folder.is_dir() and ((folder / CLASSICAL_FILE).is_file() or not any(folder.glob("[!.]*")))
    ):
        raise WrongCallError(f"{folder} exists and is not a classical model; name a new folder")
