from unittest import mock

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from quillprint import arrays
from quillprint.arrays import factorize, ranges, rank

KEYS = st.integers(0, 5) | st.integers(0, 2**63 - 1) | st.integers(0, 9).map(lambda n: n << 59)


@given(st.lists(st.tuples(KEYS, KEYS), max_size=40), st.integers(1, 9), st.sampled_from([8, 2**17]))
def test_rows_share_a_number_exactly_when_they_are_equal(rows, repeats, block):
    rows = [row for row in rows * 2 for _ in range(repeats)]
    with mock.patch.object(arrays, "_BLOCK", block):
        numbers, examples = factorize(*np.array(rows, np.int64).reshape(-1, 2).T)
    assert [rows[i] for i in examples[numbers]] == rows
    assert len(examples) == len(set(rows))


def test_keys_whose_hashes_all_collide_are_still_told_apart(monkeypatch):
    monkeypatch.setattr(arrays, "MULTIPLIER", np.uint64(1))
    monkeypatch.setattr(arrays, "_FEW", 0)
    numbers, examples = factorize(np.arange(50) % 17)
    assert len(examples) == 17
    assert (examples[numbers] % 17 == np.arange(50) % 17).all()


@given(st.lists(KEYS, max_size=200) | st.lists(st.integers(-1, 6), max_size=30), st.booleans())
def test_rank_is_numpys_unique(keys, hashed):
    keys = np.array(keys, np.int64)
    with mock.patch.object(arrays, "_FEW", 0 if hashed else 4000):
        ranks, examples = rank(keys)
    distinct, inverse = np.unique(keys, return_inverse=True)
    assert (ranks.tolist(), keys[examples].tolist()) == (inverse.tolist(), distinct.tolist())


def test_ranges():
    assert ranges(np.array([5, 0, 9]), np.array([2, 0, 3])).tolist() == [5, 6, 9, 10, 11]
