"""Scenes for the face stage's tests."""

import cmath
import functools
import math

import cv2
import numpy as np

from lipread.face.mouths import MouthInFace
from lipread.face.mtcnn import Mtcnn
from lipread.video.files import read_frames
from lipread.video.frames import Frame

mtcnn = functools.cache(Mtcnn)


def track(frames):
    finder = MouthInFace(mtcnn())
    return [finder.find(frame) for frame in frames]


def film(images, fps=25):
    return (Frame(index / fps, image) for index, image in enumerate(images))


def first_image(take, size_wh=(640, 480), **options):
    return next(take.frames(size_wh=size_wh, **options)).image


def real_portraits(data):
    """A frame of each GRID speaker. Some clips open on a grey frame, so it is a later one."""
    return [
        next(read_frames(min(speaker.glob("*.mp4")), start_s=0.4)).image
        for speaker in sorted((data / "grid").iterdir())
    ]


def placed(image, centre, width_px, tilt_deg=0, size_wh=(640, 480)):
    """The picture with its face at that place, and where its mouth then is."""
    [mouth] = track(film([image]))
    # A face is about 1.2 times as wide as the mouth crop.
    change = cmath.rect(width_px / 1.2, math.radians(tilt_deg)) / mouth.window.across
    shift = centre - change * mouth.face.window.centre
    matrix = np.array(
        [[change.real, -change.imag, shift.real], [change.imag, change.real, shift.imag]]
    )
    smooth = cv2.GaussianBlur(image, (0, 0), 0.4 / abs(change))
    moved = cv2.warpAffine(smooth, matrix, size_wh, borderMode=cv2.BORDER_REPLICATE)
    return moved, shift + change * mouth.window.centre


def with_head(image, other, centre, width_px):
    """Lay the head in the middle of `other` over `image`, at `centre`."""
    height, width = image.shape[:2]
    shift = centre - complex(width, height) / 2
    moved = cv2.warpAffine(
        other, np.array([[1, 0, shift.real], [0, 1, shift.imag]]), (width, height)
    )
    mask = np.zeros((height, width), np.uint8)
    cv2.ellipse(mask, ((centre.real, centre.imag), (1.25 * width_px, 1.75 * width_px), 0), 255, -1)
    return cv2.copyTo(moved, mask, image.copy())


def is_on(mouth, point, tolerance=0.2):
    return bool(mouth.window) and abs(mouth.window.centre - point) < tolerance * abs(
        mouth.window.across
    )
