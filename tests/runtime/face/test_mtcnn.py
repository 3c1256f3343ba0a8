import cmath
import math
import shutil

import numpy as np
import pytest

import lipread_models
from lipread import LipreadError
from lipread.drawn import Speaker
from lipread.drawn.head import FACE_CENTRE, FACE_WIDTH
from lipread.face.mtcnn import Mtcnn
from tests.runtime.face.scenes import first_image, mtcnn


@pytest.mark.parametrize("tilt_deg", [0, 90, 180])
def test_landmarks_fall_on_the_eyes_and_mouth(tilt_deg):
    take = Speaker(1, tilt_deg=tilt_deg).say()
    image, truth = first_image(take), take.face_at(0)
    rough = next(mtcnn().detect(image, tilt=math.radians(tilt_deg)))
    face = mtcnn().examine(image, rough.window)

    corner = take.look.mouth_half_width
    drawn = [-0.5, 0.5, 0.6j, take.look.mouth_y * 1j - corner, take.look.mouth_y * 1j + corner]
    for found, point in zip(face.landmarks, drawn, strict=True):
        expected = truth.to_frame((point - FACE_CENTRE) / FACE_WIDTH)
        assert abs(found - expected) < 0.15 * abs(face.eye_line)
    assert abs(cmath.phase(face.window.across / truth.across)) < 0.1


def test_the_larger_face_comes_first_and_the_smaller_is_found_too():
    large, small = Speaker(1, 0.7 + 0.5j, 0.45).say(), Speaker(2, 0.2 + 0.3j, 0.15).say()
    centres = [face.window.centre for face in mtcnn().detect(first_image(large, others=[small]))]
    assert abs(centres[0] - large.face_at(0).centre) < 30
    assert abs(centres[-1] - small.face_at(0).centre) < 15


@pytest.mark.parametrize("shape", [(1, 1), (2, 900), (900, 2), (40, 40), (240, 320)])
def test_noise_of_any_shape_holds_no_face(shape):
    noise = np.random.default_rng(0).integers(0, 256, (*shape, 3), dtype=np.uint8)
    assert list(mtcnn().detect(noise)) == []


def test_networks_come_from_the_folder_that_the_user_names(tmp_path, monkeypatch):
    monkeypatch.setenv("LIPREAD_MTCNN", str(tmp_path))
    with pytest.raises(LipreadError, match="does not hold working"):
        Mtcnn()
    shutil.copytree(lipread_models.MTCNN, tmp_path, dirs_exist_ok=True)
    assert next(Mtcnn().detect(first_image(Speaker().say()))).score > 0.9


@pytest.mark.parametrize("name", ["pnet", "rnet", "onet"])
@pytest.mark.parametrize("fault", ["empty", "cut off", "another network"])
def test_a_bad_network_is_named_when_the_folder_is_opened(tmp_path, name, fault):
    shutil.copytree(lipread_models.MTCNN, tmp_path, dirs_exist_ok=True)
    file = tmp_path / f"{name}.tflite"
    other = tmp_path / ("onet.tflite" if name == "rnet" else "rnet.tflite")
    contents = {
        "empty": b"",
        "cut off": file.read_bytes()[:999],
        "another network": other.read_bytes(),
    }
    file.write_bytes(contents[fault])
    with pytest.raises(LipreadError, match="make models"):
        Mtcnn(tmp_path)
