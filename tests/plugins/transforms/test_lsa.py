import numpy as np
import pytest
from scipy import sparse

from quillprint.features.matrix import Features
from quillprint_plugins.transforms import lsa


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("most_dense", [1, 3000])
@pytest.mark.parametrize("columns", [8, 300])
def test_projects_as_a_dense_svd_does(form, most_dense, columns, monkeypatch):
    monkeypatch.setattr(lsa, "_MOST_DENSE", most_dense)
    known, new = np.random.default_rng(0).poisson(0.5, (2, 30, columns)).astype(float)
    names = list(map(str, range(columns)))
    found = lsa.Lsa(rank=4).fit(Features(form(known), names)).apply(Features(form(new), names))
    expected = new @ np.linalg.svd(known)[2][:4].T
    assert np.abs(found.dense()) == pytest.approx(np.abs(expected), abs=1e-8)


def test_keeps_no_more_directions_than_there_are():
    features = Features(np.array([[1.0, 2, 0], [2, 4, 0], [0, 0, 0]]), ["x", "y", "z"])
    assert lsa.Lsa().fit(features).apply(features).dense().shape == (3, 1)
