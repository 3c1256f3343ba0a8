"""Which clips a bundle has learnt from, so that they are never used to judge it."""

import functools
import json
from dataclasses import asdict, dataclass
from pathlib import Path

from lipread.common.errors import LipreadError
from lipread.common.words import word_key
from lipread.recognise.words.bundle import Bundle
from lipread_train.data.samples import Sample

_CLIPS_FILE = "clips.json"


def clip_key(sample: Sample) -> str:
    """Names one clip by its recording's content and, where bounds were given, its start."""
    return sample.digest if sample.clip.start_s is None else _key(sample.digest, sample.start_s)


def _key(digest: str, start_s: float) -> str:
    return f"{digest}@{start_s:.2f}"


def knows_speaker(bundle: Bundle, speaker: str) -> bool:
    """Speakers are told apart by their names."""
    trained = bundle.training.get("data", {}).get("speakers", ())
    return word_key(speaker) in map(word_key, trained)


@dataclass(frozen=True)
class Provenance:
    """Each set holds clip keys, or the digests of recordings that were used whole."""

    trained: frozenset[str]
    """Including what the bundle it was fine-tuned from was trained on."""
    validation: frozenset[str]
    calibration: frozenset[str]

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "Provenance":
        try:
            lists = json.loads((bundle.folder / _CLIPS_FILE).read_bytes())
            return cls(*(frozenset(lists[use]) for use in ("trained", "validation", "calibration")))
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise LipreadError(
                f"{bundle.folder / _CLIPS_FILE} is missing or damaged; copy the whole bundle again"
            ) from error

    def write(self, folder: Path) -> None:
        lists = {use: sorted(keys) for use, keys in asdict(self).items()}
        (folder / _CLIPS_FILE).write_text(json.dumps(lists, indent=0) + "\n")

    def was_trained_on(self, sample: Sample) -> bool:
        return not self.trained.isdisjoint((sample.digest, clip_key(sample)))

    def has_seen(self, sample: Sample) -> bool:
        """For training, calibration or the choice of thresholds."""
        return not self._seen.isdisjoint((sample.digest, clip_key(sample)))

    def has_seen_part(self, digest: str, start_s: float | None) -> bool:
        """The clip that starts there, or without a start any part of the recording."""
        if start_s is None:
            return digest in self._seen_digests
        return not self._seen.isdisjoint((digest, _key(digest, start_s)))

    @functools.cached_property
    def _seen(self) -> frozenset[str]:
        return self.trained | self.validation | self.calibration

    @functools.cached_property
    def _seen_digests(self) -> frozenset[str]:
        return frozenset(key.partition("@")[0] for key in self._seen)
