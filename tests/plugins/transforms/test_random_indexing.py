import numpy as np
from scipy import sparse

from quillprint.features.matrix import Features
from quillprint_plugins.transforms.random_indexing import RandomIndexing


def test_index_vectors_are_nearly_orthonormal():
    phrases = Features(sparse.eye_array(20_000, format="csr"), list(map(str, range(20_000))))
    fitted = RandomIndexing(least_columns=1).fit(phrases)
    assert fitted.vectors.shape == (20_000, 2000)
    vectors = fitted.vectors[:500].toarray().astype(float)
    assert set((vectors == 1).sum(axis=1)) == set((vectors == -1).sum(axis=1)) == {10}
    error = vectors @ vectors.T / 20 - np.eye(500)
    assert not error.diagonal().any()
    assert error.std() < 0.025
    assert np.abs(error).max() <= 0.2


def test_angles_survive_and_the_seed_decides():
    values = np.random.default_rng(0).poisson(0.1, (8, 5000)).astype(float)
    features = Features(values, list(map(str, range(5000))))
    one, again, other = (
        RandomIndexing(seed=seed).fit(features).apply(features).dense() for seed in (1, 1, 2)
    )
    gram = values @ values.T
    assert (one @ one.T - gram).std() < 1.5 * gram.max() / np.sqrt(2000)
    assert np.array_equal(one, again)
    assert not np.array_equal(one, other)
