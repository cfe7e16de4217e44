import csv
import json
from collections import Counter

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import quillprint as qp
from invented import corpus, prose, write
from quillprint.exploration import space

TEXTS = corpus(range(4), works=3)


@pytest.fixture(scope="module")
def found():
    return qp.explore(TEXTS)


@pytest.mark.parametrize("rows", [5, 1000])
def test_the_distances_are_cosine_delta(monkeypatch, rows):
    monkeypatch.setattr(space, "_ROWS", rows)
    counts = [Counter(d.text.lower().replace(",", "").replace(".", "").split()) for d in TEXTS]
    total = sum(counts, Counter())
    words = sorted(total, key=lambda word: (-total[word], word))[:50]
    shares = np.array([[count[word] / 1000 for word in words] for count in counts])
    z = (shares - shares.mean(axis=0)) / shares.std(axis=0)
    distances = qp.explore(TEXTS, overrides={"features.top": 50}).distances
    np.testing.assert_allclose(distances, cdist(z, z, "cosine"), atol=1e-12)


def test_authors_come_out_as_groups(found):
    oeuvres = {frozenset(f"a{a}/{w}.txt" for w in range(3)) for a in range(4)}
    for tree in (found.tree, found.consensus):
        assert oeuvres <= set(map(frozenset, tree.groups()))
    assert all(p.nearest != p.id and p.nearest[:2] == p.author for p in found.placements)


def test_the_order_of_the_texts_does_not_matter(found):
    assert json.dumps(qp.explore(TEXTS[::-1] + TEXTS[:1]).to_dict()) == json.dumps(found.to_dict())


def test_one_vocabulary_gives_no_consensus():
    assert qp.explore(["a b b", "a a c", "b c c"]).consensus is None


def test_chunks_become_samples():
    found = qp.explore(TEXTS[:2], overrides={"chunk_words": 400, "map": "mds", "axes": 3})
    assert found.labels == ("0.txt#1", "0.txt#2", "1.txt#1", "1.txt#2")
    assert found.placements[0].coordinates == tuple(found.mds.coordinates[0])


def test_zeta_worked_by_hand():
    texts = {"ann": "x y x z x y y y", "bob": ["z w z y", "w w"], "eve": "x x"}
    options = {"zeta.segment_words": 2}
    found = qp.explore(texts, zeta=["ann", "bob"], overrides=options)
    assert found.zeta.segments == (4, 3)
    markers = {m.word: m.zeta for m in found.zeta.preferred + found.zeta.avoided}
    assert markers == pytest.approx(
        {"x": 3 / 4, "y": 3 / 4 - 1 / 3, "w": -2 / 3, "z": 1 / 4 - 2 / 3}
    )
    assert found.placements[-1].zeta == {"ann": 1, "bob": 0}
    assert qp.explore(texts, zeta="ann", overrides=options).zeta.segments == (4, 4)


def test_a_copy_a_scrap_and_another_language_are_named():
    russian = "Он не знал, что она уже была там, и потому ждал её у реки до самого вечера. " * 60
    odd = [qp.Document("copy", TEXTS[0].text), qp.Document("scrap", prose(9, 0, 40))]
    placements = qp.explore([*TEXTS, *odd, qp.Document("river", russian)]).placements
    warned = {p.id: " ".join(p.warnings) for p in placements if p.warnings}
    assert set(warned) == {"copy", "scrap", "river"}
    assert "same text as a0/0.txt" in warned["copy"] and "40 words" in warned["scrap"]


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        (TEXTS[:2], {}, "at least 3 texts"),
        (["a b", "a b", "a b"], {}, "no feature varies"),
        ([*TEXTS, "..."], {}, "no words"),
        (TEXTS, {"zeta": ["a0", "a7"]}, 'no text here is by "a7"'),
        (TEXTS, {"zeta": ["a0", "a0"]}, "two different authors"),
        (TEXTS[:3], {"zeta": "a0"}, "no other author"),
        (TEXTS, {"zeta": "a0", "overrides": {"zeta.segment_words": 2000}}, "at least 2 segments"),
        (TEXTS, {"overrides": {"similarity": "minmax"}}, "negative values"),
    ],
)
def test_refusals(texts, options, message):
    with pytest.raises(qp.QuillprintError, match=message):
        qp.explore(texts, **options)


def test_the_command_names_a_bad_file_and_does_the_rest(tmp_path, cli):
    ran = cli("explore", write([*TEXTS, qp.Document("marks.txt", "?!")], tmp_path), "--json")
    assert (ran.code, len(ran.lines)) == (2, 12)
    assert "marks.txt" in ran.err
    assert ran.lines[0]["nearest"] in (ran.lines[1]["id"], ran.lines[2]["id"])
    assert len(ran.lines[0]["coordinates"]) == 2


def test_the_export_reads_back_and_holds_no_formula(tmp_path, cli):
    folder = write([*TEXTS, qp.Document("=1+1.txt", prose(0, 7))], tmp_path / "texts")
    ran = cli("explore", folder, "--zeta", "a0", "a1", "--export", tmp_path / "out")
    assert "Zeta, on 6 segments of 1000 words" in ran.out
    assert len(list((tmp_path / "out").glob("[!.]*"))) == 7
    with (tmp_path / "out" / "distances.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert not any(cell.startswith("=") for cell in header + [row[0] for row in rows])
    expected = qp.explore(folder)
    np.testing.assert_allclose(np.array(rows)[:, 1:].astype(float), expected.distances, atol=1e-8)
    assert (tmp_path / "out" / "tree.nwk").read_text() == expected.tree.to_newick() + "\n"
    assert cli("explore", folder, "--export", folder / "=1+1.txt").code == 2


def test_features_that_never_vary_give_no_tree(examples):
    overrides = {"features.top": 1, "features.scale": "binary"}
    with pytest.raises(qp.InputError, match="no feature varies"):
        qp.explore(examples / "letters" / "others", overrides=overrides)


def test_a_file_named_twice_is_one_text(examples):
    others = examples / "letters" / "others"
    twice = qp.explore([others / "cook", others])
    assert twice.samples == qp.explore(others).samples


def test_texts_that_share_an_id_are_told_apart(tmp_path):
    for author in range(2):
        rows = [{"id": w, "author": f"a{author}", "text": prose(author, w)} for w in (1, 2, 3)]
        (tmp_path / f"{author}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    found = qp.explore(tmp_path)
    assert found.labels == tuple(f"{a}.jsonl#{w}" for a in range(2) for w in (1, 2, 3))
    assert found.agreement.startswith("6 of 6 texts")
    unfiled = qp.explore([qp.Document("corpus", d.text, author=d.author) for d in TEXTS])
    assert unfiled.agreement.startswith("12 of 12 texts")
    assert all(len(placement.provenance.inputs) == 2 for placement in unfiled.placements)
