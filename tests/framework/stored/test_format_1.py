"""What an earlier release stored must open, and answer as if it had been made today.

`format-1.zip` holds fitted folders and an index, made from the made-up texts in docs/examples.
Running this file writes it again. Do that only when a revision has been raised on purpose, as
the folders that users keep are then refused too.
"""

import contextlib
import tempfile
import zipfile
from pathlib import Path

import attrs
import pytest

import quillprint as qp

HERE = Path(__file__).resolve().parent
ARCHIVE, EXAMPLES = HERE / "format-1.zip", HERE.parents[2] / "docs" / "examples"
VIEWS = [f"kernel.views.{view}.features.top" for view in range(2)]
# The default recipes, but for what keeps the files small.
FITS = {
    "verify": {"trials": 50, **{f"verifier.{key}": 150 for key in VIEWS}},
    "attribute": {f"attributor.{key}": 150 for key in VIEWS},
    "segment-trained": {"segmenter.subjects": 2, "segmenter.trees": 10},
}
QUESTIONED, KNOWN = Path("letters/questioned.txt"), Path("letters/known")


def labelled():
    """Two letters by each of four people."""
    letters = qp.read("letters/others")
    return [letter for number, letter in enumerate(letters[:12]) if number % 3]


def write():
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(EXAMPLES):
        for name, overrides in FITS.items():
            qp.fit(labelled(), name, overrides=overrides).save(Path(scratch, name))
        qp.Index(Path(scratch, "index")).add(Path("essays/archive"))
        with zipfile.ZipFile(ARCHIVE, "w") as archive:
            for path in sorted(Path(scratch).glob("*/*")):
                member = zipfile.ZipInfo(path.relative_to(scratch).as_posix())
                data = path.read_bytes()
                assert not any(str(place).encode() in data for place in (EXAMPLES, scratch)), path
                archive.writestr(member, data, zipfile.ZIP_LZMA)


@pytest.fixture
def stored(tmp_path, monkeypatch):
    monkeypatch.chdir(EXAMPLES)
    with zipfile.ZipFile(ARCHIVE) as archive:
        archive.extractall(tmp_path)
    return tmp_path


def old_and_fresh(folder):
    old = qp.load_recipe(folder)
    return old, qp.fit(labelled(), old.recipe)


def near(numbers):
    """Other processors and libraries round otherwise."""
    return pytest.approx(numbers, abs=1e-4)


def test_a_recipe(stored):
    written = {
        "language": "en",
        "seed": 7,
        "verifier.iterations": 20,
        "verifier.similarity": "minmax",
        "verifier.features": {"use": "characters", "n": [3, 4], "top": 300, "scale": "tfidf"},
        "verifier.features.transforms": ["cull"],
    }
    old, fresh = qp.load_recipe(HERE / "my.toml"), qp.load_recipe("impostors", written)
    assert old.verifier == fresh.verifier
    scores = [recipe.fit(labelled()).verify(QUESTIONED, KNOWN).score for recipe in (old, fresh)]
    assert scores[0] == scores[1] > 0


def test_a_fitted_verifier(stored):
    old, fresh = (fitted.verify(QUESTIONED, KNOWN) for fitted in old_and_fresh(stored / "verify"))
    assert old.log10_lr is not None
    assert (old.score, old.log10_lr) == near((fresh.score, fresh.log10_lr))
    assert (old.verdict, old.warnings) == (fresh.verdict, fresh.warnings)


def test_a_stored_ratio_is_bounded_by_the_pairs_of_authors(stored):
    calibration = qp.load_recipe(stored / "verify").verify(QUESTIONED, KNOWN).calibration
    loose = attrs.evolve(calibration.curve, highest=3.0)
    opened = attrs.evolve(calibration, authors=8, curve=loose, highest_log10_lr=3.0)
    assert 10 ** opened.curve.log10_lr(1e6) == pytest.approx(28)
    assert opened.highest_log10_lr == 1.447


def test_a_fitted_attributor(stored):
    old, fresh = (fitted.attribute(QUESTIONED) for fitted in old_and_fresh(stored / "attribute"))
    assert {e.author: e.score for e in old.ranking} == near(
        {e.author: e.score for e in fresh.ranking}
    )
    assert (old.author, old.trust) == (fresh.author, fresh.trust)


def test_a_fitted_segmenter(stored):
    fits = old_and_fresh(stored / "segment-trained")
    old, fresh = (fitted.segment(Path("mixed.txt")) for fitted in fits)
    assert len(set(old.strengths)) > 1
    assert old.strengths == near(fresh.strengths)
    assert old.changes == fresh.changes


def test_an_index_is_searched_and_changed(stored):
    def pairs(**sources):
        return [(p.a, p.score, p.passages) for p in qp.reuse(Path("essays/class"), **sources).pairs]

    index = qp.Index(stored / "index")
    assert pairs(index=index) == pairs(sources=Path("essays/archive")) != []
    assert index.update(Path("essays/prompt.txt"), remove=index.ids()).documents == 1
    assert pairs(index=index) == pairs(sources=Path("essays/prompt.txt"))


if __name__ == "__main__":
    write()
