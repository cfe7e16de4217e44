import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.isotonic import IsotonicRegression

import quillprint as qp
from quillprint.evaluation import measures

# Few distinct answers, so that ties and the non-answer 0.5 are common.
ANSWER = st.sampled_from([0.0, 0.1, 0.3, 0.5, 0.6, 0.9, 1.0])
SIDES = st.tuples(*[st.lists(ANSWER, min_size=1, max_size=20)] * 2)


def trials(sides):
    return np.repeat([True, False], list(map(len, sides))), np.concatenate(sides)


@given(SIDES)
def test_auc_and_brier_are_scikit_learns(sides):
    same, answers = trials(sides)
    assert measures.auc(same, answers) == pytest.approx(metrics.roc_auc_score(same, answers))
    assert measures.brier(same, answers) == pytest.approx(
        1 - metrics.brier_score_loss(same, answers)
    )


@given(SIDES)
def test_the_least_cllr_is_that_of_an_isotonic_fit_and_a_floor(sides):
    same, answers = trials(sides)
    weights = np.where(same, 1 / same.sum(), 1 / (~same).sum())
    chance = IsotonicRegression().fit_transform(answers, same, sample_weight=weights)
    expected = -(np.log2(chance[same]).mean() + np.log2(1 - chance[~same]).mean()) / 2
    assert measures.cllr_min(same, answers) == pytest.approx(expected)
    assert expected <= measures.cllr(same, 4 * answers - 2) + 1e-12


def test_cllr_is_what_the_package_lir_gives():
    same, ratios = trials(([2, 0.5, -0.3, 1], [-1, 0.5, -2, 0, -0.3, -1.5]))
    assert measures.cllr(same, ratios) == pytest.approx(0.5863897485)
    assert measures.cllr_min(same, ratios) == pytest.approx(0.4896395802)


def test_cllr_is_1_for_silence_and_survives_extreme_ratios():
    assert measures.cllr([True, False, False], [0, 0, 0]) == 1
    assert measures.cllr([True, False], [np.inf, -400]) == 0
    assert measures.cllr([True, False], [400, 400]) == pytest.approx(200 * math.log2(10))


def test_pans_measures_on_a_case_worked_by_hand():
    # 3 true yes, 1 false no, 1 false yes, 3 true no, 2 unanswered.
    same, answers = trials(([0.9, 0.8, 0.7, 0.2, 0.5], [0.6, 0.1, 0.1, 0.4, 0.5]))
    assert measures.c_at_1(same, answers) == pytest.approx((6 + 2 * 0.6) / 10)
    assert measures.f1(same, answers) == pytest.approx(6 / 8)
    assert measures.f05u(same, answers) == pytest.approx(3.75 / (3.75 + 0.75 + 1))


@pytest.mark.parametrize(
    ("sides", "rate"),
    [(([3, 4], [1, 2]), 0), (([1, 1], [1]), 0.5), (([2, 4, 5, 6], [0, 1, 1, 3]), 0.25)],
)
def test_equal_error_rate(sides, rate):
    assert measures.equal_error_rate(*trials(sides)) == pytest.approx(rate)


@pytest.mark.parametrize("name", ["auc", "equal_error_rate", "cllr", "cllr_min"])
def test_trials_of_one_kind_define_nothing(name):
    assert math.isnan(getattr(measures, name)([True, True], [0.2, 0.9]))


@pytest.mark.parametrize("scores", [[0.1], [0.1, math.nan]])
def test_missing_values_are_refused(scores):
    with pytest.raises(qp.InputError):
        measures.auc([True, False], scores)


def test_pans_published_figures(data, monkeypatch):
    monkeypatch.setattr("quillprint.evaluation.intervals.RESAMPLES", 10)
    (result,) = qp.evaluate(data / "verify" / "pan20-scores")
    found = [round(result.metrics[name], 6) for name in ("auc", "c_at_1", "f1", "f05u")]
    assert found == [0.877568, 0.796195, 0.806912, 0.820444]
