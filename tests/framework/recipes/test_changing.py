"""Changing a default recipe without restating it: the measure at the top, and edits of lists."""

import json

import pytest

import quillprint as qp
from quillprint.recipes.loading import resolve
from quillprint_plugins.similarity.cosine import Cosine
from quillprint_plugins.similarity.minkowski import Manhattan

VIEWS = "verifier.kernel.views"


def views(recipe):
    return [(type(v.features).__name__, v.weight) for v in recipe.verifier.kernel.views]


@pytest.mark.parametrize(
    ("name", "holder"),
    [
        ("verify", lambda recipe: recipe.verifier.kernel),
        ("impostors", lambda recipe: recipe.verifier),
        ("rank-impostors", lambda recipe: recipe.verifier),
        ("burrows-delta", lambda recipe: recipe.attributor),
        ("cosine-delta", lambda recipe: recipe.attributor),
        ("explore", lambda recipe: recipe),
    ],
)
def test_the_measure_at_the_top_reaches_the_components(name, holder):
    change = {"similarity": "manhattan"}
    changed = qp.load_recipe(name, change)
    assert holder(changed).similarity == Manhattan()
    assert resolve(qp.load_recipe(name), None, change) == changed
    assert (
        holder(qp.load_recipe(changed.to_dict(), {"similarity": "cosine"})).similarity == Cosine()
    )


def test_a_component_keeps_its_own_measure():
    recipe = qp.load_recipe("impostors", {"similarity": "burrows", "verifier.similarity": "cosine"})
    assert recipe.verifier.similarity == Cosine()
    assert qp.load_recipe(recipe.to_dict()) == recipe


@pytest.mark.parametrize(
    ("name", "measure", "message"),
    [
        ("svm", "cosine", "no component of this recipe takes a measure"),
        ("verify", "cosin", r'^verify: similarity: no [^\n]*Did you mean "cosine"\?$'),
        ("impostors", "minmax", "verifier.similarity: minmax is not defined on negative"),
    ],
)
def test_a_measure_that_cannot_serve_is_refused(name, measure, message):
    with pytest.raises(qp.RecipeError, match=message):
        qp.load_recipe(name, {"similarity": measure})


@pytest.mark.parametrize("name", ["verify", "attribute", "segment", "reuse", "style-cracks"])
def test_a_recipe_loads_from_its_own_dictionary(name):
    recipe = qp.load_recipe(name, {"seed": 7})
    assert qp.load_recipe(json.loads(json.dumps(recipe.to_dict()))) == recipe


@pytest.mark.parametrize(
    "change",
    [
        {f"{VIEWS}.add": {"features": "punctuation", "weight": 2}},
        {f"{VIEWS}.add": [{"features": "punctuation", "weight": 2}]},
        {f"{VIEWS}.add.features": "punctuation", f"{VIEWS}.add.weight": 2},
        {f"{VIEWS}.6.features": "punctuation", f"{VIEWS}.6.weight": 2},
    ],
)
def test_a_view_is_added_to_the_default_ones(change):
    default = qp.load_recipe("verify")
    for source in ("verify", default, default.to_dict()):
        assert views(resolve(source, None, change)) == [*views(default), ("Punctuation", 2)]


def test_each_extending_recipe_edits_the_list_of_the_one_before(tmp_path):
    first, second = tmp_path / "first.toml", tmp_path / "second.toml"
    first.write_text(f'extends = "verify"\n[[{VIEWS}.add]]\nfeatures = "punctuation"\n')
    second.write_text(
        f'extends = "first.toml"\n[{VIEWS}]\nremove = [0, 1]\n6.weight = 3\nadd.features = "words"'
    )
    default = views(qp.load_recipe("verify"))
    assert views(qp.load_recipe(second)) == [*default[2:], ("Punctuation", 3), ("Words", 1)]


@pytest.mark.parametrize("change", [{f"{VIEWS}.remove": 6}, {f"{VIEWS}.7.features": "words"}])
def test_a_place_beyond_the_list_is_refused(change):
    with pytest.raises(qp.RecipeError, match="is no place in a list of 6"):
        qp.load_recipe("verify", change)
