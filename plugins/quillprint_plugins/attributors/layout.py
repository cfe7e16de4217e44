"""Whose each slice is, which work it comes from, and which regression it takes part in.

A regression's cost grows with the cube of its slices. Many candidates are therefore dealt into
panels, and each is told from the others in their panel, who are a fair sample of all the others.
"""

from collections.abc import Sequence
from functools import cached_property

import attrs
import numpy as np
from scipy import sparse

from quillprint.arrays import Ints
from quillprint.storage import stored

# Panels cost accuracy, so there is only one up to this many slices.
_MOST_WITHOUT_PANELS = 3000
# A panel should have about this many slices, but never fewer candidates than this.
_SLICES_IN_A_PANEL, _FEWEST_IN_A_PANEL = 700, 50
# One view's regression on so many slices takes a second or two.
MOST_IN_A_PANEL = 4000


def panels_for(candidates: int, slices: int) -> int:
    if slices <= _MOST_WITHOUT_PANELS:
        return 1
    return max(min(slices // _SLICES_IN_A_PANEL, candidates // _FEWEST_IN_A_PANEL), 1)


@attrs.frozen(eq=False)
class Panel:
    members: Ints  # the candidates
    rows: Ints  # their slices
    authors: Ints  # (rows,): places among the members
    # For each group whose author has another one: its places among the rows.
    tested: Sequence[Ints]

    @cached_property
    def tested_authors(self) -> Ints:
        return self.authors.take(np.concatenate([np.zeros(0, np.intp), *self.tested]))


@stored("slice layout")
@attrs.frozen(eq=False)
class SliceLayout:
    """The author, the work and the regression that each slice belongs to."""

    authors: Ints  # (slices,), ascending
    # (slices,): a work, or several short ones. No work is in two groups.
    groups: Ints
    # (works, slices): True where a slice has words of a work.
    works: sparse.csr_array
    panel_count: int

    @property
    def candidates(self) -> int:
        return int(self.authors[-1]) + 1

    @cached_property
    def panels(self) -> list[Panel]:
        panels, count = [], self.panel_count
        for first in range(count):
            rows = np.flatnonzero(self.authors % count == first)
            authors = self.authors[rows] // count
            sizes = np.bincount(authors)
            groups = np.split(np.arange(len(rows)), np.flatnonzero(np.diff(self.groups[rows])) + 1)
            tested = [own for own in groups if len(own) < sizes[authors[own[0]]]]
            panels.append(Panel(np.arange(first, self.candidates, count), rows, authors, tested))
        return panels

    def slices_in(self, works: Sequence[int]) -> Ints | None:
        """Find the slices that hold these works; None where they are all that a candidate has."""
        rows = np.unique(self.works[list(works)].indices)
        left = np.bincount(np.delete(self.authors, rows), minlength=self.candidates)
        return rows if left.all() else None
