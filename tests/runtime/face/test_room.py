"""Whom to follow. The people are drawn, and pasted side by side."""

import functools

import cv2
import numpy as np
import pytest

from lipread import LipReader, LipreadError
from lipread.drawn import Speaker
from lipread.face.mouths import MouthInFace
from lipread.face.seen import Box
from lipread.pipeline import Pipeline
from lipread.segment.clip import Timing
from lipread.video.files import read_frames
from lipread.video.frames import Frame
from tests.runtime.face.scenes import film, mtcnn

FPS, HALF_WH = 15, (200, 200)
USER, OTHER = Speaker(1, 0.5 + 0.5j, 0.36), Speaker(2, 0.5 + 0.5j, 0.5)
EMPTY = np.full((*HALF_WH, 3), 120, np.uint8)


@functools.cache
def saying(speaker, *words, take=0):
    return [frame.image for frame in speaker.say(*words, take=take).frames(FPS, HALF_WH)]


def still(image, seconds):
    return [image] * round(seconds * FPS)


def beside(left, right):
    """The last picture on the left stays for as long as the right goes on."""
    return list(
        film((np.hstack([left[min(i, len(left) - 1)], r]) for i, r in enumerate(right)), FPS)
    )


def side(moment):
    window = moment.mouth.window
    return window and ("user" if window.centre.real > HALF_WH[0] else "other")


def watcher(region=None):
    return Pipeline(lambda: MouthInFace(mtcnn(), region=region))


def words(moments):
    return [
        heard.reading.word for moment in moments for heard in moment.heard if heard.reading.word
    ]


PHOTO = saying(OTHER)[:1]
TALK = saying(OTHER, "one", "four", "five", "one", "four", "five")
SPEECH = saying(USER, "one", "four", take=9)


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    reader = LipReader(profile=tmp_path_factory.mktemp("room") / "user", create=True)
    for word in ("one", "four", "five"):
        for take in range(3):
            clip = watcher().read_clip(film(saying(USER, word, take=take), FPS), Timing())
            reader.profile.add(word, clip.utterance)
    reader.recogniser()
    return reader


def test_a_speaker_is_preferred_to_a_larger_photo_and_loses_no_word():
    moments = list(watcher().watch(beside(PHOTO, still(SPEECH[0], 1) + SPEECH)))
    assert (side(moments[0]), side(moments[-1])) == ("other", "user")
    alone = list(watcher().watch(beside([EMPTY], still(SPEECH[0], 1) + SPEECH)))
    bounds = [[(h.start_s, h.end_s) for m in run for h in m.heard] for run in (moments, alone)]
    assert len(bounds[0]) == 2 and np.allclose(*bounds, atol=0.1)


def test_a_clip_is_read_from_the_speaker_and_not_the_photo(reader):
    frames = beside(PHOTO, saying(USER, "four", take=9))
    assert reader.pipeline(False).read_clip(frames, Timing()).reading.word == "four"


def test_a_silent_newcomer_is_preferred_to_a_photo_that_has_hung_there():
    moments = list(watcher().watch(beside(PHOTO, still(EMPTY, 7) + still(SPEECH[0], 2))))
    assert [(face.followed, face.alive) for face in moments[-1].faces] == [(0, 0), (1, 1)]
    assert not moments[-1].undecided


@pytest.fixture
def real(data, tmp_path):
    """Drawn mouths are all alike. A reader, its owner's sentence, a visitor's, and other talk."""
    owner, visitor = (data / "javanese" / name / "sentence1" for name in ("j06", "j10"))
    reader = LipReader(profile=tmp_path / "owner", create=True)
    for path in sorted(owner.iterdir())[:3]:
        reader.teach("sentence", path, 0.1, 5)
    reader.recogniser()

    def said(folder, side_px):
        frames = list(read_frames(min(folder.iterdir())))[::2]
        views = [frame.image[:side_px, (360 - side_px) // 2 :][:, :side_px] for frame in frames]
        images = [cv2.resize(view, HALF_WH, interpolation=cv2.INTER_AREA) for view in views]
        return still(images[0], 1) + images + still(images[-1], 1.5)

    return reader, said(owner, 270), said(visitor, 220), said(visitor.with_name("sentence3"), 220)


def test_the_owner_is_preferred_to_a_larger_face_that_came_first_and_talks(real):
    reader, owner, _, talk = real
    frames = beside(talk, [EMPTY] * len(talk) + still(owner[0], 2))
    moments = list(reader.pipeline(False).watch(frames))
    assert side(moments[len(talk)]) == "other" and moments[len(talk)].stranger
    assert side(moments[-1]) == "user" and not moments[-1].stranger and moments[-1].undecided


def test_a_visitor_is_not_read_while_the_owner_is_away_and_the_owner_is_on_return(real):
    reader, owner, visitor, _ = real
    frames = beside(still(visitor[0], 14) + visitor, owner + still(EMPTY, 40) + owner)
    moments = list(reader.pipeline(False).watch(frames))
    assert words(moments) == ["sentence"] * 2
    assert "other" not in map(side, moments[2 * FPS :])


def test_a_tap_holds_against_talk_and_across_a_break_in_the_video():
    pipeline, frames = watcher(), beside(TALK, still(SPEECH[0], 5))
    before = [pipeline.step(frame) for frame in frames[: 2 * FPS]][-1]
    assert side(before) == "other" and before.undecided
    pipeline.follow(99)
    pipeline.follow(next(face.id for face in before.faces if not face.followed))
    after = [pipeline.step(frame) for frame in frames[2 * FPS : 3 * FPS] + frames[4 * FPS :]]
    assert all(side(moment) == "user" and not moment.undecided for moment in after)


def test_only_a_face_in_the_region_is_followed():
    frames = beside(TALK, still(EMPTY, 1.5) + still(SPEECH[0], 2))
    moments = list(watcher(Box.from_percent([50, 0, 50, 100])).watch(frames))
    assert {side(moment) for moment in moments} == {None, "user"}
    assert len(moments[-1].faces) == 2 and not moments[-1].undecided


@pytest.mark.parametrize(
    "region", [[1, 2, 3], [60, 0, 50, 100], [0, 0, 0, 9], "left", [np.nan] * 4]
)
def test_a_region_must_lie_in_the_picture(region):
    with pytest.raises(LipreadError, match="percent"):
        LipReader(region=region)


def test_a_lens_is_asked_once_for_the_face_and_again_for_another():
    class Lens(list):
        def focus_on(self, centre, width_px):
            self.append(centre.real > HALF_WH[0])

    lens, finder = Lens(), MouthInFace(mtcnn())
    for frame in beside(PHOTO, still(EMPTY, 4) + SPEECH + still(SPEECH[-1], 5)):
        finder.find(Frame(frame.time_s, frame.image, lens))
    assert lens == [False, True]
