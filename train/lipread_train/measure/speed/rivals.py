"""Time what lipread is compared with. TensorFlow and MediaPipe each have their own environment."""

import math
import os
import time
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from lipread.common.arrays import Floats, Image
from lipread.recognise.words.keyframes import key_frame_indices
from lipread_train.measure.speed.probes import Figures, answer, decode
from lipread_train.measure.timer import median_s, race

SIDE, KEY_FRAMES = 224, 10


def _mobilenet(**options: Any) -> Any:
    """Stock MobileNetV1. Its weights are random, and scaled so that no layer's output vanishes."""
    from lipread_convert.backend import keras

    network = keras.applications.MobileNet((SIDE, SIDE, 3), weights=None, **options)
    random = np.random.default_rng(0)
    for layer in network.layers:
        if hasattr(layer, "kernel"):
            shape = tuple(layer.kernel.shape)
            inputs = math.prod(shape[: 2 if "dw" in layer.name else 3])
            layer.kernel.assign(random.normal(0, math.sqrt(2 / inputs), shape))
    return network


def write_yardsticks(float_file: str, int8_file: str) -> Figures:
    from lipread_convert.export import exporting

    network, shape = _mobilenet(), (1, SIDE, SIDE, 3)
    samples = [np.random.default_rng(0).normal(size=shape).astype(np.float32)]

    def run(image: Any) -> dict[str, Any]:
        return {"scores": network(image)}

    with exporting(network, run, {"image": shape}) as export:
        Path(float_file).write_bytes(export.convert("float32"))
        Path(int8_file).write_bytes(export.convert("int8", samples))
    return {}


def baseline(path: str) -> Figures:
    """The paper's pipeline: the mtcnn package on ten key frames, float MobileNetV1 and an LSTM."""
    # The workstation's code turns oneDNN on, which can slow mtcnn tenfold.
    os.environ["TF_ENABLE_ONEDNN_OPTS"] = "0"
    from mtcnn import MTCNN

    from lipread_convert.backend import keras

    detector = MTCNN()
    frames = keras.Input((KEY_FRAMES, SIDE, SIDE, 3), batch_size=1)
    encoder = _mobilenet(include_top=False, pooling="avg")
    features = encoder(keras.ops.reshape(frames, (KEY_FRAMES, SIDE, SIDE, 3)))
    summary = keras.layers.LSTM(256)(keras.ops.expand_dims(features, 0))
    network = keras.Model(frames, keras.layers.Dense(10, activation="softmax")(summary))

    def mouth_in(image: Image) -> Floats:
        rgb = cv2.cvtColor(image, cv2.COLOR_BGR2RGB)
        points = detector.detect_faces(rgb)[0]["keypoints"]
        left, right = complex(*points["mouth_left"]), complex(*points["mouth_right"])
        centre, side = (left + right) / 2, round(2 * abs(right - left))
        mouth = cv2.getRectSubPix(rgb, (side, side), (centre.real, centre.imag))
        return cv2.resize(mouth, (SIDE, SIDE)).astype(np.float32) / 127.5 - 1

    def read() -> Any:
        images = list(decode(path))
        mouths = [mouth_in(images[index]) for index in key_frame_indices(len(images), KEY_FRAMES)]
        return network.predict_on_batch(np.array([mouths]))

    first = next(decode(path))
    return race({"read": read, "frame": lambda: mouth_in(first)}, 3, time.perf_counter)


def face_mesh(path: str) -> Figures:
    """In its tracking mode, which detects once, as lipread does."""
    from mediapipe.python.solutions.face_mesh import FaceMesh

    images = [cv2.cvtColor(image, cv2.COLOR_BGR2RGB) for image in decode(path)]
    with FaceMesh(static_image_mode=False, max_num_faces=1) as mesh:

        def follow() -> None:
            found = sum(bool(mesh.process(image).multi_face_landmarks) for image in images)
            assert found > len(images) / 2

        return {"frame": median_s(follow, 5, time.perf_counter) / len(images)}


if __name__ == "__main__":
    answer(write_yardsticks, baseline, face_mesh)
