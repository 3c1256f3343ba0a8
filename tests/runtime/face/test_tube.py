import cv2
import numpy as np
import pytest

from lipread.face.tube import TubeFilter
from lipread.video.frames import Frame
from tests.runtime.face.scenes import film, placed, real_portraits, track


@pytest.mark.parametrize(("width_px", "tilt_deg"), [(90, 0), (240, 0), (140, 75)])
def test_a_tube_is_painted_out_and_a_bare_face_is_left_alone(data, width_px, tilt_deg):
    for portrait in real_portraits(data)[:4]:
        image, _ = placed(portrait, 320 + 240j, width_px, tilt_deg)
        [bare] = track(film([image]))
        assert TubeFilter().cleared(Frame(0, image), bare.window).image is image
        course = [bare.window.to_frame(point) for point in (-0.55 - 0.3j, -0.2j, 0.55 - 0.3j)]
        points = np.array([(point.real, point.imag) for point in course], np.int32)
        worn = cv2.polylines(image.copy(), [points], False, (245,) * 3, width_px // 45, cv2.LINE_AA)
        first, *_, last = track(film([image] * 2 + [worn] * 40))
        assert abs(last.window.centre - first.window.centre) < 0.05 * abs(first.window.across)
        assert last.crop[:24].max() < first.crop[:24].max() + 10
