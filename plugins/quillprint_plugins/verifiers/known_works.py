"""The candidate's known works, each scored against the others as if it were questioned."""

import math
from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np

from quillprint.arrays import Floats
from quillprint.text.tokens import Tokens
from quillprint_plugins.verifiers.residuals import Comparison

# The mean of more works is hardly steadier, and each one widens the products.
_MOST_WORKS = 5

_Places: TypeAlias = tuple[int, ...]
# The places of a known side among the slices, and how many slices its questioned text has.
Known: TypeAlias = tuple[range, int]


def known_scores(
    comparison: Comparison, kinship: float, slices: Sequence[Tokens], sides: Sequence[Known]
) -> dict[Known, float]:
    """The mean for each side that has several works."""
    turns = {side: own for side in dict.fromkeys(sides) if (own := list(_turns(slices, *side)))}
    if not turns:
        return {}
    runs, rests = (
        {places: number for number, places in enumerate(dict.fromkeys(column))}
        for column in zip(*(turn for own in turns.values() for turn in own), strict=True)
    )
    table, _ = comparison.scores(*(_means(list(r), len(slices)) for r in (runs, rests)), kinship)
    return {
        side: sum(table.item(runs[run], rests[rest]) for run, rest in own) / len(own)
        for side, own in turns.items()
    }


def _turns(slices: Sequence[Tokens], side: range, size: int) -> Iterator[tuple[_Places, _Places]]:
    """A run of one work's slices, and the slices of all the other works.

    Longer texts score higher, so no run has more slices than the questioned text.
    """
    works: dict[int, list[int]] = {}
    for place in side:
        works.setdefault(id(slices[place].document), []).append(place)
    for work in list(works.values())[:: math.ceil(len(works) / _MOST_WORKS)]:
        rest = (*range(side.start, work[0]), *range(work[-1] + 1, side.stop))
        count = math.ceil(len(work) / size)
        for n in range(count if rest else 0):
            yield tuple(work[n * len(work) // count : (n + 1) * len(work) // count]), rest


def _means(texts: Sequence[_Places], width: int) -> Floats:
    rows = np.zeros((len(texts), width))
    for row, places in zip(rows, texts, strict=True):
        row[list(places)] = 1 / len(places)
    return rows
