import json

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import quillprint as qp
from quillprint.discovery import RECIPE, catalogue
from quillprint.recipes.assembly import build_recipe
from quillprint.recipes.building import Builder
from quillprint.recipes.loading import parse_setting
from quillprint_plugins.similarity.minkowski import Euclidean

HEAD = 'format = 1\ntask = "verify"\n'


@pytest.fixture
def load(tmp_path):
    def load(text, name="my.toml", **overrides):
        (tmp_path / name).write_text(text, "utf-8")
        return qp.load_recipe(tmp_path / name, overrides)

    return load


@pytest.mark.parametrize("name", [entry.name for entry in catalogue().of_kind(RECIPE)])
def test_a_resolved_recipe_gives_the_same_recipe(name):
    recipe = qp.load_recipe(name, {"seed": 7})
    assert recipe.description
    assert build_recipe(json.loads(json.dumps(recipe.to_dict())), name) == recipe


def test_every_error_is_reported_at_once(load):
    with pytest.raises(qp.RecipeError) as raised:
        load(
            HEAD + '[verifier]\nuse = "impostors"\niteratons = 5\nsimilarity = "cosin"\n'
            'feature_share = 2\naggregate = "nerst"\nfeatures.lowercase = "no"'
        )
    assert sorted(line.partition("my.toml: ")[2] for line in str(raised.value).splitlines()) == [
        'verifier.aggregate: must be "centroid" or "nearest", not "nerst". Did you mean "nearest"?',
        "verifier.feature_share: must be at most 1, not 2.0.",
        'verifier.features.lowercase: must be true or false, not "no".',
        'verifier.iteratons: there is no such key. Did you mean "iterations"?',
        'verifier.similarity: no similarity measure is named "cosin". Did you mean "cosine"?',
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD, "verifier: is missing"),
        (HEAD + 'verifier = "os.system"', "looks like an import path"),
        (HEAD + 'verifier = "quillprint_plugins.verifiers.impostors:Impostors"', "import path"),
        (HEAD + 'verifier = { use = "impostors", iterations = true }', "a whole number, not true"),
        (HEAD + 'verifier = { use = "impostors", feature_share = nan }', "a number, not NaN"),
        (HEAD + 'verifier = { use = "impostors", similarity = "minmax" }', "verifier.similarity"),
        (HEAD + 'language = "Czech"\nverifier = "impostors"', "language: must be an ISO"),
        ('task = "verfy"', 'Did you mean "verify"'),
        ('format = 2\ntask = "verify"', "needs a newer quillprint"),
        ('extends = "my.toml"', "comes back to itself"),
        ('extends = "impostor"', 'Did you mean "impostors"'),
        ("task = ", "not a valid TOML recipe"),
        ("a = " + "[" * 5000, "nested too deeply"),
    ],
)
def test_a_wrong_recipe_is_refused_with_its_cause(load, text, message):
    with pytest.raises(qp.RecipeError, match=message):
        load(text)


def test_extending_changes_only_the_keys_given(load):
    load('extends = "impostors"\nverifier.features.top = 50', "parent.toml")
    verifier = load('extends = "parent.toml"\nverifier.iterations = 7').verifier
    assert (verifier.iterations, verifier.features.top) == (7, 50)
    assert verifier.features.scale == qp.load_recipe("impostors").verifier.features.scale


def test_extending_with_another_component_drops_the_old_options(load):
    recipe = load('extends = "impostors"\nverifier = { use = "unmasking", rounds = 4 }')
    assert (type(recipe.verifier).__name__, recipe.verifier.rounds) == ("Unmasking", 4)


def test_an_override_reaches_into_a_name_a_default_and_a_list(load):
    overrides = {"verifier.features.top": 9, "verifier.features.scale": "none"}
    features = load(HEAD + 'verifier = "impostors"', **overrides).verifier.features
    assert (features.top, features.scale) == (9, None)
    text = HEAD + 'verifier = { use = "impostors", features.transforms = ["zscore"] }'
    text += "\n"
    overrides = {"verifier.features.transforms.0.sample": True}
    assert load(text, **overrides).verifier.features.transforms[0].sample


def test_the_recipes_seed_reaches_components_that_have_none_of_their_own():
    assert qp.load_recipe("impostors", {"seed": 7}).verifier.seed == 7
    assert qp.load_recipe("impostors", {"seed": 7, "verifier.seed": 42}).verifier.seed == 42


@pytest.mark.parametrize(
    ("setting", "value"),
    [("k=5", 5), ("k=cosine", "cosine"), ("k=[1, 2]", [1, 2]), ('k={use="a"}', {"use": "a"})],
)
def test_settings(setting, value):
    assert parse_setting(setting) == ("k", value)


def test_a_folder_does_not_hide_a_named_recipe(tmp_path, monkeypatch):
    (tmp_path / "impostors").mkdir()
    monkeypatch.chdir(tmp_path)
    assert qp.load_recipe("impostors").task == "verify"


def _keys(table, prefix=""):
    for key, value in table.items() if isinstance(table, dict) else enumerate(table):
        yield f"{prefix}{key}"
        if isinstance(value, dict | list):
            yield from _keys(value, f"{prefix}{key}.")


NAMES = st.sampled_from(sorted({entry.name for entry in catalogue().entries} | {"none", "use"}))
VALUES = st.recursive(
    st.booleans() | st.integers() | st.floats() | st.text(max_size=3) | st.dates() | NAMES,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("use") | NAMES, inner),
    max_leaves=4,
)


@pytest.mark.parametrize("name", ["impostors", "verify", "attribute", "svdplag", "style-cracks"])
@given(choices=st.data())
def test_any_value_at_any_key_is_taken_or_refused_clearly(name, choices):
    table = qp.load_recipe(name).to_dict()
    key = choices.draw(st.sampled_from(list(_keys(table)))) + choices.draw(
        st.sampled_from(["", "", ".0", ".use"])
    )
    try:
        recipe = build_recipe(table, "fuzzed", {key: choices.draw(VALUES)})
    except qp.RecipeError as error:
        assert str(error).startswith(("fuzzed: ", key))
    else:
        assert build_recipe(recipe.to_dict(), "again") == recipe


def test_a_setting_reaches_into_defaults_that_the_file_does_not_write():
    overrides = {"verifier": "impostors", "verifier.features.scale.sample": True}
    features = qp.load_recipe("verify", overrides).verifier.features
    assert (features.top, features.scale.sample) == (200, True)

    overrides = {"segmenter": "kmeans", "segmenter.function_words.transforms.0.top": 7}
    pruning, tfidf = qp.load_recipe("segment", overrides).segmenter.function_words.transforms
    assert (pruning.top, tfidf.smooth) == (7, True)
    with pytest.raises(qp.RecipeError, match='transforms: "3" is no place in a list of 2'):
        qp.load_recipe("segment", overrides | {"segmenter.function_words.transforms.3.top": 7})


def test_overrides_take_pythons_own_values_and_are_left_as_they_were():
    table, measure = {"use": "words", "n": np.arange(1, 3)}, Euclidean()
    overrides = {"verifier.features": table, "verifier.features.top": np.int64(5)}
    verifier = qp.load_recipe("impostors", overrides | {"verifier.similarity": measure}).verifier
    assert (verifier.features.n, verifier.features.top) == ((1, 2), 5)
    assert verifier.similarity is measure
    assert "top" not in table
    with pytest.raises(qp.RecipeError, match="must be a feature extractor"):
        qp.load_recipe("impostors", {"verifier.features": measure})


@pytest.mark.parametrize(
    ("name", "overrides", "cause"),
    [
        ("eder-delta", {"attributor.features.top": None}, "rank in frequency"),
        ("unmasking", {"verifier.max_chunks": 2}, "at least min_chunks"),
        ("lambdag", {"verifier.discount": 1e-300}, "at least 0.01"),
    ],
)
def test_options_that_would_give_wrong_numbers_are_refused(name, overrides, cause):
    with pytest.raises(qp.RecipeError, match=cause):
        qp.load_recipe(name, overrides)


@pytest.mark.parametrize(("name", "key"), [("synonyms", "thesaurus"), ("sentiment", "lexicon")])
def test_a_word_list_in_nobodys_home_is_a_missing_file(name, key):
    overrides = {"features": {"use": name, key: "~no-such-user/list"}, "language": "en"}
    with pytest.raises(qp.InputError, match="cannot be read"):
        qp.extract_features("A good day.", overrides=overrides)


@attrs.frozen
class Nest:
    inner: "Nest | None" = None


@pytest.mark.parametrize(("depth", "problems"), [(40, 0), (42, 1)])
def test_tables_may_nest_forty_deep(depth, problems):
    table, builder = {}, Builder()
    for _ in range(depth):
        table = {"inner": table}
    builder.instance(Nest, table)
    assert sum("more than 40 deep" in str(problem) for problem in builder.problems) == problems
