"""AlexNet and VGG16, the encoders that the first paper sets against MobileNet.

Both have batch norm, which the originals lack: they are trained from scratch here, at the paper's
learning rate of 0.1. Any input size works, but the published parameter counts need 224 by 224.
"""

from typing import Any

from lipread_convert.backend import layers
from lipread_train.training.normalise import FusedBatchNorm
from lipread_train.training.recipe import Architecture

# Stages of convolutions, each as filters, kernel and stride. Pooling ends a stage.
_STAGES = {
    "alexnet": [[(64, 11, 4)], [(192, 5, 1)], [(384, 3, 1), (256, 3, 1), (256, 3, 1)]],
    "vgg16": [
        [(filters, 3, 1)] * count
        for filters, count in ((64, 2), (128, 2), (256, 3), (512, 3), (512, 3))
    ],
}
_POOL_SIZES = {"alexnet": 3, "vgg16": 2}
_FEATURES = 4096


def rival_encoder(frames: Any, architecture: Architecture) -> Any:
    """A row of features for each frame: the output of the second fully connected layer."""
    x, pool_size = frames, _POOL_SIZES[architecture.encoder]
    for stage, convolutions in enumerate(_STAGES[architecture.encoder], start=1):
        for number, (filters, kernel, stride) in enumerate(convolutions, start=1):
            name, channels = f"conv_{stage}_{number}", round(filters * architecture.width)
            x = layers.Conv2D(channels, kernel, stride, "same", use_bias=False, name=name)(x)
            x = layers.ReLU()(FusedBatchNorm(momentum=0.95, name=f"{name}_norm")(x))
        if min(x.shape[1:3]) >= pool_size:
            x = layers.MaxPooling2D(pool_size, 2)(x)
    x = layers.Flatten()(x)
    for name in ("fc_6", "fc_7"):
        x = layers.Dense(round(_FEATURES * architecture.width), use_bias=False, name=name)(x)
        x = layers.ReLU()(layers.BatchNormalization(momentum=0.95, name=f"{name}_norm")(x))
    return x
