"""The bedside scenes here are simulated: one head is pasted over another's picture."""

import numpy as np
import pytest

from lipread.drawn import Speaker
from lipread.face.mouths import MouthInFace
from lipread.face.mtcnn import Mtcnn
from tests.runtime.face.scenes import (
    film,
    first_image,
    is_on,
    placed,
    real_portraits,
    track,
    with_head,
)

SIZE_WH, MIDDLE, BED, FPS = (480, 270), 240 + 135j, 130 + 140j, 10
BESIDE, OUTSIDE = 350 + 120j, 600 + 100j


@pytest.fixture(params=["drawn", "real"])
def pairs(request):
    """Of a patient's picture and a carer's."""
    if request.param == "real":
        portraits = real_portraits(request.getfixturevalue("data"))
    else:
        portraits = [first_image(Speaker(seed).say()) for seed in (0, 1)]
    return list(zip(portraits[::2], portraits[1::2], strict=False))


def visit(patient, carer, route, tilt_deg=0, carer_px=110):
    """`route` gives the carer's place by time. Returns the mouths, and the patient's lips."""
    room, lips = placed(patient, BED, 100, tilt_deg, SIZE_WH)
    head, _ = placed(carer, MIDDLE, carer_px, 0, SIZE_WH)
    places = np.interp(np.arange(0, max(route), 1 / FPS), list(route), list(route.values()))
    return track(film((with_head(room, head, place, carer_px) for place in places), FPS)), lips


@pytest.mark.parametrize("tilt_deg", [0, 70])
def test_a_larger_face_beside_the_patient_never_takes_over(pairs, tilt_deg):
    for patient, carer in pairs:
        route = {0: OUTSIDE, 0.5: OUTSIDE, 1.5: BED + 150, 2.5: BED + 150}
        mouths, lips = visit(patient, carer, route, tilt_deg, carer_px=140)
        assert all(is_on(mouth, lips) for mouth in mouths)


@pytest.mark.parametrize("hidden_s", [1, 7])
def test_the_track_returns_from_a_carer_who_hid_the_patient_and_stays_in_view(pairs, hidden_s):
    for patient, carer in pairs:
        gone_s = 3 + hidden_s
        route = {0: OUTSIDE, 0.5: OUTSIDE, 2: BED, 2 + hidden_s: BED, gone_s: BESIDE}
        mouths, lips = visit(patient, carer, route | {gone_s + 1: BESIDE})
        assert all(is_on(mouth, lips) for mouth in mouths if mouth.time_s >= gone_s + 0.3)


def test_a_carer_who_briefly_hides_the_patient_is_not_read(pairs):
    for patient, carer in pairs:
        route = {0: OUTSIDE, 0.5: OUTSIDE, 2: BED + 15, 4: BED + 15}
        mouths, _ = visit(patient, carer, route)
        assert all(mouth.crop is None for mouth in mouths if mouth.time_s >= 2.3)


def test_a_face_is_taken_up_again_as_soon_as_it_is_uncovered():
    frames = list(Speaker(1).say(rest_s=3).frames(size_wh=(320, 240)))
    for frame in frames[20:50]:
        frame.image[40:220, 60:260] = 90
    seen = [mouth.crop is not None for mouth in track(frames)]
    assert all(seen[:20]) and not any(seen[26:50]) and all(seen[50:])


def test_someone_else_is_followed_once_the_first_has_left_for_good():
    first, second = Speaker(1, 0.25 + 0.5j).say(), Speaker(2, 0.75 + 0.5j).say()
    images = [first_image(first)] * 5 + [first_image(second)] * 70
    mouths = track(film(images, FPS))
    assert all(mouth.crop is None for mouth in mouths[8:50])
    assert is_on(mouths[-1], second.face_at(0).to_frame(0.36j))


def test_a_cut_to_another_person_costs_one_frame(pairs):
    for portraits in pairs:
        one, other = (placed(portrait, BED, 100, 0, SIZE_WH)[0] for portrait in portraits)
        mouths = track(film([one] * 12 + [other] * 12))
        assert sum(mouth.crop is None for mouth in mouths) <= 1


def test_a_head_is_followed_as_it_rolls_onto_its_side():
    portrait = first_image(Speaker(4).say())
    scenes = [placed(portrait, MIDDLE + tilt, 110, tilt, SIZE_WH) for tilt in range(0, 92, 2)]
    mouths = track(film(image for image, _ in scenes))
    assert all(is_on(mouth, lips) for mouth, (_, lips) in zip(mouths, scenes, strict=True))


def test_the_cascade_runs_only_at_first_and_onet_on_few_frames():
    class Counting(Mtcnn):
        searches = looks = 0

        def detect(self, *args, **options):
            self.searches += 1
            return super().detect(*args, **options)

        def examine(self, *args):
            self.looks += 1
            return super().examine(*args)

    networks = Counting()
    finder = MouthInFace(networks)
    mouths = [finder.find(frame) for frame in Speaker(1, size=0.4).say("one", "two").frames()]
    assert all(mouth.crop is not None for mouth in mouths)
    assert networks.searches == 2  # For this face, and for others.
    assert networks.looks < len(mouths) / 3


def test_a_face_that_looks_different_in_the_same_place_is_soon_followed_again(pairs):
    for patient, _ in pairs:
        image, lips = placed(patient, BED, 100, 0, SIZE_WH)
        shaded = (image * np.linspace(-0.7, 5, SIZE_WH[0]).clip(0.15, 1.2)[:, None]).clip(0, 255)
        mouths = track(film([image] * 10 + [image // 30] * 3 + [shaded.astype(np.uint8)] * 20, FPS))
        assert is_on(mouths[-1], lips)
