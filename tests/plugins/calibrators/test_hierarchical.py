from types import SimpleNamespace

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm

from quillprint.verification.calibration import ScorePrior, TrialScores
from quillprint.verification.curves import Line
from quillprint.verification.lengths import Lengths
from quillprint.verification.verifier import Case, Score
from quillprint_plugins.calibrators.hierarchical import Hierarchical, LookAlikeCurve

PRIOR = ScorePrior(different=0, same=2.6)


def trials(same=3.0, authors=30, different=0.0):
    hits, misses = (norm.ppf(np.linspace(0.002, 0.998, count)) for count in (300, 1000))
    return TrialScores(hits + same, misses + different, 300, 1000, authors, authors)


def calibrated(trials, prior=PRIOR):
    return Hierarchical().calibrate(trials, Lengths(900, 900), prior)


def rated(score, strangeness=0, known_score=None, on=None):
    details = SimpleNamespace(known_score=known_score)
    case = Case(None, (), strangeness=strangeness)
    return Hierarchical().rate(calibrated(on or trials()), Score(score, details), case)


def test_the_curve_is_a_ratio_of_mixtures_of_normal_densities():
    scores, distance = np.linspace(-3, 12, 16), 2.6 / np.hypot(1, 0.26)
    unmeasured = TrialScores(np.zeros(0), np.tile([-1.0, 1.0], 500), 0, 1000, 0, 19)
    true, stranger = (norm.pdf(scores, mean, 0.78**-0.5) for mean in (distance, 0))
    look_alike = true**0.85 * stranger**0.15
    odds = 3.5 / 19**1.5
    expected = 0.01 + 0.99 * true * (1 + odds) / (stranger + odds * look_alike)
    assert 10 ** calibrated(unmeasured).curve.curve.log10_lr(scores) == pytest.approx(expected)


@given(st.floats(0, 20), st.integers(3, 500), st.floats(-9, 9), st.none() | st.floats(-9, 50))
def test_no_case_has_a_curve_that_falls(slope, authors, strangeness, known_score):
    curve = LookAlikeCurve(Line(slope, -slope), 2, 1, authors).lifted(strangeness, known_score)
    ratios = curve.log10_lr(np.linspace(-50, 50, 401))
    assert np.isfinite(ratios).all() and (np.diff(ratios) >= -1e-12).all()


def test_few_authors_lean_on_the_prior_and_many_on_their_trials():
    few, many = (calibrated(trials(7, authors, different=1)).curve.curve for authors in (4, 400))
    assert (few.typical, many.typical) == pytest.approx((1 / 6 + (6 + 2.6) / 2, 7), abs=0.1)


def test_authors_unlike_themselves_in_the_trials_hold_back_different():
    plain = trials(same=4)
    varied = attrs.evolve(plain, same=np.append(plain.same, plain.different[::15]))
    assert calibrated(plain).curve.log10_lr(-1.0) < -1 < calibrated(varied).curve.log10_lr(-1.0)


@pytest.mark.parametrize("prior", [PRIOR, None])
def test_noise_gives_no_verdict(prior):
    curve = calibrated(trials(same=0), prior).curve
    assert np.abs(curve.log10_lr(np.linspace(-3, 3, 13))).max() < 0.35


@pytest.mark.parametrize("prior", [PRIOR, None])
def test_look_alikes_in_the_trials_raise_the_bar_for_same(prior):
    plain = trials(same=4)
    twins = np.random.default_rng(0).normal(4.5, 0.5, 50)
    wary = calibrated(attrs.evolve(plain, different=np.append(plain.different, twins)), prior)
    scores = np.linspace(3.5, 5.5, 5)
    truth = norm.pdf(scores, 4) / ((20 * norm.pdf(scores) + norm.pdf(scores, 4.5, 0.5)) / 21)
    assert (10 ** wary.curve.log10_lr(scores) < 2 * truth).all()
    assert calibrated(plain, prior).curve.log10_lr(3.5) > 1 > wary.curve.log10_lr(3.5) > 0


def test_many_works_by_few_authors_support_no_high_ratio():
    few, many = (calibrated(trials(4, authors)).curve for authors in (8, 100))
    assert [round(10 ** curve.log10_lr(20.0)) for curve in (few, many)] == [28, 1000]


def test_scores_that_never_vary_give_no_calibration():
    assert calibrated(TrialScores(np.ones(50), np.ones(50), 50, 50, 9, 9), None) is None


@pytest.mark.parametrize("signs", [{"strangeness": 0.9}, {"known_score": 9}])
def test_what_strangers_may_share_weakens_support_but_makes_no_different(signs):
    assert rated(3, **signs)[0] < 1 < rated(3)[0]
    assert min(rated(score, **signs)[0] for score in np.linspace(1.5, 4, 20)) > -1e-9
    assert rated(-1, **signs)[0] == pytest.approx(rated(-1)[0], abs=0.3)


def test_a_verdict_that_is_lost_to_a_lift_is_explained():
    assert rated(3.5, known_score=3)[1] == []
    (warning,) = rated(3, known_score=6)[1]
    assert "score 6.0 with one another" in warning
    (warning,) = rated(3, strangeness=0.9)[1]
    assert "closer reference" in warning and "known texts" not in warning


def test_a_reference_that_can_hardly_give_same_says_what_to_add():
    assert rated(1.5)[1] == []
    (few,) = rated(1.5, on=trials(same=2.2, authors=4))[1]
    assert "hardly ever" in few and "It has 4 authors" in few
    (short,) = rated(0.5, on=trials(same=0.5))[1]
    assert "hardly ever" in short and "longer texts" in short
