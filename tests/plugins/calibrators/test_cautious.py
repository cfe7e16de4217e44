from types import SimpleNamespace

import attrs
import numpy as np
import pytest

from quillprint.verification.calibration import TrialScores
from quillprint.verification.curves import Bounded, Line
from quillprint.verification.lengths import Lengths
from quillprint.verification.verifier import Case, Score
from quillprint_plugins.calibrators.cautious import Cautious

# The different-author trials have a deviation of 0.5, and a log ratio is the score less 1.
TRIALS = TrialScores(np.linspace(2, 4, 100), np.tile([-0.5, 0.5], 50), 100, 100, 30, 30)
CALIBRATION = attrs.evolve(
    Cautious().calibrate(TRIALS, Lengths(900, 900)), curve=Bounded(Line(1, -1), -3, 3)
)


def rated(score, strangeness=0, known_score=None):
    details = SimpleNamespace(known_score=known_score)
    case = Case(None, (), strangeness=strangeness)
    return Cautious().rate(CALIBRATION, Score(score, details), case)


@pytest.mark.parametrize(
    ("score", "strangeness", "known_score", "ratio"),
    [
        (3, 0, None, 2),
        (3, -2, 1, 2),
        (3, 0.6, None, 1.7),
        (3, 0, 3.5, 1.5),
        (3, 0.6, 3.5, 1.2),
        (3, 0, 9, 0.5),
        (1.3, 0.6, 9, 0.3),
        (-1, 0.6, 9, -2),
    ],
)
def test_a_discount_only_weakens_support_for_one_author(score, strangeness, known_score, ratio):
    assert rated(score, strangeness, known_score)[0] == ratio


def test_a_discount_that_changes_the_verdict_is_explained():
    assert rated(3, known_score=3.5)[1] == []
    ratio, (warning,) = rated(3, known_score=4.5)
    assert ratio < 1 and "score 4.5 with one another" in warning
    _, (warning,) = rated(2.1, strangeness=0.5)
    assert "closer reference" in warning and "known texts" not in warning
