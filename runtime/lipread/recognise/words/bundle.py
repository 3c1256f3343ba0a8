"""A model bundle: a folder with the int8 network and a model.json that describes it."""

import dataclasses
import hashlib
import json
import operator
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import lipread_models
from lipread.common.errors import LipreadError
from lipread.recognise.words.confidence import Say, Thresholds
from lipread.recognise.words.preprocessing import Preprocessing

FORMAT_VERSION = 2
DESCRIPTION_FILE = "model.json"
NETWORK_FILE = "model.int8.tflite"
CHAIN_FILE = "chain.int8.tflite"
CLASSICAL_FILE = "classical.json"
"""Marks a folder as a model that only the workstation can run."""
_FORMAT_1_PREPROCESSING = {"even_light": False, "fold": False}
"""Format 1 does not state these."""


@dataclass(frozen=True)
class Chain:
    """A second network, which finds the words in a row and has a say in each."""

    places: Sequence[int]
    """How many of its classes each of the bundle's words has."""
    say: Say
    thresholds: Thresholds
    """For the two together."""
    network: bytes = field(repr=False)
    training: dict[str, Any] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        if not all(1 <= count <= 8 for count in self.places):
            raise ValueError("a word must have from 1 to 8 places")

    @classmethod
    def from_json(cls, description: dict[str, Any], folder: Path) -> "Chain":
        return cls(
            list(map(operator.index, description["places"])),
            Say(**description["say"]),
            Thresholds(**description["thresholds"]),
            _checked(folder / CHAIN_FILE, description),
            dict(description["training"]),
        )

    def to_json(self) -> dict[str, Any]:
        description = dataclasses.asdict(self)
        description["network_sha256"] = hashlib.sha256(description.pop("network")).hexdigest()
        return description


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
    chain: Chain | None = None

    def __post_init__(self) -> None:
        if not all(isinstance(word, str) for word in self.words):
            raise ValueError("words must be text")
        if not self.active or not set(self.active) <= set(self.words):
            raise ValueError("the active words must be among the words")
        if self.chain and len(self.chain.places) != len(self.words):
            raise ValueError("the chain network must have places for each word")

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
        network = _checked(folder / NETWORK_FILE, description) if with_network else b""
        implied = _FORMAT_1_PREPROCESSING if description["format_version"] == 1 else {}
        return cls(
            folder,
            tuple(description["words"]),
            tuple(description["active"]),
            Preprocessing(**implied | description["preprocessing"]),
            Thresholds(**description["thresholds"]),
            network,
            dict(description["training"]),
            Chain.from_json(description["chain"], folder) if "chain" in description else None,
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
        if self.chain:
            description["chain"] = self.chain.to_json()
            (self.folder / CHAIN_FILE).write_bytes(self.chain.network)
        text = json.dumps(description, indent=1, ensure_ascii=False)
        (self.folder / DESCRIPTION_FILE).write_text(text + "\n", encoding="utf-8")


def _checked(file: Path, description: dict[str, Any]) -> bytes:
    """A corrupt graph can crash the interpreter, or run and give wrong words."""
    network = file.read_bytes()
    if hashlib.sha256(network).hexdigest() != description["network_sha256"]:
        raise ValueError(f"{file.name} does not match its checksum")
    return network
