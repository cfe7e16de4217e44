from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.optimize import brentq

from invented import tokenize
from quillprint.segmentation.units import lay_out
from quillprint_plugins.segmenters.blocks import Blocks
from quillprint_plugins.segmenters.boundaries import windows
from quillprint_plugins.segmenters.self_similarity import SelfSimilarity
from quillprint_plugins.segmenters.views import Presence


def noise(seed, size):
    values = np.random.default_rng(seed).normal(size=(size, size))
    return SelfSimilarity.of(values + values.T)


@pytest.mark.parametrize("seed", range(5))
def test_the_partition_is_the_best_of_all(seed):
    likeness, allowed = noise(seed, 11), np.arange(12) != 5

    def gain(bounds):
        return sum(likeness.values[a:b, a:b].sum() / (b - a + 1) - 0.2 for a, b in pairwise(bounds))

    inner = [place for place in range(1, 11) if allowed[place]]
    every = ([0, *cuts, 11] for count in range(5) for cuts in combinations(inner, count))
    best = max((bounds for bounds in every if np.diff(bounds).min() >= 2), key=gain)
    assert likeness.partition(allowed, 0.2, 2) == best


def test_the_contrast_is_the_plain_difference_of_means():
    likeness = noise(0, 12)
    values = likeness.values
    inside = values[1:5, 1:5].sum() / 12 + values[5:11, 5:11].sum() / 30
    assert likeness.contrast(1, 5, 11) == pytest.approx(inside / 2 - values[1:5, 5:11].mean())


def test_the_scale_is_that_of_the_noise_whatever_the_segments():
    sides = np.repeat([1, -1], 50)
    likeness = SelfSimilarity.of(7 * (noise(0, 100).values + 2 * np.outer(sides, sides)))
    assert likeness.contrast(0, 50, 100) == pytest.approx(4, rel=0.05)
    assert np.allclose(likeness.values.sum(axis=1), 0)


def test_presence_is_compared_with_what_each_length_leads_one_to_expect():
    random = np.random.default_rng(0)
    lengths = random.integers(60, 200, 9)
    present = random.random((9, 200)) < lengths[:, None] / 400
    present = present[:, (present.sum(axis=0) > 1) & ~present.all(axis=0)]
    columns = []
    for column in present.T:
        rate = brentq(lambda r, c=column: (1 - np.exp(-r * lengths)).sum() - c.sum(), 0, 1)
        chance = 1 - np.exp(-rate * lengths)
        columns.append((column - chance) / np.sqrt((chance * (1 - chance)).mean() + 0.02))
    plain = SelfSimilarity.of_rows(np.transpose(columns))
    _, found = SelfSimilarity.of_presence([present[:, :9], present], lengths)
    assert np.allclose(found.values, plain.values, atol=1e-3)


@given(st.integers(0, 1000), st.integers(0, 30))
def test_the_repeated_features_are_those_in_two_of_the_chosen_rows(seed, width):
    random = np.random.default_rng(seed)
    counts = sparse.csr_array(random.integers(0, 3, (12, width)))
    counts.data[::4] = 0
    whole, rows = Presence.of(counts), random.choice(9, 4, replace=False)
    later, plain = Presence(whole.features, whole.bounds[3:]), counts.toarray()[3:] > 0
    assert np.array_equal(later.repeated(rows), plain[rows][:, plain[rows].sum(axis=0) > 1])
    assert np.array_equal(later.matrix().nonzero(), plain.nonzero())


@given(st.integers(5, 5000))
def test_each_bound_has_one_window_with_room_around_it(blocks):
    found = list(windows(blocks))
    assert [bound for _, own in found for bound in own] == list(range(blocks))
    for rows, own in found:
        assert rows.start == 0 or own.start - rows.start >= 23
        assert rows.stop == blocks or rows.stop - own.stop >= 23


@given(st.lists(st.integers(1, 500), min_size=2, max_size=12))
def test_blocks_are_of_a_size_whatever_the_units(sizes):
    units = lay_out(tokenize("\n".join("word " * size for size in sizes))[0], "line").units
    blocks = Blocks.of(units, 70, 150)
    assert np.diff(blocks.bounds).min() >= min(35, sum(sizes))
    assert np.diff(blocks.bounds).max() <= 225
    whole = blocks.starts >= 0
    assert (units.bounds[blocks.starts[whole]] == blocks.bounds[whole]).all()
    assert blocks.starts[[0, -1]].tolist() == [0, len(sizes)]
