"""Partial correlations for a whole class, from one inverted kernel matrix.

The score of an essay is its partial correlation with its student's earlier work, given every other
text in the class. The classmates' new essays are among those, so what the new assignment does to
everybody's wording is explained away, and so is the subject of each earlier assignment.

With Q the inverse of the kernel matrix, the partial correlation of texts i and j is
-Q[i, j] / sqrt(Q[i, i] Q[j, j]), and the same holds for weighted sums of texts.
"""

from collections.abc import Sequence

import attrs
import numpy as np

from quillprint import option
from quillprint.arrays import Floats, Ints
from quillprint.text.tokens import Tokens
from quillprint.verification.verifier import (
    ClassScores,
    Lengths,
    OwnScore,
    Portfolio,
    Scorer,
    Verifier,
)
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
class ClassCorrelation(Verifier):
    """The partial-correlation verifier for a whole class, which scores all essays in one step.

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
        texts = [text for own in portfolios for text in own.new + own.earlier]
        counts = [count for own in portfolios for count in (len(own.new), len(own.earlier))]
        places = np.split(np.arange(len(texts)), np.cumsum(counts)[:-1])
        # The positions of the new and the earlier texts of each student who has earlier work.
        students = [pair for pair in zip(places[::2], places[1::2], strict=True) if len(pair[1])]
        is_new = np.isin(np.arange(len(texts)), np.concatenate(places[::2]))
        words = np.array([text.word_count for text in texts])

        kernel = self.kernel.fit(texts)[1].astype(np.float64)
        # Squaring compares two texts by which texts they resemble, so that a subject explains more.
        # The two added terms are an intercept for all texts, and another for the new ones.
        covariance = kernel @ kernel + 1.0 + np.outer(is_new, is_new)
        precision = np.linalg.inv(covariance + self.ridge * np.eye(len(texts)))
        # A longer text says more about its student.
        weights = np.sqrt(words)
        own, strangers = _correlations(precision, students, weights)
        # The correlations sum to about zero. So the honest students' own ones push the strangers'
        # below zero, and an outsider's as far above it.
        outsider, deviation = -strangers.mean(), strangers.std() + _TINY
        own = [(values - outsider) / deviation for values in own]
        trials = [(_trials(precision, *s, weights) - outsider) / deviation for s in students]
        discounts = self.consistency * _standings(trials)

        cases = [(text, earlier) for new, earlier in students for text in new]
        values = np.concatenate([c - d for c, d in zip(own, discounts, strict=True)])
        details = habits_of(texts, is_new, cases)
        return ClassScores(
            [
                OwnScore(value, Lengths(int(words[text]), int(words[earlier].sum())), habits)
                for value, (text, earlier), habits in zip(
                    values.tolist(), cases, details, strict=True
                )
            ],
            [
                OwnScore(value, Lengths(count, int(words[earlier].sum()) - count))
                for (_, earlier), scores in zip(students, trials, strict=True)
                for value, count in zip(scores.tolist(), words[earlier].tolist(), strict=False)
            ],
        )


def _correlations(
    precision: Floats, students: Sequence[tuple[Ints, Ints]], weights: Floats
) -> tuple[list[Floats], Floats]:
    """Return each student's new essays' correlations with their own work, and all the rest."""
    oeuvres = np.zeros((len(precision), len(students)))  # each student's earlier work as one sum
    for number, (_, earlier) in enumerate(students):
        oeuvres[earlier, number] = weights[earlier]
    products = precision @ oeuvres
    products /= np.sqrt((oeuvres * products).sum(axis=0))

    own: list[Floats] = []
    strangers = []
    for number, (new, _) in enumerate(students):
        # A student's other new texts may be drafts of this one, so they must not explain it.
        block = np.linalg.inv(precision[np.ix_(new, new)])
        correlations = -(block @ products[new]) / np.sqrt(block.diagonal())[:, None]
        own.append(correlations[:, number])
        strangers.append(np.delete(correlations, number, axis=1))
    return own, np.concatenate(strangers)


def _trials(precision: Floats, new: Ints, earlier: Ints, weights: Floats) -> Floats:
    """Correlate each of a student's earlier texts with the others, as if the new were not there."""
    if len(earlier) < 2:
        return np.zeros(0)
    between = precision[np.ix_(earlier, new)]
    block = precision[np.ix_(earlier, earlier)]
    block = block - between @ np.linalg.solve(precision[np.ix_(new, new)], between.T)
    others = weights[earlier, None] * (1 - np.eye(len(earlier)))  # (texts, trials)
    products = block @ others
    lengths = np.sqrt(block.diagonal() * (others * products).sum(axis=0))
    return np.asarray(-products.diagonal() / lengths)


def _standings(trials: Sequence[Floats]) -> Floats:
    """Return each student's mean trial in deviations from the class's, or 0 without any."""
    standings = np.zeros(len(trials))
    if tested := [number for number, own in enumerate(trials) if len(own)]:
        means = np.array([trials[number].mean() for number in tested])
        standings[tested] = (means - means.mean()) / max(means.std(), 1)
    return standings.clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)
