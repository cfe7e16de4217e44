"""Counting n-grams of symbols into a sparse matrix: characters, words, classes, anything."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np
from scipy import sparse

from quillprint.arrays import Ints, look_up, rank
from quillprint.features.matrix import Features
from quillprint.symbols import Symbols, shared_labels
from quillprint.text.ngrams import Ngrams, number_ngrams, pack_ngrams
from quillprint.workers import stop_if_cancelled

# Positions are sorted this many at a time, which keeps the work in the processor's cache.
_BLOCK = 2**17


def count_ngrams(
    sequences: Sequence[Symbols], n: int | Sequence[int] = 1, separator: str = " "
) -> Features:
    """Count the n-grams of one size or several; a row for each sequence.

    The columns are the n-grams that occur, by size and then in the order of their labels.
    `totals` holds the number of n-grams in each sequence.
    """
    sizes = [n] if isinstance(n, int) else sorted(set(n))
    labels, tables = shared_labels(sequences)
    narrow = np.min_scalar_type(len(labels))
    narrowed = {key: table.astype(narrow) for key, table in {id(t): t for t in tables}.items()}
    rows = [look_up(narrowed[id(t)], s.ids) for t, s in zip(tables, sequences, strict=True)]
    matrices, grams = zip(*(_count(rows, size, max(len(labels), 1)) for size in sizes), strict=True)
    table = np.full((sum(map(len, grams)), sizes[-1]), -1, np.int32)
    for end, part in zip(accumulate(map(len, grams)), grams, strict=True):
        table[end - len(part) : end, : part.shape[1]] = part
    lengths = np.array([len(row) for row in rows], np.float64)
    return Features(
        matrices[0] if len(sizes) == 1 else sparse.csr_array(sparse.hstack(matrices, "csr")),
        Ngrams(labels, table, separator),
        np.maximum(lengths[:, None] - sizes + 1, 0).sum(axis=1),
    )


def _count(rows: list[Ints], n: int, base: int) -> tuple[sparse.csr_array, Ints]:
    """Return the counts, and the ids of each column's n-gram as a (columns, n) table."""
    if base**n >= 2**63 and rows:
        # Too many possible n-grams for one integer: number those that occur, and count those.
        ids = np.concatenate(rows)
        numbers, examples = number_ngrams(ids, n)
        starts = np.cumsum([0, *map(len, rows)]).tolist()
        numbered = [
            numbers[a : max(a, a + len(row) - n + 1)] for a, row in zip(starts, rows, strict=False)
        ]
        matrix, used = _count(numbered, 1, max(len(examples), 1))
        return matrix, ids[examples[used] + np.arange(n)].astype(np.int32)

    nothing = np.zeros(0, np.uint8)
    found: list[tuple[Ints, Ints, Ints, Ints]] = [(nothing, nothing, nothing, nothing)]
    for block in _blocks(rows, n):
        stop_if_cancelled()
        found.append(_count_block(block, n, base))
    owners, sizes, keys, counts = map(np.concatenate, zip(*found, strict=True))
    columns, examples = rank(keys)
    pointers = np.append(0, np.cumsum(np.bincount(owners, sizes, len(rows)).astype(np.int64)))
    pointers = pointers.astype(np.int32 if len(keys) < 2**31 else np.int64)
    matrix = sparse.csr_array(
        (counts.astype(np.float64), columns, pointers), shape=(len(rows), len(examples))
    )
    if len(owners) > len(rows):
        matrix.sum_duplicates()
    return matrix, np.stack(np.unravel_index(keys[examples], (base,) * n), axis=1, dtype=np.int32)


def _count_block(block: list[tuple[int, Ints]], n: int, base: int) -> tuple[Ints, Ints, Ints, Ints]:
    """Return each piece's row and number of distinct n-grams, then their keys and counts."""
    span = base**n
    dtype = np.uint32 if span < 2**32 else np.int64
    keys = pack_ngrams(np.concatenate([ids for _, ids in block]), n, base, dtype)
    pieces, start = [], 0
    for _, ids in block:
        piece = keys[start : start + max(len(ids) - n + 1, 0)]
        piece.sort()
        pieces.append(piece)
        start += len(ids)
    keys = np.concatenate(pieces)
    bounds = np.cumsum([0, *map(len, pieces)])
    is_new = np.ones(len(keys) + 1, bool)
    np.not_equal(keys[1:], keys[:-1], out=is_new[1:-1])
    is_new[bounds] = True
    firsts = np.flatnonzero(is_new)
    counts = np.diff(firsts).astype(np.int32)
    owners = np.array([row for row, _ in block])
    return owners, np.diff(np.searchsorted(firsts, bounds)), keys.take(firsts[:-1]), counts


def _blocks(rows: list[Ints], n: int) -> Iterator[list[tuple[int, Ints]]]:
    """Group short rows, and cut long ones into pieces that overlap by n - 1."""
    block: list[tuple[int, Ints]] = []
    size = 0
    longest = 32 * _BLOCK
    for row, ids in enumerate(rows):
        for start in range(0, max(len(ids), 1), longest):
            block.append((row, ids[start : start + longest + n - 1]))
            size += len(block[-1][1])
            if size >= _BLOCK:
                yield block
                block, size = [], 0
    if block:
        yield block
