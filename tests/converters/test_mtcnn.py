import numpy as np
import pytest

import lipread_models
from lipread.common.tflite import Graph
from lipread_convert.mtcnn import convert_mtcnn


@pytest.fixture(scope="module")
def converted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mtcnn")
    convert_mtcnn(folder)
    return folder


@pytest.mark.parametrize(
    ("name", "size_hw"), [("pnet", (30, 44)), ("rnet", (24, 24)), ("onet", (48, 48))]
)
def test_converted_and_shipped_networks_match_keras(converted, name, size_hw):
    from mtcnn.stages import StageONet, StagePNet, StageRNet

    network = {"pnet": StagePNet, "rnet": StageRNet, "onet": StageONet}[name]().model
    image = np.random.default_rng(0).uniform(-1, 1, (1, *size_hw, 3)).astype(np.float32)
    offsets, *_, scores = network(image)
    for folder in (converted, lipread_models.MTCNN):
        outputs = Graph((folder / f"{name}.tflite").read_bytes(), image.shape)(image)
        np.testing.assert_allclose(outputs["offsets"], offsets, atol=1e-4)
        np.testing.assert_allclose(outputs["scores"], scores, atol=1e-4)
