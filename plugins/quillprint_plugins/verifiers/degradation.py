"""The degradation curve of unmasking: a classifier's accuracy as its best features are removed."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any, ClassVar, Protocol, Self, TypeAlias

import attrs
import numpy as np

from quillprint import InputError, RecipeError, option
from quillprint.arrays import Bools, Floats, Ints
from quillprint.components import DEFAULT_SEED
from quillprint.text.tokens import Tokens
from quillprint.verification.verifier import Case, Score, Verifier
from quillprint_plugins.classifiers import classifier_named

RIDGE = "ridge"
_CHANCE = 0.5


class SeparatingModel(Protocol):
    """A linear classifier for each of several runs, retrained as features are removed."""

    def train(self, left: Bools) -> tuple[Floats, Floats]:
        """Train on the remaining features. Return each run's accuracy and feature weights."""


# Makes a model from the chunks (runs, chunks, features), their labels ±1, and the chunks that each
# fold holds out.
Trainer: TypeAlias = Callable[[Floats, Floats, list[Ints]], SeparatingModel]


@attrs.frozen
class Unmasker(Verifier):
    """The base class of both kinds of unmasking, which train a classifier for each case."""

    needs_reference: ClassVar[bool] = False

    classifier: str = option(
        RIDGE, '"ridge", or a linear classifier of scikit-learn such as "LinearSVC".'
    )
    penalty: float = option(
        3.0, "The ridge penalty, relative to the chunks' total variance.", above=0
    )
    seed: int = option(DEFAULT_SEED, "The random seed; by default the recipe's.", at_least=0)

    def __attrs_post_init__(self) -> None:
        _ = self.trainer

    @cached_property
    def trainer(self) -> Trainer:
        return trainer_named(self.classifier, self.penalty, self.seed)

    def fit(self, reference: Sequence[Tokens]) -> Self:
        return self

    def score(self, cases: Sequence[Case]) -> list[Score | InputError]:
        return [self.unmask(case) for case in cases]

    @abstractmethod
    def unmask(self, case: Case) -> Score | InputError: ...


def trainer_named(name: str, penalty: float, seed: int) -> Trainer:
    if name == RIDGE:
        return partial(UpdatedRidge, penalty)
    classifier = classifier_named(name, seed)
    try:
        linear = hasattr(classifier.fit(np.eye(8), [0, 1] * 4), "coef_")
    except (ValueError, TypeError):
        linear = True  # It wants more samples than this probe has, as one with inner folds does.
    if not linear:
        raise RecipeError(f'classifier: "{name}" is not linear. Try "LinearSVC" or "{RIDGE}".')
    return partial(ScikitLearn, classifier)


def degrade(
    chunks: Floats, folds: int, rounds: int, drop: int, train: Trainer, random: np.random.Generator
) -> tuple[list[float], list[Ints]]:
    """Return each round's accuracy and the columns dropped after it.

    `chunks` is (chunks, features), with one side in the first half and the other in the second.
    With a further axis in front there are several runs: their accuracies are averaged, and each
    drops its own columns.
    """
    runs = chunks.reshape(-1 if chunks.ndim > 2 else 1, *chunks.shape[-2:])
    side, width = runs.shape[1] // 2, runs.shape[2]
    pairs = np.stack([random.permutation(side), side + random.permutation(side)], axis=1)
    held_out = [part.ravel() for part in np.array_split(pairs, min(folds, side))]
    model = train(runs, np.repeat([1.0, -1.0], side), held_out)
    left = np.ones((len(runs), width), bool)
    curve: list[float] = []
    dropped: list[Ints] = []
    for _ in range(rounds):
        accuracy, weights = (
            model.train(left) if width else (np.array(_CHANCE), np.zeros(left.shape))
        )
        order = np.argsort(np.where(left, -weights, np.inf), kind="stable")[:, :width]
        if width > 2 * drop:
            order = np.hstack([order[:, :drop], order[:, : -drop - 1 : -1]])
        np.put_along_axis(left, order, False, axis=1)
        width -= order.shape[1]
        curve.append(float(accuracy.mean()))
        dropped.append(order if chunks.ndim > 2 else order[0])
    return curve, dropped


class UpdatedRidge:
    """Ridge regression with an unpenalised intercept, updated as features are removed.

    One inverse of the chunks' Gram matrix gives every fold's predictions, and Woodbury's identity
    updates it in each round.
    """

    def __init__(self, penalty: float, x: Floats, y: Floats, folds: list[Ints]) -> None:
        self.x, self.y = x - x.mean(axis=1, keepdims=True), y
        # Folds of one size are solved together: (folds, chunks) for each size.
        sizes = sorted({len(fold) for fold in folds})
        self.folds = [np.array([fold for fold in folds if len(fold) == size]) for size in sizes]
        self.left = np.ones((len(x), x.shape[2]), bool)
        gram = self.x @ self.x.mT
        # The penalty is relative to the chunks' spread, so that any scaling of features will do.
        spread = np.trace(gram, axis1=1, axis2=2)[:, None, None] / len(y)
        inverse = np.linalg.inv(gram + penalty * np.where(spread > 0, spread, 1) * np.eye(len(y)))
        sums = inverse.sum(axis=1, keepdims=True)
        self.inverse = inverse - sums.mT @ sums / sums.sum(axis=2, keepdims=True)

    def train(self, left: Bools) -> tuple[Floats, Floats]:
        gone = self.x.mT[self.left & ~left].reshape(len(left), -1, len(self.y))
        self.left = left.copy()
        spread = gone @ self.inverse  # (runs, features gone, chunks)
        core = np.linalg.inv(np.eye(gone.shape[1]) - spread @ gone.mT)
        self.inverse += spread.mT @ (core @ spread)

        duals = self.inverse @ self.y  # (runs, chunks)
        right = []
        for held in self.folds:
            blocks = self.inverse[:, held[:, :, None], held[:, None, :]]
            errors = np.linalg.solve(blocks, duals[:, held, None])[..., 0]
            right.append(((self.y[held] - errors > 0) == (self.y[held] > 0)).mean(axis=2))
        return np.hstack(right).mean(axis=1), (duals[:, None, :] @ self.x)[:, 0] * left


class ScikitLearn:
    """Any linear classifier, trained anew for each fold and round."""

    def __init__(self, classifier: Any, x: Floats, y: Floats, folds: list[Ints]) -> None:
        self.classifier, self.x, self.y = classifier, x, y
        self.splits = [(np.delete(np.arange(len(y)), fold), fold) for fold in folds]

    def train(self, left: Bools) -> tuple[Floats, Floats]:
        from sklearn.base import clone
        from sklearn.model_selection import cross_val_score

        accuracy, weights = np.zeros(len(left)), np.zeros(left.shape)
        for run, columns in enumerate(left):
            x = self.x[run][:, columns]
            accuracy[run] = cross_val_score(self.classifier, x, self.y, cv=self.splits).mean()
            weights[run, columns] = clone(self.classifier).fit(x, self.y).coef_.ravel()
        return accuracy, weights
