"""Latent semantic analysis (Deerwester and others 1990): the leading singular directions.

They come from the texts' Gram matrix, so the number of features hardly matters.
"""

import attrs
import numpy as np

from quillprint import option
from quillprint.arrays import Floats
from quillprint.features.matrix import Features, Matrix
from quillprint.features.transform import Transform
from quillprint.storage import stored

# Up to this many texts a full eigendecomposition takes seconds, and beats an iterative one.
_MOST_DENSE = 3000
# Smaller eigenvalues, as a share of the largest, are rounding errors.
_NEGLIGIBLE = 1e-12


@attrs.frozen
class Lsa(Transform):
    """Projects onto the directions along which the texts vary most, without centring."""

    rank: int | None = option(100, 'Directions to keep; "none" keeps them all.', at_least=1)

    def fit(self, features: Features) -> "Directions":
        rows = features.values.astype(np.float64)
        rank = min(self.rank or len(features), len(features))
        squares, left = _eigenpairs(rows, rank)
        order = np.argsort(-squares)[:rank]
        order = order[squares[order] > _NEGLIGIBLE * squares.max(initial=0)]
        left = left[:, order]
        # An eigenvector's sign is arbitrary; fixing it makes results repeat.
        signs = np.sign(left[np.abs(left).argmax(axis=0), np.arange(len(order))])
        return Directions(rows, left * signs / np.sqrt(squares[order]))

    def gives_negative(self, given_negative: bool) -> bool:
        return True


def _eigenpairs(rows: Matrix, rank: int) -> tuple[Floats, Floats]:
    size = rows.shape[0]
    if size <= max(_MOST_DENSE, 2 * rank):
        gram = rows @ rows.T
        squares, left = np.linalg.eigh(gram if isinstance(gram, np.ndarray) else gram.toarray())
        return squares, left
    from scipy.sparse.linalg import aslinearoperator, eigsh

    operator = aslinearoperator(rows)
    start = np.random.default_rng(0).normal(size=(size,))
    squares, left = eigsh(operator @ operator.T, rank, v0=start)
    return squares, left


@stored("lsa")
@attrs.frozen(eq=False)
class Directions:
    """A fitted LSA. Each direction is a weighted sum of the rows that it was fitted on."""

    rows: Matrix  # (texts, features)
    weights: Floats  # (texts, directions)

    def apply(self, features: Features) -> Features:
        texts, columns = self.rows.shape
        rank = self.weights.shape[1]
        # Multiply in the order that gives the smaller intermediate matrix.
        if columns * rank < len(features) * texts:
            values = features.values @ (self.rows.T @ self.weights)
        else:
            values = (features.values @ self.rows.T) @ self.weights
        return Features(np.asarray(values), [f"concept {n}" for n in range(1, rank + 1)])
