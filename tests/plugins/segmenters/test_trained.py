import json

import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import quillprint as qp
from invented import corpus, prose
from quillprint_plugins.segmenters.predictors import Regression, Trees

QUICK = {"segmenter.trees": 20, "segmenter.subjects": 10}


def records(numbers):
    for number in numbers:
        changes = np.random.default_rng(number).integers(0, 2, 4)
        authors = 5 * number + np.append(0, changes.cumsum())
        lines = [" ".join(prose(int(a), n, 120, 1.5).split()) for n, a in enumerate(authors)]
        yield {"text": "\n".join(lines), "changes": changes.tolist()}


def write(path, lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines), "utf-8")
    return path


@pytest.fixture(scope="module")
def known(tmp_path_factory):
    return write(tmp_path_factory.mktemp("labelled") / "known.jsonl", records(range(30)))


@pytest.fixture(scope="module")
def fitted(known):
    return qp.load_recipe("segment-trained", QUICK).fit(known)


def test_unfitted_it_says_how_to_fit_it(cli, examples):
    ran = cli("segment", examples / "mixed.txt", "--recipe", "segment-trained")
    assert ran.code == 2
    assert "run `fit`" in ran.err and "--recipe segment-trained" in ran.err


def test_a_saved_fit_cuts_short_documents_by_unseen_authors(cli, fitted, tmp_path):
    fitted.save(tmp_path / "fitted")
    held = list(records(range(100, 110)))
    path = write(tmp_path / "held.jsonl", held)
    lines = cli("segment", path, "--unit", "line", "--recipe", tmp_path / "fitted", "--json").lines
    right = [np.equal(a["changes"], b["changes"]) for a, b in zip(lines, held, strict=True)]
    assert np.mean(right) > 0.9
    assert list(fitted.segment(held[3]["text"], "line").strengths) == lines[3]["strengths"]


def test_the_fit_does_not_depend_on_the_order_of_the_records(fitted, known, tmp_path):
    (tmp_path / "turned.jsonl").write_text("\n".join(known.read_text().split("\n")[::-1]))
    again = qp.load_recipe("segment-trained", QUICK).fit(tmp_path / "turned.jsonl")
    text = next(records([200]))["text"]
    assert again.segment(text, "line").strengths == fitted.segment(text, "line").strengths


def test_cross_validation_finds_nothing_in_random_labels(tmp_path):
    random = np.random.default_rng(0)
    lines = [r | {"changes": random.integers(0, 2, 4).tolist()} for r in records(range(30))]
    path = write(tmp_path / "noise.jsonl", lines)
    (result,) = qp.evaluate(path, "segment-trained", overrides=QUICK, folds=2)
    assert result.metrics["macro_f1"] < 0.62


def test_it_can_be_fitted_on_a_folder_of_authors():
    fitted = qp.load_recipe("segment-trained", QUICK).fit(corpus(range(4), 1, 600))
    assert len(fitted.segment(prose(9)).strengths) > 1


def test_it_learns_from_where_in_a_unit_a_word_stands(tmp_path):
    def record(number):
        changes = np.random.default_rng(number).integers(0, 2, 4)
        lines = []
        for place, answers in enumerate([0, *changes]):
            words = prose(0, 5 * number + place, 30).lower().split()
            words.insert(0 if answers else 12, "exactly")
            lines.append(" ".join(words))
        return {"text": "\n".join(lines), "changes": changes.tolist()}

    path = write(tmp_path / "replies.jsonl", map(record, range(40)))
    (result,) = qp.evaluate(path, "segment-trained", overrides=QUICK, folds=2)
    assert result.metrics["macro_f1"] > 0.95
    assert not result.warnings


def test_a_test_on_its_own_training_texts_is_named(fitted, known, tmp_path):
    fitted.save(tmp_path / "fitted")
    held = write(tmp_path / "held.jsonl", records(range(27, 35)))
    (before,) = qp.evaluate(held, tmp_path / "fitted")
    (now,) = qp.evaluate(known, "segment-trained", overrides=QUICK, test=held)
    assert "fitted on 3 of the texts" in before.warnings[0]
    assert now.warnings == before.warnings


def test_labels_of_one_kind_are_refused(tmp_path):
    path = write(tmp_path / "none.jsonl", [{"text": "one\ntwo", "changes": [0]}])
    with pytest.raises(qp.InputError, match="gaps with a change and gaps without"):
        qp.load_recipe("segment-trained").fit(path)


def test_two_tiny_records_can_be_fitted_on(tmp_path):
    lines = [{"text": "a\nb", "changes": [0]}, {"text": "c\nd", "changes": [1]}]
    fitted = qp.load_recipe("segment-trained", QUICK).fit(write(tmp_path / "tiny.jsonl", lines))
    assert 0 < fitted.segment("e\nf", "line").strengths[0] < 1


def test_a_text_in_another_language_than_the_fit_is_named(known, examples):
    fitted = qp.load_recipe("segment-trained", QUICK | {"language": "cs"}).fit(known)
    assert 'fitted on "cs"' in fitted.segment(examples / "mixed.txt").warnings[0]


def test_the_penalty_balances_the_errors():
    rows = StandardScaler().fit_transform(np.random.default_rng(0).normal(size=(200, 6)))
    labels = rows[:, 0] + rows[:, 2] > 0
    fit = Regression.fit(rows, labels, 30)
    errors = labels - 1 / (1 + np.exp(-fit.odds(rows)))
    assert np.allclose(rows.T @ errors, 30 * fit.weights, atol=0.05)


def test_the_stored_numbers_answer_as_scikit_learn_does():
    rows = np.random.default_rng(0).normal(size=(200, 6))
    labels = rows[:, 0] * rows[:, 1] + rows[:, 2] > 0
    settings = {"learning_rate": 0.06, "max_depth": 4, "min_samples_leaf": 11, "random_state": 1}
    trees = GradientBoostingClassifier(init="zero", n_estimators=9, max_features="sqrt", **settings)
    line = make_pipeline(StandardScaler(), LogisticRegression(tol=1e-8))
    for ours, theirs in (
        (Trees.fit(rows, labels, 9, 1), trees),
        (Regression.fit(rows, labels, 1), line),
    ):
        expected = theirs.fit(rows, labels).decision_function(rows)
        assert np.allclose(ours.odds(rows), expected, atol=0.01)
