"""Changing a default recipe without restating it: the measure at the top, and edits of lists."""

import json

import attrs
import pytest

import quillprint as qp
from quillprint.recipes.building import Builder
from quillprint.recipes.edits import in_order, merge
from quillprint.recipes.loading import parse_setting, resolve
from quillprint.recipes.tables import name_of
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


def changed(recipe, settings):
    return qp.load_recipe(recipe, dict(in_order(map(parse_setting, settings.split()))))


@pytest.mark.parametrize(
    ("settings", "added"),
    [
        ("add.features=words", [("Punctuation", 1), ("Words", 1)]),
        ("add={features='words'}", [("Punctuation", 1), ("Words", 1)]),
        ("6.weight=3", [("Punctuation", 3)]),
        ("remove=6 add.features=words 6.weight=3", [("Words", 3)]),
        ("add.features=words remove=6 remove=6", []),
        (
            "add.features=words add.features.top=9 add.weight=2 add.features=frames add.weight=3",
            [("Punctuation", 1), ("Words", 2), ("Frames", 3)],
        ),
    ],
)
def test_each_override_edits_the_list_that_the_one_before_has_left(settings, added):
    file = {"extends": "verify", "verifier": {"kernel": {"views": {}}}}
    file["verifier"]["kernel"]["views"]["add"] = {"features": "punctuation"}
    settings = " ".join(f"{VIEWS}.{setting}" for setting in settings.split())
    for source in (file, qp.load_recipe(file)):
        assert views(changed(source, settings)) == [*views(qp.load_recipe("verify")), *added]


@pytest.mark.parametrize(
    "settings",
    [
        "features.transforms.add=root features.transforms.add=zscore",
        "features.transforms.add.use=root features.transforms.add.use=zscore",
        "features.transforms=['root'] features.transforms={add='zscore'}",
        "features.transforms.add=cull features.transforms=['root'] features.transforms.add=zscore",
    ],
)
def test_add_can_be_repeated(settings):
    transforms = changed("features", f"features=words {settings}").features.transforms
    assert list(map(name_of, transforms)) == ["root", "zscore"]


@pytest.mark.parametrize(
    ("settings", "sizes"),
    [("", (4, 2)), ("features.n=3", (3, 2)), ("features.n.add=1", (4, 1, 2))],
)
def test_a_single_item_is_a_list_of_one(settings, sizes):
    recipe = changed("features", f"features=characters {settings} features.n.add=2")
    assert recipe.features.n == sizes


def test_so_is_a_single_item_in_the_recipe_that_is_extended(tmp_path):
    (first := tmp_path / "first.toml").write_text('extends = "features"\nfeatures.n = 3')
    recipe = qp.load_recipe({"extends": first, "features": {"n": {"add": 2}}})
    assert recipe.features.n == (3, 2)


def test_a_key_that_is_set_twice_keeps_its_last_place():
    recipe = changed("features", "features.top=5 features=characters features.top=9")
    assert (name_of(recipe.features), recipe.features.top) == ("characters", 9)


def test_added_guards_gather(tmp_path):
    (first := tmp_path / "first.toml").write_text('extends = "verify"\nguards.add = "repeats"')
    for recipe in (
        changed("verify", "guards.add=repeats guards.add=boilerplate"),
        changed(first, "guards.add=boilerplate"),
        changed(qp.load_recipe(first), "guards.add=['boilerplate']"),
        changed(first, "guards.add={use='boilerplate'}"),
        qp.load_recipe({"extends": first, "guards": {"add": "boilerplate"}}),
    ):
        assert list(map(name_of, recipe.guards.add)) == ["repeats", "boilerplate"]


def test_an_option_may_have_the_name_of_an_edit():
    @attrs.frozen
    class Options:
        add: int = 0
        remove: bool = False

    table = merge({"add": 1, "remove": False}, {"remove": True})
    assert Builder().instance(Options, table) == Options(1, remove=True)


@pytest.mark.parametrize("settings", ["seed=1 seed.add=2", "verifier.add=1 verifier.add=2"])
def test_what_is_no_list_cannot_be_edited(settings):
    with pytest.raises(qp.RecipeError, match=r"^verify: (seed: must be|verifier.add: there is no)"):
        changed("verify", settings)


def test_a_component_that_declines_the_measure_at_the_top_still_does_when_written():
    recipe = qp.load_recipe("segment", {"similarity": "manhattan", "segmenter.similarity": "none"})
    assert recipe.segmenter.similarity is None
    assert (
        qp.load_recipe(recipe.to_dict()) == recipe == qp.load_recipe(recipe, {"seed": recipe.seed})
    )


def test_the_command_line_applies_every_setting_in_order(cli, tmp_path):
    (path := tmp_path / "text.txt").write_text("One two three two.")
    settings = "features.top=5 features=characters features.n.add=2 features.n.add=1 features.top=9"
    (line,) = cli("features", str(path), "--json", *(f"--set={s}" for s in settings.split())).lines
    features = line["provenance"]["recipe"]["features"]
    assert (features["n"], features["top"]) == ([4, 2, 1], 9)
