import numpy as np
import pytest

import quillprint as qp
from invented import corpus, prose
from quillprint_plugins.verifiers import residuals

RIDGE, AUTHOR_RIDGE = 0.05, 1.0


def test_the_algebra_agrees_with_a_regression_for_each_stranger():
    points = np.random.default_rng(0).normal(size=(14, 40)) / 6
    kernel, authors = points @ points.T, np.repeat(np.arange(4), [3, 1, 4, 3])

    def partial(given):
        """The partial correlations of all points, given some reference points."""
        k, own = kernel + residuals._CENTRE, authors[given]
        noisy = k[np.ix_(given, given)] + RIDGE * np.eye(len(given))
        noisy += AUTHOR_RIDGE * (own[:, None] == own)
        left = k - k[:, given] @ np.linalg.solve(noisy, k[given])
        return left / np.sqrt(np.outer(left.diagonal(), left.diagonal()))

    strangers = np.array(
        [partial(np.flatnonzero(authors != a))[11:, n] for n, a in enumerate(authors)]
    ).T
    cohort = residuals.Cohort.of(kernel[:11, :11], authors, RIDGE, AUTHOR_RIDGE)
    own = kernel[11:, 11:]
    found = cohort.compare(kernel[11:, :11], own.diagonal(), lambda sums: own @ sums.T)
    _, correlations = found.scores(np.eye(3), np.eye(3), discount=0)
    assert correlations == pytest.approx(partial(np.arange(11))[11:, 11:])

    ours, theirs = strangers[0], strangers[1:].mean(axis=0)
    lead = correlations[0, 1:].mean() - (ours.mean() + theirs.mean()) / 2
    score, _ = found.scores(np.array([[1.0, 0, 0]]), np.array([[0, 0.5, 0.5]]), discount=0)
    assert score.item() == pytest.approx(lead / np.sqrt((ours.var() + theirs.var()) / 2))


@pytest.mark.parametrize("removed", [[0, 1, 2], [3], [5, 6], [0, 3, 8, 9, 10]])
def test_an_update_agrees_with_a_regression_on_the_rest(removed):
    points = np.random.default_rng(1).normal(size=(14, 40)) / 6
    authors, kept = np.repeat([7, 2, 5, 0], [3, 1, 4, 3]), np.delete(np.arange(11), removed)

    def compared(cohort, reference, new):
        return cohort.compare(new @ reference.T, (new**2).sum(axis=1), lambda s: new @ (s @ new).T)

    whole = residuals.Cohort.of(points[:11] @ points[:11].T, authors, RIDGE, AUTHOR_RIDGE)
    updated = compared(whole.without(np.isin(range(11), removed)), points[:11], points[11:])
    centred = points - points[kept].mean(axis=0)
    rest = residuals.Cohort.of(centred[kept] @ centred[kept].T, authors[kept], RIDGE, AUTHOR_RIDGE)
    plain = compared(rest, centred[kept], centred[11:])
    assert updated.strangers == pytest.approx(plain.strangers)
    sides = np.eye(3), np.eye(3), 1.0
    assert np.array(updated.scores(*sides)) == pytest.approx(np.array(plain.scores(*sides)))


def test_a_habit_is_named_for_or_against():
    def with_habit(text, habit):
        return " ".join(f"{w} {habit}" if n % 50 == 0 else w for n, w in enumerate(text.split()))

    fitted = qp.load_recipe("verify").fit(corpus(range(8), words=500))
    questioned, known = (with_habit(prose(20, work, 500), "whilst") for work in (0, 1))
    found = fitted.verify(questioned, known).details
    whilst = next(reason for reason in found.features_for if reason.feature == "whilst")
    assert whilst.questioned == pytest.approx(1000 * 10 / 510, abs=0.01) and whilst.reference == 0
    assert all(r.weight > 0 for r in found.features_for) and len(found.features_for) == 10
    against = fitted.verify(prose(21, 0, 500), known).details.features_against
    assert all(reason.weight < 0 for reason in against)
    assert (against[0].questioned > against[0].reference) != (
        against[0].known > against[0].reference
    )


def test_another_measure_is_calibrated_and_saved(tmp_path):
    fitted = qp.load_recipe("verify", {"similarity": "manhattan"}).fit(corpus(range(2, 12), 3, 400))
    known = [prose(0, 1, 400), prose(0, 2, 400)]
    same, other = (fitted.verify(prose(author, 0, 400), known=known) for author in (0, 1))
    assert same.log10_lr > max(other.log10_lr, 0) and other.verdict != "same"
    assert not same.details.features_for
    fitted.save(tmp_path / "fit")
    assert (
        qp.load_recipe(tmp_path / "fit").verify(prose(0, 0, 400), known=known).score == same.score
    )


def test_the_measure_also_serves_without_a_reference():
    known, change = [prose(0, 1, 400), prose(0, 2, 400)], {"similarity": "manhattan"}
    same, other = (qp.verify(prose(n, 0, 400), known=known, overrides=change) for n in (0, 1))
    assert other.score < same.score != qp.verify(prose(0, 0, 400), known=known).score
