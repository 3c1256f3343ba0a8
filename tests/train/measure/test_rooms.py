import numpy as np
import pytest

from lipread.face.window import Window
from lipread_train.measure.room_kinds import RECIPES, Footage, Picture, Setting

STEP_S = 1 / 15
IMAGES = np.random.default_rng(0).integers(40, 200, (90, 48, 64, 3), np.uint8)
TAKES = [None] * 15 + [0] * 15 + [None] * 15 + [1] * 15 + [None] * 30


@pytest.mark.parametrize("kind", RECIPES)
def test_a_recipe_changes_the_video_and_keeps_the_truth_in_step(kind):
    mouth, other = Window(32 + 24j, 30 + 0j), Footage(list(IMAGES[:5]), 25, 30)
    clean = [Picture(i * STEP_S, IMAGES[i], take, mouth) for i, take in enumerate(TAKES)]
    setting = Setting(np.random.default_rng(1), STEP_S, 30, 2, other, other)
    spoilt = list(RECIPES[kind](iter(clean), setting))
    assert len(spoilt) != len(clean) or not np.array_equal([p.image for p in spoilt], IMAGES)
    assert all(0 < step_s < 1.01 * STEP_S for step_s in np.diff([p.time_s for p in spoilt]))
    for take in (0, 1):
        times_s = [picture.time_s for picture in spoilt if picture.take == take and picture.mouth]
        assert 0.8 < times_s[-1] - times_s[0] < 1.5
    away_s = STEP_S * sum(picture.mouth is None for picture in spoilt)
    assert (away_s > 30) == ("leaves" in kind)
