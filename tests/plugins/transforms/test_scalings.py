import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import StandardScaler

import quillprint as qp
from quillprint.features.matrix import Features
from quillprint_plugins.features.words import Words
from quillprint_plugins.transforms.culling import Cull
from quillprint_plugins.transforms.scaling import Binary, Relative, Root
from quillprint_plugins.transforms.tfidf import TfIdf
from quillprint_plugins.transforms.zscore import ZScore

COUNTS = np.array([[4.0, 0, 1], [1, 2, 0], [3, 0, 0], [2, 5, 0]])
TOTALS = np.array([10.0, 20, 5, 8])
SHARES = COUNTS / TOTALS[:, None]


@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(
    ("transform", "expected"),
    [
        (Relative(), SHARES),
        (Root(), SHARES**0.5),
        (Binary(), COUNTS > 0),
        (ZScore(), StandardScaler().fit_transform(SHARES)),
        (ZScore(sample=True), (SHARES - SHARES.mean(0)) / SHARES.std(0, ddof=1)),
        (TfIdf(), TfidfTransformer(norm=None).fit_transform(SHARES).toarray()),
        (TfIdf(smooth=False), SHARES * np.log([1, 2, 4])),
        (Cull(least=0.5, most=0.9), COUNTS[:, [1]]),
    ],
)
def test_values(transform, expected, kind):
    features = Features(kind(COUNTS), ["a", "b", "c"], TOTALS)
    np.testing.assert_allclose(transform.fit(features).apply(features).dense(), expected)
    np.testing.assert_array_equal(features.dense(), COUNTS)


def test_a_feature_that_never_varies_is_dropped():
    features = Features(
        np.array([[1.0, 1], [3, 1], [7, 5]]), ["same", "b"], np.array([10.0, 30, 70])
    )
    scaled = ZScore().fit(features).apply(features)
    assert scaled.names == ["b"]
    assert np.isfinite(scaled.dense()).all()


def test_a_root_of_z_scores_is_refused():
    with pytest.raises(qp.RecipeError, match="root cannot take negative values"):
        Words(scale=ZScore(), transforms=(Root(),))
