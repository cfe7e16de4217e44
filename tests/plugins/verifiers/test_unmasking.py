import numpy as np
import pytest
from sklearn.linear_model import RidgeClassifier

import quillprint as qp
from invented import prose
from quillprint_plugins.verifiers import degradation


def unmask(questioned, known, **options):
    overrides = {f"verifier.{key}": value for key, value in options.items()}
    return qp.verify(questioned, known, recipe="unmasking", overrides=overrides)


@pytest.mark.parametrize("side", [3, 13])
def test_the_closed_form_is_scikit_learns_ridge_classifier(side):
    x = np.random.default_rng(side).normal(size=(2 * side, 40)) + 3
    x[:side, :10] += 0.6
    y = np.repeat([1.0, -1.0], side)
    folds = [
        np.append(part, part + side) for part in np.array_split(np.arange(side), min(side, 10))
    ]
    oracle = RidgeClassifier(alpha=0.1 * x.var(axis=0).sum())
    ours = degradation.UpdatedRidge(0.1, x[None], y, folds)
    theirs = degradation.ScikitLearn(oracle, x[None], y, folds)
    for gone in (0, 6, 12, 39):
        left = np.arange(40)[None] >= gone
        for found, expected in zip(ours.train(left), theirs.train(left), strict=True):
            np.testing.assert_allclose(found, expected, atol=1e-10)


@pytest.mark.parametrize("classifier", ["ridge", "LinearSVC"])
def test_a_surface_difference_falls_away_and_a_deep_one_stays(classifier):
    disguised = prose(0, 1, 4000).replace(", ", ", alas, ")
    same = unmask(prose(0, 0, 4000), disguised, classifier=classifier, folds=4)
    other = unmask(prose(0, 0, 4000, 2), prose(1, 1, 4000, 2), classifier=classifier, folds=4)
    assert same.score > other.score + 0.3
    curve = same.details.accuracy_curve
    assert (len(curve), same.score) == (10, curve[0] - curve[-1])
    assert "alas" in same.details.eliminated_per_round[0]
    assert len({word for words in same.details.eliminated_per_round for word in words}) == 60


def test_the_sides_are_balanced():
    details = unmask(prose(0, 0, 2100), prose(0, 1, 20_000)).details
    counts = details.questioned_chunks, details.known_chunks, details.chunks_used, details.folds
    assert counts == (4, 40, 4, 4)


def test_features_may_run_out():
    result = unmask(prose(0, 0, 2000), prose(1, 0, 2000), **{"features.top": 8})
    assert result.details.accuracy_curve[2:] == (0.5,) * 8


@pytest.mark.parametrize(
    ("name", "message"), [("KNeighborsClassifier", "not linear"), ("LinearSCV", "LinearSVC")]
)
def test_a_classifier_without_weights_is_refused(name, message):
    with pytest.raises(qp.RecipeError, match=message):
        qp.load_recipe("unmasking", {"verifier.classifier": name})
