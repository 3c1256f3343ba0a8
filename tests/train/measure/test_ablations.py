from lipread.common.numbers import DIGITS
from lipread_train.measure.ablations import _changes
from lipread_train.training.recipe import changed
from lipread_train.training.shipping import RECIPE


def test_each_row_is_a_recipe_of_its_own():
    recipes = [changed(RECIPE, changes) for changes in _changes({*DIGITS, "blue"}).values()]
    assert recipes[0] == RECIPE
    assert len(set(recipes)) == len(recipes)
