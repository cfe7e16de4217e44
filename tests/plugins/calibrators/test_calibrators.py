import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

import quillprint as qp
from quillprint_plugins.calibrators.isotonic import Isotonic
from quillprint_plugins.calibrators.logistic import Logistic

both = pytest.mark.parametrize("calibrator", [Logistic(), Isotonic()], ids=repr)
scores = st.lists(st.integers(-(10**6), 10**6).map(lambda n: n / 100), min_size=1, max_size=30)


@both
def test_pure_noise_gives_no_ratio_whatever_the_prior(calibrator):
    random = np.random.default_rng(0)
    curve = calibrator.fit(random.normal(size=200), random.normal(size=1800))
    assert np.abs(curve.log10_lr(np.linspace(-2, 2, 50))).mean() < 0.1
    assert np.abs(curve.log10_lr([-4, 4])).max() < 0.5


@both
def test_forty_separated_trials_bound_the_ratio(calibrator):
    curve = calibrator.fit(np.linspace(10, 11, 20), np.linspace(0, 1, 20))
    low, high = curve.log10_lr([-1e6, 1e6])
    assert -np.log10(20) <= low <= -1 and 1 <= high <= np.log10(20)


@both
def test_recovers_the_ratio_of_two_normal_densities(calibrator):
    random, at = np.random.default_rng(1), np.linspace(0, 2, 9)
    curve = calibrator.fit(random.normal(2, 1, 5000), random.normal(0, 1, 20_000))
    assert curve.log10_lr(at) == pytest.approx((2 * at - 2) / np.log(10), abs=0.1)


def test_logistic_agrees_with_scikit_learn():
    random = np.random.default_rng(2)
    same, different = random.gamma(6, size=300), random.gamma(4, size=900)
    # Such heavy rows balance the two kinds, and leave the penalty no say.
    labels, weights = np.repeat([1, 0], [300, 900]), np.repeat([3e6, 1e6], [300, 900])
    model = LogisticRegression(tol=1e-9).fit(np.append(same, different)[:, None], labels, weights)
    line = Logistic().learn(same, different)
    expected = np.array([model.coef_.item(), model.intercept_.item()]) / np.log(10)
    assert [line.slope, line.intercept] == pytest.approx(expected, rel=0.02)


@both
@given(scores, scores)
def test_the_ratio_is_finite_and_never_falls(calibrator, same, different):
    ratios = calibrator.fit(same, different).log10_lr(np.linspace(-2e4, 2e4, 101))
    assert np.isfinite(ratios).all() and (np.diff(ratios) >= -1e-12).all()


@both
@pytest.mark.parametrize("same", [[], [np.nan]])
def test_needs_scores_of_both_kinds(calibrator, same):
    with pytest.raises(qp.InputError, match="both kinds"):
        calibrator.fit(same, [0.0])
