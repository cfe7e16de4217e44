import json

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.sparse.csgraph import maximum_bipartite_matching
from sklearn.metrics import f1_score

import quillprint as qp
from invented import corpus, tokenize
from quillprint.segmentation.measures import macro_f1, match_changes
from quillprint.segmentation.segmenter import Changes, Segmenter
from quillprint.segmentation.splicing import splice
from quillprint.testing import check
from quillprint.testing.contract import ContractError
from quillprint_plugins.languages.generic import Generic

answers = st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1, max_size=30)


@given(answers, st.integers(0, 3))
def test_matching_finds_the_most_pairs(gaps, tolerance):
    truth, found = np.array(gaps).T
    near = np.abs(np.subtract.outer(*[np.arange(len(gaps))] * 2)) <= tolerance
    partners = maximum_bipartite_matching(sparse.csr_array(near & np.outer(truth, found)))
    assert match_changes(truth, found, tolerance) == (partners >= 0).sum()


@given(answers)
def test_macro_f1_is_scikit_learns(gaps):
    truth, found = np.array(gaps).T
    ours = macro_f1(match_changes(truth, found), truth.sum(), found.sum(), len(gaps))
    assert ours == pytest.approx(f1_score(truth, found, average="macro"))


def labelled(path, *records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")
    return path


def test_the_metrics_are_those_worked_out_on_paper(cli, examples, tmp_path):
    # The recipe cuts this text at gap 9 of 19. The labels put a change at 9, at 10, and nowhere.
    text = (examples / "mixed.txt").read_text("utf-8")
    records = [
        {"text": text, "changes": [int(gap == at) for gap in range(19)], "kind": kind}
        for at, kind in ((9, "two"), (10, "two"), (None, "one"))
    ]
    path = labelled(tmp_path / "truth.jsonl", *records)
    (line,) = cli("evaluate", path, "--recipe", "segment", "--json").lines
    expected = {"macro_f1": (2 / 5 + 106 / 109) / 2, "f1": 4 / 5, "one_author_cut": 1}
    assert line["metrics"] == pytest.approx(expected | {"precision": 2 / 3, "recall": 1})
    assert [kind["f1"] for kind in line["details"]["kinds"]] == [None, 1]
    (strict,) = cli("evaluate", path, "--recipe", "segment", "--tolerance", "0", "--json").lines
    assert strict["metrics"]["f1"] == pytest.approx(2 / 5)


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"text": "a\nb", "changes": [0, 1]}, "must have 3 units"),
        ({"text": "a\nb", "changes": ["yes"]}, "list of 0 and 1"),
        ({"changes": [1]}, "`text`"),
        ([1], "must be an object"),
    ],
)
def test_a_bad_record_is_named_and_the_rest_measured(cli, tmp_path, record, cause):
    path = labelled(tmp_path / "truth.jsonl", {"text": "a\nb", "changes": [0]}, record)
    ran = cli("evaluate", path, "--recipe", "segment", "--json")
    assert (ran.code, ran.lines[0]["items"]) == (2, 1)
    assert "truth.jsonl:2" in ran.err
    assert cause in ran.err


def test_spliced_documents_change_exactly_where_their_authors_do():
    works = Generic().tokenize(corpus(range(3), 2))
    texts = [(work.document.author, " ".join(work.document.text.split())) for work in works]
    truths = splice(works, seed=1)
    for truth in truths:
        lines = truth.document.text.split("\n")
        authors = np.array([next(a for a, text in texts if line in text) for line in lines])
        assert ((authors[1:] != authors[:-1]) == truth.changes).all()
        assert truth.changes.any() == (truth.kind == "mixed")
    again = splice(works[::-1], seed=1)
    assert [truth.document for truth in again] == [truth.document for truth in truths]


def test_splicing_needs_two_authors():
    with pytest.raises(qp.InputError, match="two authors"):
        splice(tokenize("Too short."), seed=1)


@pytest.mark.parametrize("recipe", ["segment", "segment-trained"])
def test_a_work_too_short_to_splice_is_left_out_and_named(recipe):
    works = corpus(range(5), 1, 600)
    (plain,) = qp.evaluate(works, recipe)
    (result,) = qp.evaluate([*works, qp.Document("note", "Short one.", "y")], recipe)
    assert result.metrics == plain.metrics
    assert result.warnings == ("Not used, as too short for two units of 100 words: note.",)


def test_the_default_has_nothing_to_fit():
    with pytest.raises(qp.RecipeError, match="segment-trained"):
        qp.load_recipe("segment").fit(corpus(range(2)))


@attrs.frozen
class Blind(Segmenter):
    """Never cuts."""

    def segment(self, documents):
        return [Changes(np.zeros(len(d) - 1, bool), np.zeros(len(d) - 1)) for d in documents]


@attrs.frozen
class OneTooMany(Segmenter):
    """Answers for units, not for gaps."""

    def segment(self, documents):
        return [Changes(np.ones(len(d), bool), np.ones(len(d))) for d in documents]


@pytest.mark.parametrize(("broken", "duty"), [(Blind, "must cut"), (OneTooMany, "each gap")])
def test_a_broken_segmenter_fails_the_conformance_check(broken, duty):
    with pytest.raises(ContractError, match=duty):
        check(broken())
