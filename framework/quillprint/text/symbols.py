"""A sequence of symbols as integers: what n-grams are counted over."""

from collections.abc import Sequence
from itertools import count

import attrs
import numpy as np

from quillprint.arrays import Bools, Ints


@attrs.frozen(eq=False)
class Symbols:
    """`labels[ids[i]]` is the i-th symbol. Labels are distinct, and sequences may share them."""

    ids: Ints
    labels: Sequence[str] = attrs.field(repr=False)

    @classmethod
    def of(cls, strings: Sequence[str]) -> "Symbols":
        labels = list(dict.fromkeys(strings))
        numbers = dict(zip(labels, count(), strict=False))
        return cls(np.fromiter(map(numbers.__getitem__, strings), np.int32, len(strings)), labels)

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, where: slice | Ints | Bools) -> "Symbols":
        return Symbols(self.ids[where], self.labels)

    def strings(self) -> list[str]:
        return list(map(self.labels.__getitem__, self.ids.tolist()))


def shared_labels(sequences: Sequence[Symbols]) -> tuple[list[str], list[Ints]]:
    """Return the labels that occur, sorted, and for each sequence a table from its ids to them.

    The result depends on the symbols alone, not on the batch that they were tokenized in.
    """
    present: dict[int, tuple[Sequence[str], Bools]] = {}
    for sequence in sequences:
        if id(sequence.labels) not in present:
            present[id(sequence.labels)] = sequence.labels, np.zeros(len(sequence.labels), bool)
        present[id(sequence.labels)][1][sequence.ids] = True
    used = [np.flatnonzero(seen) for _, seen in present.values()]
    names = [
        labels[i]
        for (labels, _), ids in zip(present.values(), used, strict=True)
        for i in ids.tolist()
    ]
    merged = Symbols.of(names) if len(present) > 1 else Symbols(np.arange(len(names)), names)
    order = sorted(range(len(merged.labels)), key=merged.labels.__getitem__)
    places = np.empty(len(order), np.int32)
    places[order] = np.arange(len(order))
    tables, done = {}, 0
    for (key, (labels, _)), ids in zip(present.items(), used, strict=True):
        tables[key] = np.zeros(len(labels), np.int32)
        tables[key][ids] = places[merged.ids[done : done + len(ids)]]
        done += len(ids)
    labels = list(map(merged.labels.__getitem__, order))
    return labels, [tables[id(sequence.labels)] for sequence in sequences]
