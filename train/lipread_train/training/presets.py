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
    "no_word_share": 0.12,
    "augmentation": {"zoom": 0.15, "shift": 0.07, "other_face": 0.2, "loose_bounds": 0.2},
}
_VIEWS_OF_EACH_CLIP = 2
_LEAST_STEPS, _MOST_STEPS = 20, 200


def choose_recipe(
    preset: str | None, base: Recipe | None, clip_count: int, changes: dict[str, Any]
) -> Recipe:
    """The preset, fitted to the size of the data and to `base`, with the user's `changes` last."""
    recipe = changed(Recipe(), PRESETS[preset or "default"])
    steps = round(_VIEWS_OF_EACH_CLIP * clip_count / recipe.batch_size)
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
