"""Array types, and exact numbering of integer keys without sorting them all."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

# NumPy arrays of integers, of floating-point numbers and of booleans.
Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Bools: TypeAlias = NDArray[np.bool_]

# 2**64 over the golden ratio: multiplying by it spreads any key over the high bits. It is odd, so
# no two keys become one. Indexes and fitted folders hold hashes that depend on it.
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
# Blocks of this many numbers fit in the processor's cache.
_BLOCK = 2**17
# Up to this many keys, sorting them is faster than building a hash table.
_FEW = 4000
# A table with a place for each possible key is the fastest, up to this many places for each key.
_TABLE = 4


def factorize(*columns: Ints) -> tuple[Ints, Ints]:
    """Number the distinct rows of equally long integer columns, in no particular order.

    Returns each row's number, and for each number one row that has it. Rows with the same hash are
    compared in full, so two different rows are never merged.
    """
    size = len(columns[0])
    if size <= _FEW and len(columns) == 1:
        return rank(columns[0])
    if size <= 2 * _BLOCK:
        return _factorize(*columns)
    numbers, examples, found = np.empty(size, np.int32), [], 0
    for first in range(0, size, _BLOCK):
        local, places = _factorize(*(column[first : first + _BLOCK] for column in columns))
        if not first and len(places) > _BLOCK // 2:  # Too few repeats for blocks to gain.
            return _factorize(*columns)
        numbers[first : first + _BLOCK] = local + found
        examples.append(places + first)
        found += len(places)
    candidates = np.concatenate(examples)
    merged, kept = _factorize(*(column.take(candidates) for column in columns))
    return look_up(merged, numbers), candidates.take(kept)


def _factorize(*columns: Ints) -> tuple[Ints, Ints]:
    size = len(columns[0])
    twins = rows = np.arange(size)
    keys = [column.astype(np.uint64, copy=False) for column in columns]
    spread = MULTIPLIER
    while len(rows):
        bits = max(len(rows).bit_length() - 1, 4)
        hashed = keys[0] * spread
        for key in keys[1:]:
            hashed ^= key
            hashed *= spread
        hashed >>= np.uint64(64 - bits)
        slots = hashed.view(np.int64)
        table = np.empty(1 << bits, np.int32)
        table[slots] = np.arange(len(rows), dtype=np.int32)
        proposed = table.take(slots).astype(np.intp)
        differs = keys[0].take(proposed) != keys[0]
        for key in keys[1:]:
            differs |= key.take(proposed) != key
        if len(rows) == size:
            twins = proposed
        else:
            twins[rows] = rows.take(proposed)
        left = np.flatnonzero(differs)
        rows, keys = rows.take(left), [key.take(left) for key in keys]
        spread = np.uint64(int(spread) * int(MULTIPLIER) % 2**64)
    is_example = np.zeros(size, bool)
    is_example[twins] = True
    examples = np.flatnonzero(is_example)
    numbers = np.empty(size, np.int32)
    numbers[examples] = np.arange(len(examples), dtype=np.int32)
    return numbers.take(twins), examples


def rank(keys: Ints) -> tuple[Ints, Ints]:
    """Number the distinct keys of one column as `factorize` does, but in ascending order."""
    size = len(keys)
    if size and keys.min() >= 0 and (span := int(keys.max()) + 1) <= _TABLE * size:
        table: Ints = np.zeros(span, np.int32 if size < 2**31 else np.int64)
        for first in range(0, size, _BLOCK):
            table[keys[first : first + _BLOCK]] = np.arange(first, min(first + _BLOCK, size)) + 1
        used = np.flatnonzero(table != 0)
        places, table[used] = table[used].astype(np.intp) - 1, np.arange(len(used))
        return look_up(table, keys), places
    if len(keys) <= _FEW:
        order, is_new = np.argsort(keys), np.ones(len(keys), bool)
        np.not_equal(keys[order[1:]], keys[order[:-1]], out=is_new[1:])
        ranks = np.empty(len(keys), np.int32)
        ranks[order] = np.cumsum(is_new) - 1
        return ranks, order[is_new]
    numbers, examples = factorize(keys)
    order = np.argsort(keys.take(examples))
    ranks = np.empty(len(order), np.int32)
    ranks[order] = np.arange(len(order), dtype=np.int32)
    return look_up(ranks, numbers), examples.take(order)


def look_up(table: Ints, ids: Ints) -> Ints:
    """Return `table[ids]` without first copying all the ids to native integers."""
    if len(ids) <= _BLOCK:
        return table.take(ids)
    found = np.empty(len(ids), table.dtype)
    for first in range(0, len(ids), _BLOCK):
        found[first : first + _BLOCK] = table.take(ids[first : first + _BLOCK])
    return found


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Concatenate `arange(start, start + length)` for each start and length."""
    ends = np.cumsum(lengths)
    positions: Ints = np.repeat(starts - (ends - lengths), lengths)
    positions += np.arange(len(positions))
    return positions


def code_points(text: str) -> Ints:
    """Return the code point of each character of a text."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
