"""Each kind of file must give the network what the clean clip gives it."""

import functools

import numpy as np
import pytest

from lipread import LipReader
from lipread.recognise.words.preprocessing import Preprocessing
from lipread.segment.clip import Timing
from lipread.video.files import read_frames
from lipread_train.measure.variant_kinds import CLEAN, VARIANTS, make_variant
from tests.runtime.clips import clip_of, needs_ffmpeg

pytestmark = needs_ffmpeg
PREPROCESSING = Preprocessing(frames=12, width=40, height=32, view=0.68)
reader = functools.cache(LipReader)


@pytest.fixture(scope="module", params=["drawn", "real"])
def motion_in(request, tmp_path_factory):
    if request.param == "real":
        source, cut_s = request.getfixturevalue("data") / "originals/grid/s5/bbae8n.mpg", 0.8
    else:
        source, cut_s = clip_of("five"), 0.48

    @functools.cache
    def motion(variant):
        path = make_variant(source, variant, tmp_path_factory.mktemp("variant"), cut_s, 0.72)
        timing = Timing(0.12 + variant.delay_s, 0.56 + variant.delay_s, variant.fps)
        channels = PREPROCESSING.network_input(reader().utterance_in(path, timing, False))
        # Blocks of 4x4, so that noise and a shift of one pixel count for little.
        return channels[..., 1].reshape(-1, 8, 4, 5, 4).mean(axis=(2, 4)).ravel()

    return motion


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.name)
def test_the_lips_move_as_in_the_clean_clip(motion_in, variant):
    # Heavy noise or 10 fps leaves about 0.75; a clock that is three frames off leaves about 0.
    least = 0.7 if "noise" in variant.filters or variant.least_share < 0.9 else 0.85
    assert np.corrcoef(motion_in(CLEAN), motion_in(variant))[0, 1] > least


@pytest.mark.parametrize("variant", [v for v in VARIANTS if v.rotation_deg], ids=lambda v: v.name)
def test_rotation_metadata_gives_an_upright_picture(tmp_path, variant):
    upright = next(read_frames(clip_of("five"))).image
    turned = next(read_frames(make_variant(clip_of("five"), variant, tmp_path, 0, 0.12))).image
    assert np.abs(turned.astype(int) - upright).mean() < 4
