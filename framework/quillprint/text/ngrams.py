"""Numbering n-grams exactly, and naming them only when a name is asked for."""

from collections.abc import Sequence
from functools import cached_property
from itertools import count, repeat
from typing import Any, overload

import attrs
import numpy as np
from numpy.typing import NDArray

from quillprint.arrays import Ints, rank
from quillprint.storage import stored


def pack_ngrams(ids: Ints, n: int, base: int, dtype: type[np.integer[Any]] = np.int64) -> Ints:
    """Pack the n-gram at each position into one number in `base`, which must fit `dtype`."""
    size = max(len(ids) - n + 1, 0)
    ids = ids.astype(dtype, copy=False)
    keys = ids[:size].copy()
    for step in range(1, n):
        keys *= base
        keys += ids[step : step + size]
    return keys


def number_ngrams(ids: Ints, n: int) -> tuple[Ints, Ints]:
    """Number the n-gram at each position, for any n, in the order of their ids.

    Returns the numbers, and for each number one position where that n-gram starts.
    """
    size = max(len(ids) - n + 1, 0)
    base = int(ids.max(initial=0)) + 1
    keys, limit = ids[:size].astype(np.int64), base
    for step in range(1, n):
        if limit * base >= 2**63:
            ranks, examples = rank(keys)
            keys, limit = ranks.astype(np.int64), len(examples)
        keys *= base
        keys += ids[step : step + size]
        limit *= base
    return rank(keys)


@stored("ngrams")
@attrs.frozen(eq=False, repr=False)
class Ngrams(Sequence[str]):
    """The names of n-gram columns, kept as a table of ids into `labels`."""

    labels: Sequence[str]
    table: Ints  # (n-grams, the largest n), with -1 after the end of a shorter n-gram
    separator: str

    def __len__(self) -> int:
        return len(self.table)

    @overload
    def __getitem__(self, where: int) -> str: ...
    @overload
    def __getitem__(self, where: slice | Ints) -> "Ngrams": ...
    def __getitem__(self, where: int | slice | Ints) -> "str | Ngrams":
        if isinstance(where, (slice, np.ndarray)):
            return Ngrams(self.labels, self.table[where], self.separator)
        return self.separator.join([self.labels[i] for i in self.table[where].tolist() if i >= 0])

    def find(self, others: "Ngrams") -> Ints:
        """Return the position here of each of the other n-grams, or -1 for one that is absent."""
        if not len(self) or not len(others):
            return np.full(len(others), -1)
        numbers, base, keys, order = self._index
        # 0 stands for "after the end", and the highest digit for a label that is not here.
        digits = np.zeros(len(others.labels) + 1, np.int64)
        digits[:-1] = np.fromiter(map(numbers.get, others.labels, repeat(base - 1)), np.int64)
        wanted = _sortable(digits[others.table], base)
        places = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
        return np.where(keys[places] == wanted, order[places], -1)

    @cached_property
    def _index(self) -> tuple[dict[str, int], int, NDArray[Any], Ints]:
        digits = np.zeros(len(self.labels) + 1, np.int64)
        digits[self.table] = 1
        used = np.flatnonzero(digits[:-1])
        digits[used], digits[-1] = np.arange(1, len(used) + 1), 0
        numbers = dict(zip(map(self.labels.__getitem__, used.tolist()), count(1), strict=False))
        keys = _sortable(digits[self.table], len(used) + 2)
        order = np.argsort(keys, kind="stable")
        return numbers, len(used) + 2, keys[order], order


def _sortable(digits: Ints, base: int) -> NDArray[Any]:
    """Turn each row into one sortable value: a number where that fits, or else its bytes."""
    width = digits.shape[1]
    if base**width < 2**63:
        return np.asarray(digits @ base ** np.arange(width - 1, -1, -1))
    return np.ascontiguousarray(digits, ">u4").view(f"S{4 * width}").ravel()
