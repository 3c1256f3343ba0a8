"""A take as it might look on another day: moved, relit, and faster or slower."""

from collections.abc import Sequence

import cv2
import numpy as np

from lipread.common.arrays import Floats
from lipread.video.frames import Frame


def on_another_day(frames: Sequence[Frame], random: np.random.Generator) -> list[Frame]:
    height, width = frames[0].image.shape[:2]
    degrees, scale = random.uniform(-5, 5), random.uniform(0.9, 1.1)
    move: Floats = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, scale)
    move[:, 2] += random.uniform(-0.05, 0.05, 2) * (width, height)
    gamma = np.exp(random.uniform(np.log(0.7), np.log(1.4)))
    light = np.rint(255 * np.linspace(0, 1, 256) ** gamma).astype(np.uint8)
    speed = random.choice([0.8, 1.2])
    return [
        Frame(
            frame.time_s / speed,
            light[
                cv2.warpAffine(frame.image, move, (width, height), borderMode=cv2.BORDER_REPLICATE)
            ],
        )
        for frame in frames
    ]
