"""The JSON Schemas, checked by an independent validator against real lines and recipes."""

import json
import tomllib
from functools import cache
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

import quillprint as qp
from quillprint.discovery import RECIPE, catalogue
from quillprint.tasks import LINES

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
CASE = "letters/questioned.txt --known letters/known"
CHOICE = "letters/questioned.txt --candidates letters/others"
# A task that is not listed here is run on the essays.
CALLS = {
    "verify": [CASE, f"{CASE} --reference letters/others", f"{CASE} --set guards.min_words=9000"],
    "attribute": [f"{CHOICE} --window 100", f"{CHOICE} --reference letters/others"],
    "screen": ["class/essay-3 --earlier class/essay-1 class/essay-2 --sources class/readings"],
    "explore": ["letters/others", "letters/others --zeta poet"],
    "evaluate": ["letters/others --recipe cosine-delta --sweep attributor.features.top=1,50"],
}
RECIPES = catalogue().of_kind(RECIPE)


@cache
def validator(name):
    return Draft202012Validator(qp.schema(name))


@pytest.mark.parametrize("task", LINES)
def test_every_line_of_a_task_validates(task, cli, monkeypatch):
    monkeypatch.chdir(EXAMPLES)
    schema = json.loads(cli("schema", task).out)
    Draft202012Validator.check_schema(schema)
    assert schema == qp.schema(task)
    for call in CALLS.get(task, ["essays"]):
        ran = cli(task, *call.split(), "--json")
        lines = [json.loads(line) for line in ran.out.splitlines()]
        assert lines, ran.err
        for line in lines:
            validator(task).validate(line)
            assert set(line) == set(schema["properties"]) == set(schema["required"])
        assert not validator(task).is_valid(lines[0] | {"warnings": "one"})


def test_a_wrong_verdict_or_score_does_not_validate():
    line = qp.verify(EXAMPLES / "letters/questioned.txt", EXAMPLES / "letters/known").to_dict()
    assert validator("verify").is_valid(line)
    for wrong in ({"verdict": "maybe"}, {"score": None}, {"provenance": {}}):
        assert not validator("verify").is_valid(line | wrong)


def test_an_unknown_schema_is_refused(cli):
    ran = cli("schema", "verfy")
    assert ran.code == 2 and 'Did you mean "verify"?' in ran.err


def test_the_schema_of_recipes_is_valid_json_schema(cli):
    Draft202012Validator.check_schema(json.loads(cli("schema", "recipe").out))


@pytest.mark.parametrize("entry", RECIPES, ids=lambda entry: entry.name)
def test_every_bundled_recipe_validates_and_its_form_gives_it_back(entry):
    validator("recipe").validate(tomllib.loads(Path(entry.target).read_text("utf-8")))
    recipe = qp.load_recipe(entry.name)
    validator("recipe").validate(recipe.to_dict())
    form = qp.options_schema(recipe)
    defaults = {key: option["default"] for key, option in form["properties"].items()}
    Draft202012Validator(form).validate(defaults)
    assert qp.load_untrusted_recipe(entry.name, defaults) == recipe


@pytest.mark.parametrize(
    ("text", "is_right"),
    [
        ('task = "verify"\nverifier = "impostors"', True),
        ('task = "verify"\nverifier = "quillprint/impostors"\nguards = ["length"]', True),
        ('extends = "impostors"\nverifier.iterations = 5\ncalibrator = "none"', True),
        ('extends = "verify"\nguards.run.remove = 0', True),
        ('task = "verify"', False),
        ('verifier = "impostors"', False),
        ('task = "verify"\nverifier = "imposters"', False),
        ('task = "verify"\nverifier = { use = "impostors", iteration = 5 }', False),
        ('task = "verify"\nverifier = { use = "impostors", iterations = 0 }', False),
        ('task = "verify"\nverifier = { use = "impostors", iterations = "5" }', False),
        ('task = "verify"\nverifier = { use = "impostors", similarity = "words" }', False),
        ('extends = "verify"\nattributor = "delta"', False),
        ('extends = "explore"\nconsensus.sizes = [0]', False),
        ('extends = "verify"\nformat = 2', False),
    ],
)
def test_the_schema_agrees_with_loading(text, is_right):
    table = tomllib.loads(text)
    assert validator("recipe").is_valid(table) is is_right
    if is_right:
        qp.load_recipe(table)
    else:
        with pytest.raises(qp.RecipeError):
            qp.load_recipe(table)


def test_an_error_points_to_the_key_that_is_wrong():
    table = {"task": "verify", "verifier": {"use": "impostors", "iterations": 0}}
    found = [list(error.path) for error in validator("recipe").iter_errors(table)]
    assert found == [["verifier", "iterations"]]


def test_a_form_has_help_defaults_bounds_and_choices():
    options = qp.options_schema(qp.load_recipe("impostors", {"verifier.iterations": 7}))
    rounds = options["properties"]["verifier.iterations"]
    assert (rounds["type"], rounds["default"], rounds["minimum"]) == ("integer", 7, 1)
    assert rounds["description"]
    assert "unmasking" in options["properties"]["verifier"]["enum"]


def test_options_that_name_files_are_marked():
    definitions = qp.schema("recipe")["$defs"]
    for entry in catalogue().of_kind("feature_extractor"):
        options = definitions[f"{entry.kind}.{entry.name}"]["properties"].values()
        if hasattr(entry.load(), "read_files"):
            assert any(option.get("x-local-path") for option in options), entry.name
    form = qp.options_schema(qp.load_recipe("features", {"features": "synonyms"}))["properties"]
    marked = [key for key, option in form.items() if "x-local-path" in option]
    assert marked == ["features.thesaurus"]


def test_an_untrusted_recipe_can_name_no_file(tmp_path):
    (path := tmp_path / "mine.toml").write_text('extends = "features"')
    for source in (str(path), {"extends": str(path)}):
        assert qp.load_recipe(source).task == "features"
        with pytest.raises(qp.RecipeError) as caught:
            qp.load_untrusted_recipe(source)
        assert caught.value.code == "unknown-name"
    named = {"use": "sentiment", "lexicon": str(path)}
    for call in (("features", {"features": named}), ({"task": "features", "features": named},)):
        with pytest.raises(qp.RecipeError) as caught:
            qp.load_untrusted_recipe(*call)
        assert (caught.value.code, caught.value.key) == ("local-path", "features.lexicon")
    lines = {"features": {"use": "sentiment", "lexicon": ["good 1"]}}
    assert qp.load_untrusted_recipe("features", lines).features.lexicon == ("good 1",)
