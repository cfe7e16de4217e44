"""The spacy tokenizer. Tests that need the small English pipeline skip without it."""

import textwrap
from importlib.metadata import entry_points
from pathlib import Path

import pytest

import quillprint as qp
from passages import PASSAGES
from quillprint.testing import check
from quillprint_plugins.languages import spacy
from quillprint_plugins.languages.english import English
from quillprint_plugins.languages.spacy import Spacy

PIPELINE = "en_core_web_sm"
LETTERS = Path(__file__).parents[3] / "docs" / "examples" / "letters"
TEXT = "They book a quiet room. The old book was found by Mr. Smith, and he didn't keep it."
needs_pipeline = pytest.mark.skipif(
    not entry_points(group="spacy_models", name=PIPELINE), reason=f"{PIPELINE} is not installed"
)


def cut(text):
    return Spacy(pipeline=PIPELINE).tokenize([qp.Document("text", text)])[0]


def columns(tokens):
    layers = (tokens.layer(name).strings() for name in ("form", "lemma", "class"))
    return *layers, tokens.syntax.heads.tolist(), tokens.sentences.tolist()


@needs_pipeline
def test_it_passes_the_kit():
    check(Spacy(pipeline=PIPELINE))


@needs_pipeline
def test_its_annotation_is_the_pipelines_own():
    theirs = pytest.importorskip("spacy").load(PIPELINE)(TEXT)
    assert columns(cut(TEXT)) == (
        [word.text for word in theirs],
        [word.lemma_.lower() for word in theirs],
        [word.pos_ for word in theirs],
        [-1 if word.head == word else word.head.i for word in theirs],
        [0, *(sentence.end for sentence in theirs.sents)],
    )
    assert {word.pos_ for word in theirs if word.text == "book"} == {"NOUN", "VERB"}


@needs_pipeline
def test_wrapped_lines_and_pieces_change_nothing(monkeypatch):
    whole = columns(cut(f"{TEXT}\n\n{TEXT}"))
    wrapped = textwrap.fill(TEXT, 30)
    assert columns(cut(f"{wrapped}\n\n{wrapped}".replace("\n", "\r\n"))) == whole
    monkeypatch.setattr(spacy, "_LONGEST_PIECE", len(TEXT) + 10)
    assert columns(cut(f"{TEXT}\n\n{TEXT}")) == whole


@needs_pipeline
def test_marusenkos_parameters_from_plain_text():
    settings = {"tokenizer": {"use": "spacy", "pipeline": PIPELINE}}
    recipe = qp.load_recipe("features", settings | {"features": "sentence-parameters"})
    (row,) = recipe.fit([qp.Document("text", TEXT)]).extract(TEXT)
    features = row.to_dict()["features"]
    # They, book (in the passive) and he; a, quiet, the and old.
    assert (features["subjects"], features["agreed-attributes"]) == (3 / 2, 4 / 2)


@needs_pipeline
def test_a_fitted_folder_keeps_the_pipeline_of_its_texts_language(tmp_path, monkeypatch):
    installed = {PIPELINE: spacy._installed()[PIPELINE], "de_core_news_sm": None}
    monkeypatch.setattr(spacy, "_installed", lambda: installed)
    works, questioned = qp.read(LETTERS / "others")[:6], LETTERS / "questioned.txt"
    fitted = qp.fit(works, "marusenko-euclidean", overrides={"tokenizer": "spacy"})
    fitted.save(tmp_path)
    opened = qp.load_recipe(tmp_path)
    assert opened.language.tokenizer == Spacy(pipeline=PIPELINE)
    assert opened.attribute(questioned).ranking == fitted.attribute(questioned).ranking
    assert opened.language.tokenizer.word_list("negations") == English().word_list("negations")


@pytest.mark.parametrize("name", ["planted", "./planted", "{folder}/planted", "json", "blank:en"])
def test_only_an_installed_pipeline_is_loaded(name, tmp_path, monkeypatch):
    (tmp_path / "planted").mkdir()
    (tmp_path / "planted" / "__init__.py").write_text("open('ran', 'w').close()")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    settings = {"tokenizer": {"use": "spacy", "pipeline": name.format(folder=tmp_path)}}
    with pytest.raises(qp.RecipeError, match="no installed spaCy pipeline is named"):
        qp.tokenize(TEXT, recipe=qp.load_recipe("tokens", settings))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("code", "names", "message"),
    [
        ("en", [], "spacy download"),
        ("ru", ["en_a"], 'installed for the language "ru"'),
        ("en", ["en_a", "en_b", "ru_a"], "Installed are: en_a, en_b."),
        ("de", ["en_a"], "name the spaCy pipeline"),
    ],
)
def test_a_pipeline_is_never_guessed(code, names, message, monkeypatch):
    monkeypatch.setattr(spacy, "_installed", lambda: dict.fromkeys(names))
    with pytest.raises(qp.RecipeError, match=message):
        Spacy().for_texts(None, [qp.Document("text", PASSAGES[code])])
