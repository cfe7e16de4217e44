"""Scores for a whole class, from one kernel ridge regression on its earlier work.

1. Fuse several views of every essay into one kernel.
2. Regress "is by this student" on the earlier essays, for all students at once.
3. Apply each student's regression to their new essay.
4. State the result in deviations of what the classmates' new essays get from it.

The same inverted matrix gives each earlier essay's score with that essay left out.
"""

from collections.abc import Sequence

import attrs
import numpy as np

from quillprint import option
from quillprint.arrays import Floats, Ints
from quillprint.screening.methods import ClassScores, OwnScore, Portfolio
from quillprint.text.tokens import Tokens
from quillprint.verification.verifier import Lengths, Scorer, Verifier
from quillprint_plugins.features.characters import Characters
from quillprint_plugins.features.clause_shapes import ClauseShapes
from quillprint_plugins.features.frames import Frames
from quillprint_plugins.features.nameless_characters import NamelessCharacters
from quillprint_plugins.features.prefixes import Prefixes
from quillprint_plugins.features.typed_marks import TypedMarks
from quillprint_plugins.features.words import Words
from quillprint_plugins.kernel.fusion import Kernel
from quillprint_plugins.kernel.views import View
from quillprint_plugins.verifiers.habits import habits_of
from quillprint_plugins.verifiers.partial_correlation import PartialCorrelation

# Students type their own work, so punctuation as it was typed is among the views.
VIEWS = (
    View(Characters(n=2), weight=0.8),
    View(Characters(n=3), weight=1.5),
    View(NamelessCharacters(n=4)),
    View(Prefixes(), weight=1.2),
    View(Words(punctuation=True), weight=1.2),
    View(Frames(n=2, keep=200)),
    View(Frames(n=3, keep=50), weight=0.7),
    View(ClauseShapes(), weight=0.2),
    View(TypedMarks(), weight=1.2),
)
# Keeps a class of identical texts from dividing by zero.
_TINY = 1e-9
# A draft beside its final version makes a student look far more consistent than they are.
_MOST_DEVIATIONS = 2


@attrs.frozen
class ClassRidge(Verifier):
    """Scores all essays of a class in one step, by a ridge regression on the earlier work.

    A single case outside `screen` is left to "partial-correlation", with its own settings.
    """

    kernel: Kernel = option(Kernel(views=VIEWS), "The views of an essay, and their fusion.")
    ridge: float = option(0.05, "Restrains the regression.", at_least=0.001)
    consistency: float = option(
        0.2,
        "The discount for each deviation by which a student's earlier essays are more alike than "
        "the other students' are, since more is then to be expected of the new one.",
        at_least=0,
    )

    def fit(self, reference: Sequence[Tokens]) -> Scorer:
        return PartialCorrelation().fit(reference)

    def score_class(self, portfolios: Sequence[Portfolio]) -> ClassScores:
        students = [own for own in portfolios if own.earlier]
        earlier = [text for own in students for text in own.earlier]
        new = [text for own in students for text in own.new]
        # These get no score, but they show what the assignment does to everybody's wording.
        others = [text for own in portfolios if not own.earlier for text in own.new]
        authors = np.repeat(np.arange(len(students)), [len(own.earlier) for own in students])
        owners = np.repeat(np.arange(len(students)), [len(own.new) for own in students])
        words = np.array([text.word_count for text in earlier])
        totals = np.bincount(authors, words).astype(int).tolist()

        texts, known = [*earlier, *new, *others], len(earlier)
        kernel = self.kernel.fit(texts)[1].astype(float)
        among, across = kernel[:known, :known], kernel[known : known + len(new), :known]
        covariance = among + self.ridge * np.eye(known)
        # (earlier texts, students). A longer text says more about its student.
        labels = np.eye(len(students))[authors] * np.sqrt(words)[:, None]

        weights = np.linalg.solve(covariance, labels - labels.mean(axis=0))
        table = across @ weights / np.sqrt((weights * (among @ weights)).sum(axis=0) + _TINY)
        is_own = owners[:, None] == np.arange(len(students))
        values = (table[is_own] - table[~is_own].mean()) / (table[~is_own].std() + _TINY)

        tested, trials = _left_out(covariance, labels, authors)
        values -= self.consistency * _standings(authors[tested], trials, len(students))[owners]

        cases = [(known + n, np.flatnonzero(authors == owner)) for n, owner in enumerate(owners)]
        habits = habits_of(texts, np.arange(len(texts)) >= known, cases)
        return ClassScores(
            [
                OwnScore(value, Lengths(text.word_count, totals[owner]), details)
                for value, text, owner, details in zip(
                    values.tolist(), new, owners, habits, strict=True
                )
            ],
            [
                OwnScore(value, Lengths(count, totals[author] - count))
                for value, count, author in zip(
                    trials.tolist(), words[tested].tolist(), authors[tested], strict=True
                )
            ],
        )


def _left_out(covariance: Floats, labels: Floats, authors: Ints) -> tuple[Ints, Floats]:
    """Return the earlier texts whose student has others, and their scores against those others.

    A score is the partial correlation, given all the rest. With Q the inverse of the covariance,
    that of text i with the weighted sum y is -(Qy)[i] / sqrt(Q[i, i] y'Qy).
    """
    # Without an intercept, the centring of the kernel would give a left-out text away.
    precision = np.linalg.inv(covariance + 1)
    diagonal, products = precision.diagonal(), precision @ labels
    squares = (labels * products).sum(axis=0)
    strangers = (products / np.sqrt(np.outer(diagonal, squares)))[labels == 0]

    tested = np.flatnonzero(np.bincount(authors)[authors] > 1)
    own = authors[tested]
    weight, product, diagonal = labels[tested, own], products[tested, own], diagonal[tested]
    # The same products, with the text taken out of its student's sum.
    rest = squares[own] - 2 * weight * product + weight**2 * diagonal
    correlations = (weight * diagonal - product) / np.sqrt(diagonal * rest)
    return tested, correlations / (strangers.std() + _TINY)


def _standings(authors: Ints, trials: Floats, students: int) -> Floats:
    """Return each student's mean trial in deviations from the class's, or 0 without any."""
    counts, standings = np.bincount(authors, minlength=students), np.zeros(students)
    if len(trials):
        means = np.bincount(authors, trials, students)[counts > 0] / counts[counts > 0]
        standings[counts > 0] = (means - means.mean()) / max(means.std(), 1)
    return standings.clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)
