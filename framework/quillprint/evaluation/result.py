"""How one recipe did on labelled data."""

from collections.abc import Mapping
from typing import Any

import attrs

from quillprint.results import Result


@attrs.frozen
class Difference:
    """A recipe's metrics less those of the run's first recipe, on the same items."""

    against: str
    metrics: Mapping[str, float]
    intervals: Mapping[str, tuple[float, float]]


@attrs.frozen(kw_only=True)
class Evaluation(Result):
    recipe: str
    task: str
    # The values that a sweep gave the recipe's keys.
    settings: Mapping[str, Any]
    # The main metric comes first. One that the data cannot define is NaN, and null in JSON.
    metrics: Mapping[str, float]
    # At 95%, for each metric that has one.
    intervals: Mapping[str, tuple[float, float]]
    difference: Difference | None
    method: str
    items: int
    details: Any = attrs.field(repr=False)

    @property
    def label(self) -> str:
        """The recipe's name with the sweep's values."""
        return " ".join([self.recipe, *(f"{key}={value}" for key, value in self.settings.items())])
