"""The scores of a whole class, against a plain regression for each essay."""

import numpy as np
import pytest

from invented import prose, tokenize
from quillprint.verification.portfolios import Portfolio
from quillprint_plugins.verifiers.class_correlation import ClassCorrelation
from quillprint_plugins.verifiers.habits import habits_of


def test_a_score_is_the_partial_correlation_given_all_other_texts():
    # Each student has a new text and two earlier ones.
    texts = tokenize(*(prose(author, work, 300) for author in range(6) for work in range(3)))
    method = ClassCorrelation(consistency=0)
    found = method.score_class(
        [Portfolio((texts[n],), tuple(texts[n + 1 : n + 3])) for n in range(0, 18, 3)]
    )
    is_new = np.arange(18) % 3 == 0
    kernel = method.kernel.fit(texts)[1].astype(float)
    covariance = kernel @ kernel + 1.0 + np.outer(is_new, is_new) + 0.05 * np.eye(18)

    def correlation(a, b, given):
        """Regress two weighted sums of texts on others, and correlate what is left."""
        sums = np.array([a, b])
        cross = sums @ covariance @ given.T
        explained = cross @ np.linalg.solve(given @ covariance @ given.T, cross.T)
        rest = sums @ covariance @ sums.T - explained
        return rest[0, 1] / np.sqrt(rest[0, 0] * rest[1, 1])

    unit, new, trials = np.eye(18), [], []
    for n in range(0, 18, 3):
        others = np.delete(unit, [n, n + 1, n + 2], axis=0)
        difference = unit[n + 1] - unit[n + 2]
        new.append(correlation(unit[n], unit[n + 1] + unit[n + 2], np.vstack([others, difference])))
        trials += [correlation(unit[n + 1], unit[n + 2], others)] * 2
    scores = [score.value for score in (*found.new, *found.trials)]
    assert np.corrcoef(scores, [*new, *trials])[0, 1] == pytest.approx(1, abs=1e-9)


def test_an_outsider_scores_about_zero_in_a_small_class_too():
    def outsiders_score(first):
        hands = [(first + 5, first), *((n, n) for n in range(first + 1, first + 5))]
        works = [prose(hand, work, 300, 1) for a, b in hands for work, hand in enumerate((a, b, b))]
        texts = tokenize(*works)
        class_ = [Portfolio((texts[n],), tuple(texts[n + 1 : n + 3])) for n in range(0, 15, 3)]
        return ClassCorrelation().score_class(class_).new[0].value

    assert np.mean([outsiders_score(6 * n) for n in range(20)]) == pytest.approx(0, abs=0.5)


def test_habits_give_the_true_rates():
    usual = "we went to the park and saw the ducks there " * 20
    own = "we went to the park moreover saw the ducks moreover " * 20
    texts = tokenize(usual, own, own, own, *[usual] * 6)
    (habits,) = habits_of(texts, np.arange(10) % 2 == 0, [(0, np.array([1, 3]))])
    habit = next(habit for habit in habits.changed if habit.feature == "moreover")
    assert (habit.earlier, habit.new, habit.classmates) == (200, 0, 40)
