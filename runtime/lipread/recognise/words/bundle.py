"""A model bundle: a folder with the int8 network and a model.json that describes it."""

import dataclasses
import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import lipread_models
from lipread.common.errors import LipreadError
from lipread.recognise.words.confidence import Thresholds
from lipread.recognise.words.preprocessing import Preprocessing

FORMAT_VERSION = 2
DESCRIPTION_FILE = "model.json"
NETWORK_FILE = "model.int8.tflite"
CLASSICAL_FILE = "classical.json"
"""Marks a folder as a model that only the workstation can run."""
_FORMAT_1_PREPROCESSING = {"even_light": False, "fold": False}
"""Format 1 does not state these."""


@dataclass(frozen=True)
class Bundle:
    folder: Path
    words: tuple[str, ...]
    """In the order of the network's logits, which end with one more for "no word"."""
    active: tuple[str, ...]
    preprocessing: Preprocessing
    thresholds: Thresholds
    network: bytes = field(repr=False)
    training: dict[str, Any] = field(default_factory=dict, repr=False)
    """The recipe and the data. Only the workstation reads this."""

    def __post_init__(self) -> None:
        if not all(isinstance(word, str) for word in self.words):
            raise ValueError("words must be text")
        if not self.active or not set(self.active) <= set(self.words):
            raise ValueError("the active words must be among the words")

    @classmethod
    def from_folder(
        cls, folder: Path | str | None = None, *, with_network: bool = True
    ) -> "Bundle":
        """Open the bundle in `folder`, or the shipped one. Without the network, to make it anew."""
        folder = Path(folder or lipread_models.DIGITS)
        try:
            if (folder / CLASSICAL_FILE).is_file():
                raise LipreadError(
                    f"{folder} is a classical model; read video with `lipread-train classical`"
                )
            if not (folder / DESCRIPTION_FILE).is_file():
                raise LipreadError(f"{folder} is not a model bundle: it has no {DESCRIPTION_FILE}")
            return cls._parse(folder, with_network)
        except (OSError, ValueError, TypeError, KeyError, RecursionError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise LipreadError(
                f"the model bundle {folder} is damaged ({cause}); copy the whole folder again"
            ) from error

    @classmethod
    def _parse(cls, folder: Path, with_network: bool) -> "Bundle":
        description = json.loads((folder / DESCRIPTION_FILE).read_bytes())
        if description["format_version"] > FORMAT_VERSION:
            raise LipreadError(
                f"the model bundle {folder} has format {description['format_version']}, newer than "
                f"this lipread reads ({FORMAT_VERSION}); upgrade lipread"
            )
        network = (folder / NETWORK_FILE).read_bytes() if with_network else b""
        # A corrupt graph can crash the interpreter, or run and give wrong words.
        if with_network and hashlib.sha256(network).hexdigest() != description["network_sha256"]:
            raise ValueError(f"{NETWORK_FILE} does not match its checksum")
        implied = _FORMAT_1_PREPROCESSING if description["format_version"] == 1 else {}
        return cls(
            folder,
            tuple(description["words"]),
            tuple(description["active"]),
            Preprocessing(**implied | description["preprocessing"]),
            Thresholds(**description["thresholds"]),
            network,
            dict(description["training"]),
        )

    def write(self) -> None:
        description = {
            "format_version": FORMAT_VERSION,
            "words": self.words,
            "active": self.active,
            "preprocessing": dataclasses.asdict(self.preprocessing),
            "thresholds": dataclasses.asdict(self.thresholds),
            "network_sha256": hashlib.sha256(self.network).hexdigest(),
            "training": self.training,
        }
        (self.folder / NETWORK_FILE).write_bytes(self.network)
        text = json.dumps(description, indent=1, ensure_ascii=False)
        (self.folder / DESCRIPTION_FILE).write_text(text + "\n", encoding="utf-8")
