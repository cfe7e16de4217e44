"""The calibration for a class, on scores that are drawn from a known model."""

import numpy as np
import pytest

from quillprint.verification.lengths import Lengths
from quillprint.verification.portfolios import OwnScore
from quillprint_plugins.calibrators.assignment import Assignment


def honest(random, level, count, words=800):
    values = level * np.exp(0.45 * random.normal(size=count)) + random.normal(size=count)
    return [OwnScore(value, Lengths(words, 2400)) for value in values]


def flagged(ratings):
    return np.mean([rating.is_unusual for rating in ratings])


@pytest.mark.parametrize("level", [0.5, 1.5, 3])
def test_the_share_of_false_alarms_holds_however_low_the_assignment_scores(level):
    random = np.random.default_rng(0)
    method = Assignment(false_alarms=0.1)
    found = method.rate_class(honest(random, level, 2000), honest(random, 4, 1000))
    assert 0.05 < flagged(found.new) < 0.125 and 0.03 < flagged(found.trials) < 0.125


def test_the_lowest_of_a_class_is_not_flagged_if_no_outsider_would_score_so_high():
    scores = [OwnScore(value, Lengths(800, 2400)) for value in (4, *[20] * 20)]
    found = Assignment().rate_class(scores, [])
    assert found.new[0].honest_share < Assignment().false_alarms and not flagged(found.new)


def test_the_stated_power_is_the_share_of_outsiders_that_are_flagged():
    random = np.random.default_rng(1)
    outsiders = honest(random, 0, 300)
    found = Assignment().rate_class(outsiders + honest(random, 3, 2700), [])
    assert flagged(found.new[:300]) == pytest.approx(found.power, abs=0.1)


def test_less_is_expected_of_a_short_essay():
    scores = [OwnScore(0.5, Lengths(words, 2400)) for words in (120, 800)]
    short, long, *_ = (
        Assignment().rate_class(scores + honest(np.random.default_rng(2), 4, 40), []).new
    )
    assert (short.is_unusual, long.is_unusual) == (False, True)
