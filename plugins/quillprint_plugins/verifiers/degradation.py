"""The curve of unmasking: how a linear classifier's accuracy falls as its best features go."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from quillprint import RecipeError
from quillprint.arrays import Floats, Ints
from quillprint_plugins.classifiers import classifier_named

RIDGE = "ridge"

# From chunks (2n, features), their labels ±1 and folds: the accuracy, and each feature's weight.
Trainer: TypeAlias = Callable[[Floats, Floats, list[Ints]], tuple[float, Floats]]


def trainer_named(name: str, penalty: float, seed: int) -> Trainer:
    if name == RIDGE:
        return partial(_ridge, penalty)
    classifier = classifier_named(name, seed)
    try:
        linear = hasattr(classifier.fit(np.eye(8), [0, 1] * 4), "coef_")
    except (ValueError, TypeError):
        linear = True  # It wants more samples than this probe has, as one with inner folds does.
    if not linear:
        raise RecipeError(f'classifier: "{name}" is not linear. Try "LinearSVC" or "{RIDGE}".')
    return partial(_scikit_learn, classifier)


def degrade(
    chunks: Floats, folds: int, rounds: int, drop: int, train: Trainer, random: np.random.Generator
) -> tuple[list[float], list[Ints]]:
    """Return each round's accuracy and the columns dropped after it.

    The first half of the chunks is one side and the second half the other.
    """
    side = len(chunks) // 2
    labels = np.repeat([1.0, -1.0], side)
    pairs = np.stack([random.permutation(side), side + random.permutation(side)], axis=1)
    held_out = [part.ravel() for part in np.array_split(pairs, min(folds, side))]
    left = np.arange(chunks.shape[1])
    curve: list[float] = []
    dropped: list[Ints] = []
    for _ in range(rounds):
        accuracy, weights = train(chunks[:, left], labels, held_out) if len(left) else (0.5, left)
        order = np.argsort(-weights, kind="stable")
        strongest = (
            order if len(order) <= 2 * drop else np.append(order[:drop], order[: -drop - 1 : -1])
        )
        curve.append(accuracy)
        dropped.append(left[strongest])
        left = np.delete(left, strongest)
    return curve, dropped


def _ridge(penalty: float, x: Floats, y: Floats, folds: list[Ints]) -> tuple[float, Floats]:
    """Ridge regression with a free intercept. One inverse gives every fold's predictions."""
    gram = x @ x.T
    # The penalty is relative to the chunks' spread, so that any scaling of features will do.
    spread = np.trace(gram) / len(x) - gram.mean()
    inverse = np.linalg.inv(gram + penalty * (spread if spread > 0 else 1) * np.eye(len(x)))
    sums = inverse.sum(axis=0)
    inverse -= np.outer(sums, sums / sums.sum())
    duals = inverse @ y
    right = 0.0
    for size in {len(fold) for fold in folds}:
        held = np.array([fold for fold in folds if len(fold) == size])  # (folds, chunks)
        errors = np.linalg.solve(inverse[held[:, :, None], held[:, None, :]], duals[held, None])
        right += float((((y[held] - errors[..., 0]) > 0) == (y[held] > 0)).sum()) / size
    return right / len(folds), duals @ x


def _scikit_learn(classifier: Any, x: Floats, y: Floats, folds: list[Ints]) -> tuple[float, Floats]:
    from sklearn.base import clone
    from sklearn.model_selection import cross_val_score

    splits = [(np.delete(np.arange(len(x)), fold), fold) for fold in folds]
    accuracy = float(cross_val_score(classifier, x, y, cv=splits).mean())
    return accuracy, clone(classifier).fit(x, y).coef_.ravel()
