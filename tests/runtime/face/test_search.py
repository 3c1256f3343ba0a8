import itertools

import numpy as np
import pytest

from lipread.drawn import Speaker
from lipread.face.search import SearchTimer
from lipread.video.files import read_frames
from tests.runtime.face.scenes import film, first_image, is_on, placed, real_portraits, track

MIDDLE = 320 + 240j
ROOM = np.tile(np.arange(160, dtype=np.uint8)[:, np.newaxis], (120, 1, 3))


def search_times(images):
    timer = SearchTimer()
    return [frame.time_s for frame in film(images) if timer.is_due(frame)]


def is_on_drawn(mouth, take, size_wh=(640, 480)):
    return is_on(mouth, take.face_at(mouth.time_s, size_wh).to_frame(0.36j))


@pytest.mark.parametrize(
    ("size_wh", "width_px"),
    [((640, 480), 50), ((640, 480), 480), ((360, 640), 360), ((1920, 1080), 50), ((64, 80), 56)],
)
def test_drawn_faces_from_50_px_to_filling_the_frame_are_found(size_wh, width_px):
    take = Speaker(3, 0.5 + 0.5j, width_px / min(size_wh)).say()
    [mouth] = track(film([first_image(take, size_wh)]))
    assert is_on_drawn(mouth, take, size_wh)


@pytest.mark.parametrize(
    ("width_px", "tilt_deg"),
    [(50, 0), (480, 0), (70, 90), *((160, tilt) for tilt in (30, 45, -60, 75, -90, 180))],
)
def test_real_faces_of_any_size_and_tilt_are_found_on_the_first_frame(data, width_px, tilt_deg):
    for portrait in real_portraits(data):
        image, lips = placed(portrait, MIDDLE, width_px, tilt_deg)
        assert is_on(track(film([image]))[0], lips, tolerance=0.1)


@pytest.mark.parametrize("turned", [False, True])
def test_a_fringe_is_not_taken_for_the_beard_of_a_face_the_other_way_up(data, turned):
    for frame in list(read_frames(data / "grid/s1/bgwi1a.mp4"))[30:50]:
        mirrored = frame.image[::-1] if turned else frame.image[:, ::-1]
        [mouth] = track(film([np.ascontiguousarray(mirrored)]))
        assert (mouth.window.across.real < 0) == turned


def test_a_face_too_small_to_read_is_not_followed():
    assert all(mouth.crop is None for mouth in track(Speaker(size=22 / 480).say().frames()))


@pytest.mark.parametrize("tilt_deg", [0, 60, 90, -90])
def test_the_person_in_bed_is_preferred_to_one_standing_behind(tilt_deg):
    patient = Speaker(1, 0.65 + 0.6j, 0.35, tilt_deg).say()
    behind = Speaker(2, 0.15 + 0.25j, 0.16).say()
    [mouth] = track(film([first_image(patient, others=[behind])]))
    assert is_on_drawn(mouth, patient)


def test_the_larger_of_two_faces_wins_the_first_frame(data):
    portraits = real_portraits(data)
    for one, other in itertools.permutations(portraits[:5], 2):
        large, lips = placed(one, 160 + 240j, 130)
        small, _ = placed(other, 480 + 240j, 100)
        assert is_on(track(film([np.hstack([large[:, :320], small[:, 320:]])]))[0], lips)


@pytest.mark.parametrize("name", ["again", "brother", "please", "yes"])
def test_hands_and_a_skull_on_a_shirt_are_not_taken_for_the_face(data, name):
    frames = list(read_frames(data / "no-speech" / f"{name}.mkv"))
    assert all(is_on(mouth, 300 + 130j, tolerance=1) for mouth in track(frames))

    below_the_chin = film(np.ascontiguousarray(frame.image[180:]) for frame in frames)
    assert all(mouth.crop is None for mouth in track(below_the_chin))


def test_a_still_room_is_searched_rarely_but_for_ever():
    gaps_s = np.diff(search_times([ROOM] * 750))
    assert gaps_s[0] < 0.1
    assert gaps_s[-3:] == pytest.approx(4, abs=0.1)


def test_a_change_in_a_still_room_is_searched_at_once():
    entered = ROOM.copy()
    entered[40:55, 20:32] = 200
    times_s = search_times([ROOM] * 300 + [entered] * 25)
    assert any(12 <= time_s <= 12.7 for time_s in times_s)


def test_blank_opening_frames_use_up_no_search():
    assert search_times([np.full_like(ROOM, 128)] * 100 + [ROOM] * 3) == [4.0, 4.08]
