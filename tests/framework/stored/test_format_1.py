"""What the first release stored must open, and answer as if it had been made today.

`format_1.py` says what the archive holds. It was written by that release, and so never changes.
"""

import json
import runpy
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import quillprint as qp

HERE = Path(__file__).resolve().parent
SCRIPT = runpy.run_path(HERE / "format_1.py")
FOLDERS, QUESTIONED, KNOWN = SCRIPT["FOLDERS"], SCRIPT["QUESTIONED"], SCRIPT["KNOWN"]
answer, in_script, letters = SCRIPT["answer"], SCRIPT["in_script"], SCRIPT["letters"]
# Published methods and tables of features, whose numbers no later release may move.
SETTLED = {
    "impostors",
    "unmasking",
    "burrows-delta",
    "svm",
    "marusenko",
    "style-cracks",
    "features",
    "random-indexing",
}


@pytest.fixture
def stored(tmp_path, monkeypatch):
    monkeypatch.chdir(SCRIPT["EXAMPLES"])
    with zipfile.ZipFile(SCRIPT["ARCHIVE"]) as archive:
        archive.extractall(tmp_path)
    return tmp_path


def release(stored):
    return json.loads((stored / "release.json").read_bytes())


def near(said):
    """Other processors and libraries round otherwise."""
    return said | {"numbers": pytest.approx(said["numbers"], abs=1e-4)}


def pairs(texts, **sources):
    return [
        (pair.a, pair.b, pair.score, pair.passages) for pair in qp.reuse(texts, **sources).pairs
    ]


def test_the_archive_holds_every_tag_of_the_release(stored):
    nodes = [node for path in stored.glob("*/state.json") for node in json.loads(path.read_bytes())]
    tags = release(stored)["tags"]
    assert len(tags) == 54
    assert {node["tag"] for node in nodes if "tag" in node} == set(tags)


@pytest.mark.parametrize("name", FOLDERS)
def test_a_fitted_folder_opens_in_a_fresh_process(stored, name):
    """No class is imported there but those that opening the folder imports."""
    command = [sys.executable, HERE / "format_1.py", stored / name]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr[-2000:]
    opened, released = json.loads(ran.stdout), release(stored)["answers"][name]
    assert any(opened["numbers"])
    if name in SETTLED:
        assert opened == near(released)
    # An old folder keeps what it learnt, or is fitted again from its texts: nothing in between.
    refitted = answer(qp.fit(FOLDERS[name][1](), qp.load_recipe(stored / name).recipe))
    assert opened in (near(released), near(refitted))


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
    scores = [recipe.fit(letters()).verify(QUESTIONED, KNOWN).score for recipe in (old, fresh)]
    assert scores[0] == scores[1] > 0


def test_a_stored_ratio_is_bounded_by_the_pairs_of_authors(stored):
    result = qp.load_recipe(stored / "verify").verify(QUESTIONED, KNOWN)
    calibration = result.calibration
    # Four authors make 6 pairs, so the bound is that of a built-in line, a ratio of 20.
    assert calibration.authors == 4 and calibration.different_trials > 100
    assert 10 ** calibration.curve.log10_lr(1e6) == pytest.approx(20)
    assert result.log10_lr <= calibration.highest_log10_lr == 1.301


def test_an_index_is_searched_and_changed(stored):
    index, essays = qp.Index(stored / "index"), Path("essays/class")
    assert pairs(essays, index=index) == pairs(essays, sources=Path("essays/archive")) != []
    assert index.update(Path("essays/prompt.txt"), remove=index.ids()).documents == 1
    assert pairs(essays, index=index) == pairs(essays, sources=Path("essays/prompt.txt"))


@pytest.mark.parametrize("code", SCRIPT["PHRASES"])
def test_an_index_finds_a_copy_in_any_script(stored, code):
    source = in_script(code)[0]
    copy = qp.Document("copy", source.text[: len(source.text) // 2])
    found = pairs([copy], index=qp.Index(stored / "scripts-index"))
    _, best, score, _ = max(found, key=lambda pair: pair[2])
    assert best == source.id
    assert score > 0.9


@pytest.mark.parametrize(("name", "cuts"), [("attribute", True), ("burrows-delta", False)])
def test_markup_is_cut_only_where_the_numbers_have_moved_anyway(stored, name, cuts):
    (letter,) = qp.read("letters/questioned.txt")
    assert bool(qp.load_recipe(stored / name).attribute(f"<p>{letter.text}</p>").omitted) == cuts
