import os
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lipread_models
from lipread import LipreadError
from lipread.common import tflite
from lipread.common.tflite import Graph, dequantise, quantise
from lipread.recognise.words.bundle import Bundle

SCALES, ZERO_POINTS = st.floats(1e-4, 10), st.integers(-128, 127)


@given(SCALES, ZERO_POINTS)
def test_every_int8_value_survives_the_round_trip(scale, zero_point):
    every = np.arange(-128, 128).astype(np.int8)
    values = dequantise(every, scale, zero_point)
    assert (np.diff(values) > 0).all()
    assert np.array_equal(quantise(values, scale, zero_point), every)


@given(st.floats(-1e6, 1e6), SCALES, ZERO_POINTS)
def test_a_value_goes_to_the_nearest_step_and_never_wraps(value, scale, zero_point):
    [stored] = quantise(np.array([value], np.float32), scale, zero_point).tolist()
    assert abs(stored - np.clip(value / scale + zero_point, -128, 127)) <= 0.501


def test_the_word_network_keeps_nothing_between_calls():
    graph = Graph(Bundle.from_folder().network)
    one, other = np.random.default_rng(0).normal(size=(2, *graph.input_shape)).astype(np.float32)
    first, between, again = graph(one), graph(other), graph(one)
    assert not np.array_equal(first["logits"], between["logits"])
    assert all(np.array_equal(first[name], again[name]) for name in first)


def test_building_graphs_swallows_no_message_of_another_thread(capfd):
    content = (lipread_models.MTCNN / "onet.tflite").read_bytes()
    Graph(content)
    builder = threading.Thread(target=lambda: [Graph(content) for _ in range(10)])
    builder.start()
    written = os.write(2, b".")
    while builder.is_alive():
        written += os.write(2, b".")
        builder.join(0.001)
    assert capfd.readouterr().err == "." * written


@given(st.floats(0, 0.999))
def test_a_cut_off_graph_is_refused(share):
    content = (lipread_models.MTCNN / "pnet.tflite").read_bytes()
    with pytest.raises(ValueError, match="not a whole"):
        Graph(content[: int(share * len(content))])


def test_a_missing_interpreter_names_the_fix(monkeypatch):
    monkeypatch.setattr(tflite, "INTERPRETERS", ("no_such_interpreter",))
    with pytest.raises(LipreadError, match="pip install"):
        tflite.interpreter_name()
