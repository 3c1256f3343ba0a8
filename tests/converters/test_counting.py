import numpy as np

from lipread_convert.backend import keras, layers
from lipread_convert.counting import count_graph
from lipread_convert.export import exporting


def test_a_small_network_is_counted_as_by_hand():
    shape = (1, 8, 8, 2)
    network = keras.Sequential(
        [
            keras.Input(shape[1:], 1),
            layers.Conv2D(4, 3, padding="same", activation="relu"),
            layers.DepthwiseConv2D(3, 2, "same", activation="relu"),
            layers.GlobalAveragePooling2D(),
            layers.Dense(5),
        ]
    )
    with exporting(network, lambda image: {"out": network(image)}, {"image": shape}) as export:
        counts = count_graph(export.convert("int8", [np.ones(shape, np.float32)]))
    assert counts.multiply_adds == 8 * 8 * 4 * 9 * 2 + 4 * 4 * 4 * 9 + 4 * 5
    assert (counts.ops, counts.peak_tensor_bytes) == (4, 8 * 8 * 2 + 8 * 8 * 4)
