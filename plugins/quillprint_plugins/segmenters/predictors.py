"""Classifiers that scikit-learn fits, kept as plain arrays and applied with NumPy alone."""

import attrs
import numpy as np
from scipy import sparse

from quillprint.arrays import Bools, Floats, Ints
from quillprint.features.matrix import Matrix
from quillprint.storage import stored

# In standard deviations: a measure far outside the training data counts as only this far.
_FARTHEST = 5.0
_DEPTH = 4
# Gaps that go through the trees at a time, which bounds the memory.
_ROWS = 4096
# Rows of words have a length of about 1, and need only a light penalty.
_SPARSE_PENALTY = 0.5


@stored("gap regression")
@attrs.frozen(eq=False)
class Regression:
    """Logistic regression on standardised measures."""

    means: Floats
    spreads: Floats
    weights: Floats
    bias: float

    @classmethod
    def fit(cls, rows: Floats, labels: Bools, penalty: float) -> "Regression":
        spreads = np.where(rows.std(axis=0) > 1e-9, rows.std(axis=0), np.inf)
        scaled = ((rows - rows.mean(axis=0)) / spreads).clip(-_FARTHEST, _FARTHEST)
        return cls(rows.mean(axis=0), spreads, *_logistic(scaled, labels, penalty))

    def odds(self, rows: Floats) -> Floats:
        """Return the log odds of a change for each row."""
        scaled = ((rows - self.means) / self.spreads).clip(-_FARTHEST, _FARTHEST)
        return np.asarray((scaled * self.weights).sum(axis=1) + self.bias)


@stored("gap trees")
@attrs.frozen(eq=False)
class Trees:
    """Gradient-boosted trees. The arrays run over the nodes of all; a leaf is its own child."""

    roots: Ints
    columns: Ints
    thresholds: Floats
    children: Ints  # (nodes, 2): for a value up to the threshold, and for one above it
    values: Floats

    @classmethod
    def fit(cls, rows: Floats, labels: Bools, count: int, seed: int) -> "Trees":
        from sklearn.ensemble import GradientBoostingClassifier

        model = GradientBoostingClassifier(
            init="zero",
            n_estimators=count,
            learning_rate=0.06,
            max_depth=_DEPTH,
            min_samples_leaf=min(30, 1 + len(rows) // 20),
            max_features="sqrt",
            random_state=seed,
        ).fit(rows, labels)
        trees = [estimator.tree_ for estimator in model.estimators_[:, 0]]
        sizes = [tree.node_count for tree in trees]
        roots = np.cumsum(sizes) - sizes
        children = np.concatenate([np.c_[t.children_left, t.children_right] for t in trees])
        own, first = np.arange(len(children))[:, None], np.repeat(roots, sizes)[:, None]
        return cls(
            roots,
            np.concatenate([tree.feature for tree in trees]).clip(min=0),
            np.concatenate([tree.threshold for tree in trees]),
            np.where(children < 0, own, children + first),
            np.concatenate([tree.value[:, 0, 0] for tree in trees]) * model.learning_rate,
        )

    def odds(self, rows: Floats) -> Floats:
        """Return the log odds of a change for each row."""
        parts = []
        for first in range(0, len(rows), _ROWS):
            # The thresholds were chosen among numbers of this precision.
            part = rows[first : first + _ROWS].astype(np.float32)
            nodes = np.tile(self.roots, (len(part), 1))
            for _ in range(_DEPTH):
                above = np.take_along_axis(part, self.columns[nodes], 1) > self.thresholds[nodes]
                nodes = self.children[nodes, above.astype(int)]
            parts.append(self.values[nodes].sum(axis=1))
        return np.concatenate(parts)


def chances(odds: Floats) -> Floats:
    """Turn log odds into probabilities, with no overflow."""
    return np.asarray((1 + np.tanh(odds / 2)) / 2)


def fit_sparse(rows: sparse.csr_array, labels: Bools, folds: Ints) -> tuple[Floats, Floats]:
    """Fit a logistic regression; return its weights and each row's cross-validated score."""
    fits, scores = [], np.zeros(len(labels))
    for fold in np.unique(folds):
        known, held = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        if rows.shape[1] and len(np.unique(labels[known])) == 2:
            fits.append(_logistic(rows[known], labels[known], _SPARSE_PENALTY)[0])
            scores[held] = rows[held] @ fits[-1]
    return np.mean(fits or [np.zeros(rows.shape[1])], axis=0), scores


def _logistic(rows: Matrix, labels: Bools, penalty: float) -> tuple[Floats, float]:
    """Fit a logistic regression, and return its weights and its bias."""
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(solver="newton-cg" if sparse.issparse(rows) else "newton-cholesky")
    # The penalty is set through sample weights, since its parameter's name varies with
    # scikit-learn's release.
    model.fit(rows, labels, sample_weight=np.full(len(labels), 1 / penalty))
    return model.coef_[0], float(model.intercept_[0])
