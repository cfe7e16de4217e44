"""What an attributor tells beside its ranking: the features behind it, and how far to trust it."""

from collections.abc import Sequence
from typing import TypeAlias

import attrs
import numpy as np

from quillprint.arrays import Floats, Ints
from quillprint.storage import stored
from quillprint_plugins.kernel.extremes import extremes

# A title, the columns' names and the rows; the command line prints these.
Table: TypeAlias = tuple[str, Sequence[str], Sequence[Sequence[object]]]

# The trials that stand for "a margin like this one": a fifth of them, and never fewer than this.
_NEAREST_SHARE, _FEWEST_NEAREST = 0.2, 20
# As many of them are narrower as wider, and with fewer narrower ones nothing can be said.
_FEWEST_NARROWER = 5
# Enough for a stable mean of each fifth; more would only make fitted folders larger.
_MOST_TRIALS_KEPT = 5000


@attrs.frozen
class Evidence:
    feature: str
    # Above zero it speaks for the best candidate, and below for the second best.
    weight: float
    # Whether the text has more of it than the candidates' texts have on average, or less.
    more: bool


def evidence_table(evidence: Sequence[Evidence], most: int = 8) -> list[Table]:
    rows = [(e.feature, "more" if e.more else "less", e.weight) for e in evidence if e.weight > 0]
    title = "What sets the first candidate before the second"
    return [(title, ("feature", "than usual", "weight"), rows[:most])] if rows else []


def strongest(weights: Floats, most: int) -> Ints:
    """The places of the highest positive weights, then of the lowest negative ones."""
    return extremes(weights, most, most // 2)


@attrs.frozen
class CrossValidation:
    """Each work of the candidates, left out in turn, and attributed slice by slice."""

    # The mean over the tested candidates, so that one with much text does not decide it.
    accuracy: float
    # Among the slices whose margin was nearest to this text's; None with few such slices.
    accuracy_at_margin: float | None
    # The share of the slices whose margin was narrower than this text's.
    narrower: float
    slices: int
    words: int  # in a slice
    # Only a candidate with more than one work can be tested.
    candidates_tested: int
    candidates: int


@stored("attribution trials")
@attrs.frozen(eq=False)
class Trials:
    summary: tuple[float, int, int, int, int]
    margins: Floats  # ascending
    is_right: Floats

    @classmethod
    def of(cls, scores: Floats, authors: Ints, words: int) -> "Trials | None":
        if not len(scores):
            return None
        is_right = (scores.argmax(axis=1) == authors).astype(np.float64)
        counts = np.bincount(authors)
        accuracy = float(np.mean(np.bincount(authors, is_right)[counts > 0] / counts[counts > 0]))
        second, best = np.partition(scores, -2, axis=1)[:, -2:].T
        order = np.argsort(best - second, kind="stable")[:: len(best) // _MOST_TRIALS_KEPT + 1]
        summary = accuracy, len(scores), words, int(np.count_nonzero(counts)), scores.shape[1]
        return cls(summary, (best - second)[order], is_right[order])

    def at(self, margin: float) -> CrossValidation:
        accuracy, *counts = self.summary
        size, nearby = max(int(_NEAREST_SHARE * len(self.margins)), _FEWEST_NEAREST), None
        middle = int(np.searchsorted(self.margins, margin))
        if len(self.margins) >= 2 * size and middle >= _FEWEST_NARROWER:
            size = min(size, 2 * middle)
            first = min(middle - size // 2, len(self.margins) - size)
            nearby = float(self.is_right[first : first + size].mean())
        slices, words, tested, candidates = map(int, counts)
        narrower = middle / len(self.margins)
        return CrossValidation(accuracy, nearby, narrower, slices, words, tested, candidates)
