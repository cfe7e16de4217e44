"""The candidate's known works, each scored against the others as if it were questioned."""

import math
from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np

from quillprint.arrays import Floats
from quillprint.text.duplicates import containment
from quillprint.text.tokens import Tokens
from quillprint_plugins.verifiers.residuals import Comparison

# The mean of more works is hardly steadier, and each one widens the products.
_MOST_WORKS = 5
# Texts that share so much wording are one work, as a draft or an excerpt is. Chance gives 1%.
_ONE_WORK = 0.05

_Places: TypeAlias = tuple[int, ...]
# The places of a known side among the slices, and how many slices its questioned text has.
Known: TypeAlias = tuple[range, int]


def known_scores(
    comparison: Comparison, discount: float, slices: Sequence[Tokens], sides: Sequence[Known]
) -> dict[Known, float]:
    """For each known side with several works, return their mean score against each other."""
    turns = {side: own for side in dict.fromkeys(sides) if (own := list(_turns(slices, *side)))}
    if not turns:
        return {}
    runs, rests = (
        {places: number for number, places in enumerate(dict.fromkeys(column))}
        for column in zip(*(turn for own in turns.values() for turn in own), strict=True)
    )
    questioned, known = (_means(list(texts), len(slices)) for texts in (runs, rests))
    table, _ = comparison.scores(questioned, known, discount)
    return {
        side: sum(table.item(runs[run], rests[rest]) for run, rest in own) / len(own)
        for side, own in turns.items()
    }


def _turns(slices: Sequence[Tokens], side: range, size: int) -> Iterator[tuple[_Places, _Places]]:
    """A run of one work's slices, and the slices of all the other works.

    Longer texts score higher, so no run has more slices than the questioned text.
    """
    works: dict[Tokens, list[int]] = {}
    for place in side:
        works.setdefault(slices[place].whole, []).append(place)
    for text, work in list(works.items())[:: math.ceil(len(works) / _MOST_WORKS)]:
        others = (o for o in works if o is not text and containment(text, o) < _ONE_WORK)
        rest = tuple(place for other in others for place in works[other])
        count = math.ceil(len(work) / size)
        for n in range(count if rest else 0):
            yield tuple(work[n * len(work) // count : (n + 1) * len(work) // count]), rest


def _means(texts: Sequence[_Places], width: int) -> Floats:
    rows = np.zeros((len(texts), width))
    for row, places in zip(rows, texts, strict=True):
        row[list(places)] = 1 / len(places)
    return rows
