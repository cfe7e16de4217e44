"""The conformance checks for transforms."""

import numpy as np
from scipy import sparse

from quillprint.features.matrix import Features
from quillprint.features.transform import Transform
from quillprint.testing.contract import close, require
from quillprint.testing.samples import reloaded

_TEXTS, _WORDS = 12, 40


def check_gives_finite_rows(transform: Transform) -> None:
    result = transform.fit(_counts()).apply(_counts())
    values = result.dense()
    require(values.shape == (_TEXTS, len(result.names)), "keep the rows, and name each column")
    require(np.isfinite(values).all(), "an empty row or a constant column must not give NaN")
    require(
        transform.gives_negative(False) or (values >= 0).all(),
        "`gives_negative` must be true, as counts gave negative values",
    )


def check_maps_each_row_alone(transform: Transform) -> None:
    fitted, counts = transform.fit(_counts()), _counts()
    one = fitted.apply(counts.rows(np.array([3])))
    require(close(one.dense(), fitted.apply(counts).dense()[3:4]), "learn in `fit`, not in `apply`")


def check_takes_dense_and_sparse(transform: Transform) -> None:
    results = [transform.fit(counts).apply(counts).dense() for counts in (_counts(), _counts(True))]
    require(close(*results), "dense and sparse input must give the same, every time")


def check_leaves_its_input(transform: Transform) -> None:
    for counts in (_counts(), _counts(True)):
        transform.fit(counts).apply(counts)
        require(close(counts.dense(), _counts().dense()), "the input must not be changed")


def check_can_be_saved(transform: Transform) -> None:
    fitted = transform.fit(_counts())
    same = close(reloaded(fitted).apply(_counts()).dense(), fitted.apply(_counts()).dense())
    require(same, "a saved fit must give the same values")


def _counts(dense: bool = False) -> Features:
    """Word counts, with an empty text and a word that never occurs."""
    values = np.random.default_rng(0).poisson(20 / np.arange(1, _WORDS + 1), (_TEXTS, _WORDS)) * 1.0
    values[0], values[:, 5] = 0, 0
    names = [f"word{number:02}" for number in range(_WORDS)]
    return Features(values if dense else sparse.csr_array(values), names, values.sum(axis=1))
