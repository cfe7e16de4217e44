"""A fitted verifier or attributor outlives a change of its methods."""

import runpy
import zipfile
from pathlib import Path

import pytest

import quillprint as qp
from invented import corpus, prose
from quillprint import storage
from quillprint_plugins.features.words import Words
from quillprint_plugins.verifiers.partial_correlation import CorrelationScorer

SCRIPT = runpy.run_path(Path(__file__).with_name("format_1.py"))
WORKS, CASE = corpus(range(6), works=2, words=300), (prose(20, 0, 300), prose(20, 1, 300))


@pytest.mark.parametrize("recipe", ["impostors", "cosine-delta"])
def test_a_changed_revision_means_fitting_again(recipe, tmp_path, monkeypatch):
    def answer():
        fitted = qp.load_recipe(tmp_path / "fitted")
        return (
            fitted.verify(*CASE) if recipe == "impostors" else fitted.attribute(CASE[0])
        ).to_dict()

    (loaded := qp.load_recipe(recipe)).fit(WORKS).save(tmp_path / "fitted")
    method = type(loaded.verifier if recipe == "impostors" else loaded.attributor)
    before, fits, fit = answer(), [], method.fit
    monkeypatch.setattr(Words, "revision", Words.revision + 1)
    monkeypatch.setattr(method, "fit", lambda *given: fits.append(1) or fit(*given))
    assert answer() == before and fits


def test_so_does_a_changed_stored_class(tmp_path, monkeypatch):
    fitted = qp.load_recipe("verify", {"trials": 50}).fit(WORKS)
    fitted.save(tmp_path / "fitted")
    monkeypatch.setitem(storage.TAGS, CorrelationScorer, ("correlation scorer", 99))
    opened = qp.load_recipe(tmp_path / "fitted")
    assert not opened.methods[0].scored_trials
    assert opened.verify(*CASE).to_dict() == fitted.verify(*CASE).to_dict()


@pytest.fixture
def stored(tmp_path, monkeypatch):
    monkeypatch.chdir(SCRIPT["EXAMPLES"])
    with zipfile.ZipFile(SCRIPT["ARCHIVE"]) as archive:
        archive.extractall(tmp_path)
    return tmp_path


@pytest.mark.parametrize("name", ["impostors", "isotonic", "burrows-delta"])
def test_a_folder_of_the_first_release_can_be_saved_again(stored, name):
    old = qp.load_recipe(stored / name)
    old.save(stored / "again")
    assert SCRIPT["answer"](qp.load_recipe(stored / "again")) == SCRIPT["answer"](old)


def test_one_without_texts_still_leaves_its_own_out_but_cannot_be_fitted_again(stored, monkeypatch):
    first, second, *_ = SCRIPT["letters"]()
    result = qp.load_recipe(stored / "impostors").verify(first.text, second.text)
    fresh = qp.verify(first.text, second.text, SCRIPT["letters"](), recipe="impostors")
    assert (result.score, result.warnings) == (fresh.score, fresh.warnings)
    assert "left out" in result.warnings[0]
    monkeypatch.setattr(Words, "revision", Words.revision + 1)
    with pytest.raises(qp.RecipeError, match='words" has changed'):
        qp.load_recipe(stored / "impostors")
