"""The input and the output of a task's evaluation: a study, and an outcome.

Each task has a module in this package with `evaluate(recipe, study) -> Outcome` and, where it
learns from data, `fit(recipe, study) -> Fitted`. The rest is the same for all tasks.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from numbers import Integral
from typing import Any

import attrs

from quillprint.arrays import Ints
from quillprint.components import DEFAULT_SEED, option
from quillprint.errors import InputError
from quillprint.evaluation.datasets import Dataset
from quillprint.results import Provenance
from quillprint.workers import Workers

# The fields of a study that a sweep may vary.
DESIGN = ("folds", "words", "known", "trials", "tolerance")


@attrs.frozen
class Study:
    """The data and the design of an experiment. With the same study, recipes get the same items."""

    data: Dataset
    # With it, recipes learn from `data` and are measured on this; without, by cross-validation.
    test: Dataset | None = None
    workers: Workers = attrs.Factory(Workers)
    # Where these are None, the task chooses.
    folds: int | None = option(None, "The number of folds.", at_least=2)
    words: int | None = option(None, "The words in each text cut from a work.", at_least=1)
    known: int | None = option(None, "Known texts in a verification trial.", at_least=1)
    trials: int | None = option(
        None, "Trials of each kind for an author.", at_least=1, at_most=10_000
    )
    tolerance: int | None = option(None, "Units by which a change may be misplaced.", at_least=0)
    seed: int = option(DEFAULT_SEED, "For folds, trials and intervals.", at_least=0, below=2**32)

    def __attrs_post_init__(self) -> None:
        for name in DESIGN:
            if not isinstance(value := getattr(self, name), Integral | None):
                raise InputError(f"{name}: must be a whole number, not {value!r}.")


@attrs.frozen(eq=False)
class Outcome:
    """How one recipe did on each tested item: a trial, a text, a pair or a document."""

    # The metrics, the main one first, on the items at the given positions. Positions may repeat.
    measure: Callable[[Ints], Mapping[str, float]]
    # A label for each item. Items that depend on one another share one, and are resampled as one.
    groups: Sequence[Hashable]
    # One sentence on how the recipe was tested.
    method: str
    provenance: Provenance
    # An attrs instance with the task's own findings, such as a confusion matrix.
    details: Any = None
    warnings: tuple[str, ...] = ()
    # For each metric that is a plain share, such as accuracy: how many items it is a share of.
    shares: Mapping[str, int] = attrs.Factory(dict)
    # The single answers, as columns with a value for each item.
    answers: Mapping[str, Sequence[Any]] = attrs.Factory(dict)
