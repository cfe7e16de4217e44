"""Seeds: the few pairs of sentences around which a copy is worth looking for."""

from collections.abc import Iterator, Sequence

import numpy as np

from quillprint.arrays import Bools, Floats
from quillprint.text_reuse.detector import EmbeddedArchive
from quillprint.workers import stop_if_cancelled

# Sentences are taken in blocks of this many. Each block of a checked text gets its own seeds, so
# that one large copy does not hide a small one, and at most one seed in each block of a source.
BLOCK = 8
# The seeds of a block, and the fewest that a whole text gets.
_SEEDS, _LEAST_SEEDS = 8, 32
# A neighbour that is one sentence off the diagonal counts for this many standard deviations less.
_OFF_DIAGONAL = 0.5
# Similarities that are held in memory at a time.
_CELLS = 2**23
# The nearest sentences that an index is asked for.
_NEIGHBOURS = 8


def quota(sentences: int) -> int:
    """Return how many seeds each block gets in a text of this length."""
    return max(_SEEDS, _LEAST_SEEDS // -(-sentences // BLOCK))


class RoughSources:
    """The sources' rough vectors, which are all compared with those of a checked text."""

    def __init__(self, vectors: Sequence[Floats]) -> None:
        sizes = np.array(list(map(len, vectors)))
        self._vectors = np.concatenate(vectors)
        self._owners = np.repeat(np.arange(len(sizes)), sizes)
        self._places = np.concatenate(list(map(np.arange, sizes)))

    def seeds(
        self, vectors: Floats, usable: Bools, allowed: Bools
    ) -> Iterator[tuple[int, int, int]]:
        """Yield a sentence, a source and a sentence of that, among the sources that are allowed.

        A pair of sentences is ranked by its own similarity and by those of the pairs before and
        after it, since a copy runs along a diagonal.
        """
        columns = np.flatnonzero(allowed[self._owners])
        if not len(columns):
            return
        # Copying all but a few rows would cost more than multiplying them.
        is_most = 2 * len(columns) > len(self._owners)
        others = self._vectors if is_most else self._vectors[columns]
        firsts = np.flatnonzero(self._places[columns] % BLOCK == 0)
        ends = np.append(firsts[1:], len(columns))
        step = BLOCK * max(1, _CELLS // BLOCK // len(others))
        for top in range(0, len(vectors), step):
            stop_if_cancelled()
            above = min(top, 1)
            cosines = vectors[top - above : top + step + 1] @ others.T
            ranks = _along_diagonals(cosines.take(columns, axis=1) if is_most else cosines)
            ranks = ranks[above : above + step]
            ranks[~usable[top : top + step]] = -np.inf
            for first in range(0, len(ranks), BLOCK):
                block = ranks[first : first + BLOCK]
                best = block.max(axis=0)
                order = np.argsort(-np.maximum.reduceat(best, firsts), kind="stable")
                for tile in order[: quota(len(vectors))]:
                    column = firsts[tile] + best[firsts[tile] : ends[tile]].argmax()
                    if np.isfinite(best[column]):
                        row, place = top + first + block[:, column].argmax(), columns[column]
                        yield int(row), self._owners.item(place), self._places.item(place)


def _along_diagonals(cosines: Floats) -> Floats:
    cosines -= cosines.mean(axis=1, keepdims=True)
    cosines /= cosines.std(axis=1, keepdims=True) + 1e-6
    padded = np.pad(cosines, ((1, 1), (2, 2)))
    # The pair itself counts most, or a seed could fall just beside a copy.
    cosines *= 1.5
    cosines += np.maximum(padded[:-2, 1:-3], padded[:-2, :-4] - _OFF_DIAGONAL)
    cosines += np.maximum(padded[2:, 3:-1], padded[2:, 4:] - _OFF_DIAGONAL)
    return cosines


def seeds_in_index(
    vectors: Floats, usable: Bools, archive: EmbeddedArchive
) -> Iterator[tuple[int, int, int]]:
    """Yield a sentence, the number of a stored document and a sentence of that."""
    rows = np.flatnonzero(usable)
    queries, numbers, places, distances = archive.nearest(vectors[rows], _NEIGHBOURS)
    rows = rows[queries]
    blocks: dict[int, set[tuple[int, int]]] = {}
    for hit in np.lexsort((places, numbers, rows, distances)):
        taken = blocks.setdefault(rows[hit] // BLOCK, set())
        tile = numbers[hit], places[hit] // BLOCK
        if len(taken) < quota(len(vectors)) and tile not in taken:
            taken.add(tile)
            yield rows.item(hit), numbers.item(hit), places.item(hit)
