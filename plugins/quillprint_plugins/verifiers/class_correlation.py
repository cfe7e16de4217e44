"""Partial correlations for a whole class, from one inverted kernel matrix.

The score of a text is its partial correlation with its student's earlier work, given every other
text in the class. The classmates' new essays are among those, so what the new assignment does to
everybody's wording is explained away, as is the subject of each earlier assignment.

With Q the inverse of the kernel matrix, the partial correlation of texts i and j is
-Q[i, j] / sqrt(Q[i, i] Q[j, j]), and the same holds for weighted sums of texts.
"""

from collections.abc import Iterator, Sequence

import attrs
import numpy as np

from quillprint import option
from quillprint.arrays import Floats, Ints
from quillprint.screening.methods import ClassScores, OwnScore, Portfolio
from quillprint.text.tokens import Tokens
from quillprint.verification.verifier import Lengths, Scorer, Verifier
from quillprint_plugins.features.typed_marks import TypedMarks
from quillprint_plugins.kernel.fusion import VIEWS, Kernel
from quillprint_plugins.kernel.views import View
from quillprint_plugins.verifiers.habits import habits_of
from quillprint_plugins.verifiers.partial_correlation import PartialCorrelation

# Keeps a class of identical texts from dividing by zero.
_LEAST_DEVIATION = 1e-3


@attrs.frozen
class ClassCorrelation(Verifier):
    """The partial-correlation verifier for a whole class, which scores all essays in one step.

    It also views punctuation as it was typed, since students type their own work. A single case
    outside `screen` is left to "partial-correlation" with that verifier's own settings.
    """

    kernel: Kernel = option(
        Kernel(views=(*VIEWS, View(TypedMarks()))), "The views of an essay, and their fusion."
    )
    ridge: float = option(0.05, "Restrains the regression on the class's texts.", at_least=0.001)

    def fit(self, reference: Sequence[Tokens]) -> Scorer:
        return PartialCorrelation().fit(reference)

    def score_class(self, portfolios: Sequence[Portfolio]) -> ClassScores:
        return _score_class(self.kernel, self.ridge, portfolios)


def _score_class(kernel: Kernel, ridge: float, portfolios: Sequence[Portfolio]) -> ClassScores:
    """Score each new essay, and each earlier one against its student's other earlier ones."""
    texts = [text for own in portfolios for text in own.new + own.earlier]
    counts = [count for own in portfolios for count in (len(own.new), len(own.earlier))]
    places = np.split(np.arange(len(texts)), np.cumsum(counts)[:-1])
    students = [pair for pair in zip(places[::2], places[1::2], strict=True) if len(pair[1])]
    is_new = np.isin(np.arange(len(texts)), np.concatenate(places[::2]))
    words = np.array([text.word_count for text in texts])

    # The two added terms are an intercept for all texts, and another for the new ones.
    covariance = kernel.fit(texts)[1] + 1.0 + np.outer(is_new, is_new)
    precision = np.linalg.inv(covariance + ridge * np.eye(len(texts)))

    weights = np.sqrt(words)
    oeuvres = np.zeros((len(texts), len(students)))  # each student's earlier work as one sum
    for number, (_, earlier) in enumerate(students):
        oeuvres[earlier, number] = weights[earlier]
    products = precision @ oeuvres
    products /= np.sqrt((oeuvres * products).sum(axis=0))

    own, strangers = [], []
    for number, (new, _) in enumerate(students):
        # A student's other new texts may be drafts of this one, so they must not explain it.
        block = np.linalg.inv(precision[np.ix_(new, new)])
        correlations = -(block @ products[new]) / np.sqrt(block.diagonal())[:, None]
        own += correlations[:, number].tolist()
        strangers.append(np.delete(correlations, number, axis=1))
    deviation = max(float(np.concatenate(strangers).std()), _LEAST_DEVIATION)

    cases = [(text, earlier) for new, earlier in students for text in new]
    details = habits_of(texts, is_new, cases)
    return ClassScores(
        [
            OwnScore(value / deviation, Lengths(int(words[text]), int(words[earlier].sum())), found)
            for value, (text, earlier), found in zip(own, cases, details, strict=True)
        ],
        [
            OwnScore(value / deviation, Lengths(int(count), int(words[earlier].sum() - count)))
            for new, earlier in students
            for value, count in zip(
                _trials(precision, new, earlier, weights), words[earlier], strict=False
            )
        ],
    )


def _trials(precision: Floats, new: Ints, earlier: Ints, weights: Floats) -> Iterator[float]:
    """Correlate each of a student's earlier texts with the others, as if the new were not there."""
    if len(earlier) < 2:
        return
    between = precision[np.ix_(earlier, new)]
    block = precision[np.ix_(earlier, earlier)]
    block = block - between @ np.linalg.solve(precision[np.ix_(new, new)], between.T)
    others = weights[earlier, None] * (1 - np.eye(len(earlier)))  # (texts, trials)
    products = block @ others
    yield from -products.diagonal() / np.sqrt(block.diagonal() * (others * products).sum(axis=0))
