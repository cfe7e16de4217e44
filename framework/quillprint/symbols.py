"""A sequence of symbols as integers: what n-grams are counted over."""

from collections.abc import Sequence
from itertools import count

import attrs
import numpy as np

from quillprint.arrays import Bools, Ints

# Indexing is quickest with native integers; converting this many at a time stays in the cache.
_BLOCK = 2**16


@attrs.frozen(eq=False)
class Symbols:
    """A sequence whose i-th symbol is `labels[ids[i]]`. The labels are distinct strings."""

    ids: Ints
    labels: Sequence[str] = attrs.field(repr=False)

    @classmethod
    def of(cls, strings: Sequence[str]) -> "Symbols":
        """Number the strings in the order in which they first occur."""
        seen: dict[str, int] = {}
        firsts = np.fromiter(map(seen.setdefault, strings, count()), np.intp, len(strings))
        numbers = np.cumsum(firsts == np.arange(len(firsts)), dtype=np.int32) - 1
        return cls(numbers.take(firsts), list(seen))

    @classmethod
    def concatenate(cls, parts: Sequence["Symbols"]) -> "Symbols":
        """Join sequences end to end. They need not share their labels."""
        labels, tables = shared_labels(parts)
        ids = [table.take(part.ids) for table, part in zip(tables, parts, strict=True)]
        return cls(np.concatenate([np.zeros(0, np.int32), *ids]), labels)

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, where: slice | Ints | Bools) -> "Symbols":
        return Symbols(self.ids[where], self.labels)

    def strings(self) -> list[str]:
        """Return each symbol's label."""
        return list(map(self.labels.__getitem__, self.ids.tolist()))


def shared_labels(sequences: Sequence[Symbols]) -> tuple[list[str], list[Ints]]:
    """Return the labels that occur, sorted, and for each sequence a table from its ids to them.

    The result depends on the symbols alone, not on the batch that they were tokenized in.
    """
    present: dict[int, tuple[Sequence[str], Bools]] = {}
    for sequence in sequences:
        if id(sequence.labels) not in present:
            present[id(sequence.labels)] = sequence.labels, np.zeros(len(sequence.labels), bool)
        seen = present[id(sequence.labels)][1]
        for first in range(0, len(sequence), _BLOCK):
            seen[sequence.ids[first : first + _BLOCK].astype(np.intp)] = True
    used = {key: np.flatnonzero(seen) for key, (_, seen) in present.items()}
    names: list[str] = []
    for key, (labels, _) in present.items():
        names += map(labels.__getitem__, used[key].tolist())
    merged = Symbols.of(names) if len(present) > 1 else Symbols(np.arange(len(names)), names)
    order = sorted(range(len(merged.labels)), key=merged.labels.__getitem__)
    places = np.empty(len(order), np.int32)
    places[order] = np.arange(len(order))
    tables, done = {}, 0
    for key, ids in used.items():
        tables[key] = np.zeros(len(present[key][0]), np.int32)
        tables[key][ids] = places[merged.ids[done : done + len(ids)]]
        done += len(ids)
    labels = list(map(merged.labels.__getitem__, order))
    return labels, [tables[id(sequence.labels)] for sequence in sequences]
