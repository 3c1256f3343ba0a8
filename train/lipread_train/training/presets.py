"""Named recipes, and the choice of one for a data set."""

from typing import Any

from lipread.common.errors import WrongCallError
from lipread_train.papers.presets import PAPER_PRESETS
from lipread_train.training.recipe import Recipe, changed

SMALL_SET_CLIPS = 3000
"""Below this, fine-tuning the shipped model is the default."""

PRESETS: dict[str, dict[str, Any]] = {"default": {}, **PAPER_PRESETS}

_FINE_TUNING = {
    "learning_rate": 0.004,
    "speaker_balance": 0.0,
    "no_word_share": 0.07,
    "label_smoothing": 0.03,
    # Telling a word from one that is nearly like it takes a long and gentle finish.
    "augmentation": {
        "zoom": 0.15,
        "shift": 0.07,
        "other_face": 0.2,
        "loose_bounds": 0.1,
        "low_frame_rate": 0.05,
        "gentle_finish": 0.45,
        "gentleness": 0.75,
    },
}
_VIEWS_OF_EACH_CLIP = 2
_VIEWS_WITH_MADE_UP_WORDS = 5
"""Where a word ends is learnt long after which word is which."""
_LEAST_STEPS, _MOST_STEPS = 20, 200


def choose_recipe(
    preset: str | None, base: Recipe | None, clip_count: int, changes: dict[str, Any]
) -> Recipe:
    """The preset, fitted to the size of the data and to `base`, with the user's `changes` last."""
    recipe = changed(Recipe(), PRESETS[preset or "default"])
    views = _VIEWS_WITH_MADE_UP_WORDS if recipe.made_up_share else _VIEWS_OF_EACH_CLIP
    steps = round(views * clip_count / recipe.batch_size)
    recipe = changed(recipe, {"steps_per_epoch": min(max(steps, _LEAST_STEPS), _MOST_STEPS)})
    if base:
        shape = {"preprocessing": base.preprocessing, "architecture": base.architecture}
        recipe = changed(recipe, shape | (_FINE_TUNING if clip_count < SMALL_SET_CLIPS else {}))
    try:
        recipe = changed(recipe, changes)
    except ValueError as error:
        raise WrongCallError(f"bad setting: {error}") from error
    if base and recipe.architecture.shape != base.architecture.shape:
        raise WrongCallError("a fine-tuned network keeps its architecture; add --from none")
    return recipe
