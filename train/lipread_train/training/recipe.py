"""Everything that decides how a network is built and trained."""

import dataclasses
from dataclasses import dataclass, field
from typing import Any, TypeVar

from lipread.recognise.words.preprocessing import Preprocessing

Settings = TypeVar("Settings", bound=Any)


@dataclass(frozen=True)
class Architecture:
    encoder: str = "mobilenet"
    """Or "alexnet" or "vgg16", the paper's rivals, which take only `width`."""
    width: float = 0.5
    """MobileNetV1's width multiplier."""
    depth: int = 6
    """How many of its 13 blocks are kept."""
    depthwise_relu: bool = False
    """Batch norm and ReLU after the depthwise layers too. They cost time and int8 accuracy."""
    temporal_blocks: tuple[int, ...] = (2, 4, 6)
    """Before these blocks, each channel is mixed with its neighbours in time."""
    lstm_units: int = 96
    bidirectional: bool = True
    attention: bool = True
    dense_units: int = 128
    dropout: float = 0.15

    def __post_init__(self) -> None:
        if not (0.1 <= self.width <= 2 and 1 <= self.depth <= 13 and 0 <= self.dropout < 1):
            raise ValueError("width must be from 0.1 to 2, depth 1 to 13, and dropout 0 to 1")
        if self.encoder not in ("mobilenet", "alexnet", "vgg16"):
            raise ValueError("encoder is mobilenet, alexnet or vgg16")
        if min(self.lstm_units, self.dense_units) < 1:
            raise ValueError("lstm_units and dense_units must be 1 or more")

    @property
    def shape(self) -> "Architecture":
        """Only what decides the shapes of the weights."""
        return dataclasses.replace(self, dropout=0.0)


@dataclass(frozen=True)
class Augmentation:
    """The chance that each change is made to a clip, unless a unit is named."""

    share: float = 1.0
    """The chance that a clip's pictures are changed at all."""
    mirror: float = 0.5
    rotation_degrees: float = 7.0
    zoom: float = 0.18
    """Largest change of scale, as a logarithm."""
    shift: float = 0.08
    """Largest shift, as a share of the view's width."""
    warp: float = 0.7
    articulation: float = 0.7
    drift: float = 0.3
    texture: float = 0.6
    light: float = 0.8
    lip_contrast: float = 0.6
    shadows: float = 0.5
    other_face: float = 0.3
    blur: float = 0.3
    noise: float = 0.3
    salt_and_pepper: float = 0.02
    loose_bounds: float = 0.3
    uneven_pace: float = 1.0
    from_rest: float = 0.35
    held_rest: float = 0.6
    low_frame_rate: float = 0.15
    time_mask: float = 0.15
    mixup: float = 0.0
    gentle_finish: float = 0.25
    """The share of the steps, at the end, in which fewer clips are changed. Strong changes teach
    the network strangers, but blur the fine differences between a known speaker's words."""
    gentleness: float = 0.5
    """How many fewer."""

    def at(self, progress: float) -> "Augmentation":
        """The settings once that share of the training is done."""
        if progress < 1 - self.gentle_finish:
            return self
        kept = 1 - self.gentleness
        return dataclasses.replace(
            self, share=self.share * kept, uneven_pace=self.uneven_pace * kept
        )


@dataclass(frozen=True)
class Recipe:
    preprocessing: Preprocessing = field(default_factory=Preprocessing)
    architecture: Architecture = field(default_factory=Architecture)
    augmentation: Augmentation = field(default_factory=Augmentation)
    epochs: int = 20
    steps_per_epoch: int = 200
    batch_size: int = 32
    optimiser: str = "muon"
    """muon or adamw, with warm-up and cosine decay, or the paper's sgd, which drops in one step."""
    learning_rate: float = 8e-3
    weight_decay: float = 0.05
    label_smoothing: float = 0.1
    no_word_share: float = 0.05
    """Of the clips drawn, pauses that stand for "no word"."""
    made_up_share: float = 0.4
    """The same for made-up words. A corpus of sentences has enough real ones, and gets none."""
    speaker_balance: float = 0.7
    """0 draws each clip equally often; 1 draws each speaker equally often."""
    phoneme_weight: float = 0.5
    """Of a second loss, on each key frame's sound, where the words' sounds are known."""
    withheld_words: tuple[str, ...] = ()
    """Never trained on, so that they can stand for words outside the vocabulary."""
    seed: int = 0

    def __post_init__(self) -> None:
        if min(self.epochs, self.steps_per_epoch, self.batch_size) < 1 or self.seed < 0:
            raise ValueError("epochs, steps_per_epoch and batch_size start at 1, and seed at 0")
        if self.optimiser not in ("muon", "adamw", "sgd") or self.learning_rate <= 0:
            raise ValueError("optimiser is muon, adamw or sgd, and learning_rate is above 0")

    @property
    def steps(self) -> int:
        return self.epochs * self.steps_per_epoch

    @classmethod
    def from_json(cls, settings: dict[str, Any]) -> "Recipe":
        return changed(cls(), settings)


def changed(settings: Settings, changes: dict[str, Any]) -> Settings:
    """A copy of nested dataclasses with nested `changes`, which must keep each setting's type."""
    values = {}
    for name, value in changes.items():
        if name not in (names := [known.name for known in dataclasses.fields(settings)]):
            raise ValueError(f"{name!r} is not one of {', '.join(names)}")
        old = getattr(settings, name)
        if dataclasses.is_dataclass(old) and isinstance(value, dict):
            value = changed(old, value)
        elif (type(old), type(value)) in ((tuple, list), (float, int)):
            value = type(old)(value)
        if type(value) is not type(old):
            raise ValueError(f"{name} takes a value like {old!r}, not {value!r}")
        values[name] = value
    return dataclasses.replace(settings, **values)
