"""How one recipe did on labelled data."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import attrs

from quillprint.results import Result


def label_of(recipe: str, settings: Mapping[str, Any]) -> str:
    """A recipe's name with a sweep's values."""
    return " ".join([recipe, *(f"{key}={value}" for key, value in settings.items())])


@attrs.frozen
class Difference:
    """A recipe's metrics less those of the run's first recipe, on the same items."""

    against: str
    metrics: Mapping[str, float]
    intervals: Mapping[str, tuple[float, float]]

    def beyond_chance(self, name: str) -> bool | None:
        """Whether the metric's interval leaves out 0; None where it has no interval."""
        ends = self.intervals.get(name)
        return None if ends is None else not ends[0] <= 0 <= ends[1]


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
        return label_of(self.recipe, self.settings)

    @property
    def comparison(self) -> str | None:
        """A sentence on the main metric beside the first recipe's."""
        name, difference = next(iter(self.metrics)), self.difference
        if difference is None or (beyond := difference.beyond_chance(name)) is None:
            return None
        low, high = difference.intervals[name]
        return (
            f"{self.label} less {difference.against}: {name} {difference.metrics[name]:+.3f} "
            f"({low:+.3f} to {high:+.3f}), which {'is beyond' if beyond else 'may be'} chance."
        )

    def figure(self, name: str) -> str:
        """A metric with its interval, as a table shows it."""
        if math.isnan(value := self.metrics.get(name, math.nan)):
            return "-"
        if name not in self.intervals:
            return f"{value:.3f}"
        low, high = self.intervals[name]
        return f"{value:.3f} ({low:.3f}–{high:.3f})"


def defined_metrics(results: Iterable[Evaluation]) -> list[str]:
    """The metrics that have a value in any of these results, in order."""
    values = (pair for result in results for pair in result.metrics.items())
    return list(dict.fromkeys(name for name, value in values if not math.isnan(value)))
