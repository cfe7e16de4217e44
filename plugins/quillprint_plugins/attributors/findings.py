"""What an attributor tells beside its ranking: the features behind it, and how far to trust it."""

from collections.abc import Sequence
from typing import TypeAlias

import attrs
import numpy as np

from quillprint.arrays import Floats, Ints
from quillprint.storage import stored
from quillprint_plugins.attributors.layout import SliceLayout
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
    # The text's own uses of it in 1,000 words, where the method counts them.
    rate: float | None = None

    @property
    def amount(self) -> str:
        return "more" if self.more else "less"


@attrs.frozen
class Contrast:
    """The features that set one candidate against another."""

    author: str
    against: str
    evidence: tuple[Evidence, ...]


def evidence_table(evidence: Sequence[Evidence], most: int = 8) -> list[Table]:
    """Tabulate the features that speak for the first candidate."""
    rows = [(e.feature, e.amount, e.weight, e.rate) for e in evidence if e.weight > 0][:most]
    width = 3 + any(entry.rate is not None for entry in evidence)
    columns = ("feature", "than usual", "weight", "in 1,000 words")[:width]
    title = "What sets the first candidate before the second"
    return [(title, columns, [row[:width] for row in rows])] if rows else []


def strongest(weights: Floats, most: int) -> Ints:
    """Find the places of the highest positive weights, then of the lowest negative ones."""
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
class HeldOutMargins:
    """The margins of the candidates' own slices when held out, and which were ranked right."""

    summary: tuple[float, int, int, int, int]
    margins: Floats  # ascending
    is_right: Floats

    @classmethod
    def of(
        cls, scores: Sequence[Floats], layout: SliceLayout, words: int
    ) -> "HeldOutMargins | None":
        """Sum up each panel's held-out scores."""
        panels = list(zip(layout.panels, scores, strict=True))
        authors = np.concatenate([panel.members[panel.tested_authors] for panel, _ in panels])
        if not len(authors):
            return None
        is_right = np.concatenate([t.argmax(axis=1) == panel.tested_authors for panel, t in panels])
        counts = np.bincount(authors)
        accuracy = float(np.mean(np.bincount(authors, is_right)[counts > 0] / counts[counts > 0]))
        second, best = np.vstack([np.partition(table, -2)[:, -2:] for table in scores]).T
        order = np.argsort(best - second, kind="stable")[:: len(best) // _MOST_TRIALS_KEPT + 1]
        summary = accuracy, len(authors), words, int(np.count_nonzero(counts)), layout.candidates
        return cls(summary, (best - second)[order], is_right[order].astype(np.float64))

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
