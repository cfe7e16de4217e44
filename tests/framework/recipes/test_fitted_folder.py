import hashlib
import json
import random

import attrs
import numpy as np
import pytest

import quillprint as qp
from invented import corpus, prose
from quillprint_plugins.features.words import Words
from quillprint_plugins.languages.generic import Generic

CASE = prose(0, 0), [prose(0, 1), prose(0, 2)]


@pytest.fixture(scope="module")
def fitted():
    return qp.load_recipe("impostors").fit(corpus(range(1, 5), words=300))


@pytest.fixture
def folder(fitted, tmp_path):
    fitted.save(tmp_path / "fitted")
    return tmp_path / "fitted"


def rewrite_state(folder, change):
    """As a stranger could: the state altered, and its checksum made to match."""
    state = change((folder / "state.json").read_text())
    (folder / "state.json").write_text(state)
    manifest = json.loads((folder / "fitted.json").read_text())
    manifest["sha256"]["state.json"] = hashlib.sha256(state.encode()).hexdigest()
    (folder / "fitted.json").write_text(json.dumps(manifest))


def test_a_saved_recipe_answers_as_before(fitted, folder):
    assert qp.load_recipe(folder).verify(*CASE).to_dict() == fitted.verify(*CASE).to_dict()


def test_a_failed_write_leaves_the_old_folder(fitted, folder, monkeypatch):
    def full_disk(*_, **__):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(np, "savez", full_disk)
    with pytest.raises(qp.RecipeError, match="No space left"):
        fitted.save(folder)
    assert [path.name for path in folder.parent.iterdir()] == ["fitted"]
    assert qp.load_recipe(folder).verify(*CASE).score == fitted.verify(*CASE).score


def test_a_users_own_files_are_never_replaced(fitted, folder):
    (folder / ".DS_Store").write_text("")
    fitted.save(folder)
    (folder / "notes.txt").write_text("mine")
    with pytest.raises(qp.RecipeError, match="holds other things"):
        fitted.save(folder)
    assert (folder / "notes.txt").read_text() == "mine"


def test_a_folder_whose_line_ends_were_converted_still_opens(fitted, folder):
    for path in folder.glob("*.json"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert qp.load_recipe(folder).verify(*CASE).score == fitted.verify(*CASE).score


@pytest.fixture
def textless(tmp_path):
    """A folder that holds no texts, and so cannot be fitted again."""
    qp.fit(corpus(range(1, 5), words=300), "features").save(tmp_path / "features")
    return tmp_path / "features"


def test_a_changed_component_is_refused(textless, monkeypatch):
    monkeypatch.setattr(Words, "revision", 2, raising=False)
    with pytest.raises(qp.RecipeError, match='words" has changed'):
        qp.load_recipe(textless)


def test_a_fitted_recipe_takes_no_other_options(folder):
    assert qp.load_recipe(folder, {"seed": 42}).recipe.seed == 42
    with pytest.raises(qp.RecipeError, match="cannot be changed"):
        qp.load_recipe(folder, {"verifier.features.top": 5})


def test_only_stored_classes_can_be_made(textless):
    rewrite_state(textless, lambda state: state.replace('"ngrams"', '"subprocess.Popen"'))
    with pytest.raises(qp.RecipeError, match="none of its components knows"):
        qp.load_recipe(textless)


def refill(folder, tag, field, value):
    """Give a field another value; a function picks that from the nodes."""

    def change(state):
        nodes = json.loads(state)
        node = next(node for node in nodes if node.get("tag") == tag)
        node["fields"][field] = value(nodes) if callable(value) else value
        return json.dumps(nodes)

    rewrite_state(folder, change)


def first(kind):
    return lambda nodes: [[node["type"] for node in nodes].index(kind)]


def field_of(tag, field):
    return lambda nodes: next(node for node in nodes if node.get("tag") == tag)["fields"][field]


@pytest.mark.parametrize(
    ("recipe", "tag", "field", "value"),
    [
        ("cosine-delta", "fitted attributor", "ranker", first("array")),
        ("cosine-delta", "fitted attributor", "ranker", first("recipe")),
        ("cosine-delta", "delta ranker", "authors", field_of("delta ranker", "rows")),
        ("cosine-delta", "vectorizer", "steps", first("list")),
        ("verify", "calibrated method", "scored_trials", "x"),
        ("verify", "calibrated method", "reference", 0.5),
    ],
)
def test_a_part_of_the_wrong_type_is_refused_on_opening(tmp_path, recipe, tag, field, value):
    qp.fit(corpus(range(1, 3), 2, 100), recipe).save(tmp_path)
    refill(tmp_path, tag, field, value)
    with pytest.raises(qp.RecipeError, match=f'the {field} of its "{tag}" is not of the type'):
        qp.load_recipe(tmp_path)


@pytest.mark.parametrize("name", ["fitted.json", "state.json", "arrays.npz"])
def test_damage_is_refused_or_harmless(fitted, folder, name):
    whole, draw, refused = (folder / name).read_bytes(), random.Random(0), 0
    for _ in range(25):
        at = draw.randrange(len(whole))
        (folder / name).write_bytes(whole[:at] + draw.choice([b"", b"7" + whole[at + 1 :]]))
        try:
            assert qp.load_recipe(folder).verify(*CASE).score == fitted.verify(*CASE).score
        except qp.RecipeError as error:
            assert str(error).startswith(str(folder))
            refused += 1
    assert refused > 15


def test_naming_the_language_that_it_found_changes_nothing(examples, tmp_path):
    qp.fit(examples / "letters" / "others", "impostors").save(tmp_path)
    assert qp.load_recipe(tmp_path, {"language": "en"}).language.code == "en"
    with pytest.raises(qp.RecipeError, match="cannot be changed"):
        qp.load_recipe(tmp_path, {"language": "cs"})


def test_a_state_that_would_not_open_never_replaces_one_that_does(fitted, folder):
    with pytest.raises(qp.RecipeError, match="reference_hash"):
        attrs.evolve(fitted, reference_hash=5).save(folder)
    assert qp.load_recipe(folder).reference_hash == fitted.reference_hash


@pytest.mark.parametrize("overrides", [{}, {"tokenizer": "generic"}])
def test_the_recipe_of_an_older_folder_repeats_its_results(tmp_path, overrides):
    texts = ["ｋａ ka mo", "ｋａ ｋａ ka ru", "ka mo mo ｍｏ ru"]
    first_edition = {"tokenizer": Generic(edition=1), "features.scale": "none"}
    fitted = qp.load_recipe("features", first_edition).fit(texts)
    named = qp.load_recipe("features", overrides | {"features.scale": "none"})
    attrs.evolve(fitted, recipe=named).save(tmp_path)
    # The first release knew no editions.
    rewrite_state(tmp_path, lambda state: state.replace('"edition": 1, ', ""))
    manifest = json.loads((tmp_path / "fitted.json").read_text())
    manifest["recipe"].get("tokenizer", {}).pop("edition", None)
    recipe = json.dumps(manifest["recipe"], sort_keys=True)
    manifest["sha256"]["recipe"] = hashlib.sha256(recipe.encode()).hexdigest()
    (tmp_path / "fitted.json").write_text(json.dumps(manifest))

    table = qp.load_recipe(tmp_path).extract(texts)
    assert table.provenance.recipe["tokenizer"]["edition"] == 1
    again = qp.load_recipe(table.provenance.recipe).extract(texts)
    assert again.values.tolist() == table.values.tolist() != named.extract(texts).values.tolist()


def test_a_new_folder_keeps_its_recipe_as_it_was_given(fitted, folder):
    assert qp.load_recipe(folder).recipe == fitted.recipe
