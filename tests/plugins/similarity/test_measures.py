import numpy as np
import pytest
from scipy.spatial.distance import cdist

from quillprint_plugins.similarity.cosine import Cosine
from quillprint_plugins.similarity.minkowski import Euclidean, Manhattan
from quillprint_plugins.similarity.minmax import MinMax


def ruzicka(u, v):
    return 1 - sum(map(min, u, v)) / sum(map(max, u, v))


@pytest.mark.parametrize(
    ("measure", "metric"),
    [
        (Cosine(), "cosine"),
        (Euclidean(), "euclidean"),
        (Manhattan(), "cityblock"),
        (MinMax(), ruzicka),
    ],
)
def test_distances_are_scipys(measure, metric):
    a, b = np.random.default_rng(0).random((2, 5, 7))
    np.testing.assert_allclose(measure.distances(a, b), cdist(a, b, metric))
    np.testing.assert_allclose(measure.between(a, b), measure.table(a, b).diagonal())


@pytest.mark.parametrize("measure", [Cosine(), MinMax()])
def test_an_empty_row_is_like_nothing(measure):
    assert measure.table(np.zeros((1, 3)), np.array([[0.0, 0, 0], [1, 2, 3]])).tolist() == [[0, 0]]
