"""The first paper's three networks: at their published size, and small enough for one CPU core."""

import dataclasses
from typing import Any

from lipread_train.training.recipe import Augmentation

FULL_INPUT = {"width": 224, "height": 224}
"""The size that all three encoders were designed for."""

_NO_AUGMENTATION = {field.name: 0.0 for field in dataclasses.fields(Augmentation)}
PAPER_AUGMENTATION = _NO_AUGMENTATION | {
    "share": 0.5,
    "light": 0.5,
    "mirror": 0.5,
    "rotation_degrees": 10.0,
    "noise": 0.5,
    "salt_and_pepper": 0.5,
}


def _preset(
    size_wh: tuple[int, int], architecture: dict[str, Any], **changes: Any
) -> dict[str, Any]:
    width, height = size_wh
    return {
        "preprocessing": {
            "frames": 10,
            "width": width,
            "height": height,
            "view": 0.68,
            "margin_s": 0.06,
            "motion": False,
            "even_light": False,
            "fold": False,
        },
        "architecture": {"bidirectional": False, "attention": False, "dropout": 0.5} | architecture,
        "augmentation": _NO_AUGMENTATION,
        "epochs": 30,
        "batch_size": 64,
        "optimiser": "sgd",
        "learning_rate": 0.1,
        "label_smoothing": 0.0,
        "no_word_share": 0.0,
        "made_up_share": 0.0,
        "speaker_balance": 0.0,
        "phoneme_weight": 0.0,
    } | changes


_MOBILENET = {"encoder": "mobilenet", "depth": 13, "depthwise_relu": True, "temporal_blocks": ()}
_ALEXNET = {"encoder": "alexnet", "bidirectional": True}
_VGG16 = {"encoder": "vgg16", "attention": True}


def _sizes(width: float, lstm_units: int, dense_units: int) -> dict[str, Any]:
    return {"width": width, "lstm_units": lstm_units, "dense_units": dense_units}


PAPER_PRESETS = {
    # MobileNet's parameters do not depend on its input, and the crop has no more detail than this.
    "paper": _preset((64, 64), _MOBILENET | _sizes(1.0, 336, 512), augmentation=PAPER_AUGMENTATION),
    "alexnet": _preset((224, 224), _ALEXNET | _sizes(1.0, 128, 128)),
    # Its activations take over a gigabyte for each clip of a batch.
    "vgg16": _preset((224, 224), _VGG16 | _sizes(1.0, 256, 256), batch_size=4),
    "paper-small": _preset(
        (40, 32), _MOBILENET | _sizes(0.25, 128, 128), augmentation=PAPER_AUGMENTATION
    ),
    "alexnet-small": _preset((64, 48), _ALEXNET | _sizes(0.125, 64, 128)),
    "vgg16-small": _preset((32, 32), _VGG16 | _sizes(0.125, 128, 128)),
}
