"""How one recipe did on labelled data."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import attrs

from quillprint.evaluation.comparison import AgainstBest
from quillprint.results import Result


def label_of(recipe: str, settings: Mapping[str, Any]) -> str:
    """Return a recipe's name, followed by the values that a sweep gave it."""
    return " ".join([recipe, *(f"{key}={value}" for key, value in settings.items())])


def short_keys(keys: Iterable[str]) -> dict[str, str]:
    """Map dotted keys to their last parts, unless two of them end alike."""
    ends = {key: key.rpartition(".")[2] for key in keys}
    return {key: end if list(ends.values()).count(end) == 1 else key for key, end in ends.items()}


@attrs.frozen
class Difference:
    """A recipe's metrics less those of the first recipe given, on the same items."""

    against: str
    metrics: Mapping[str, float]
    intervals: Mapping[str, tuple[float, float]]

    def beyond_chance(self, name: str) -> bool | None:
        """Whether the metric's interval leaves out 0; None where it has no interval."""
        ends = self.intervals.get(name)
        return None if ends is None else not ends[0] <= 0 <= ends[1]


@attrs.frozen(kw_only=True)
class Evaluation(Result):
    """How one recipe did on labelled data, with one combination of a sweep's values."""

    recipe: str
    task: str
    # The values that a sweep gave the recipe's keys.
    settings: Mapping[str, Any]
    # The main metric comes first. One that the data cannot define is NaN, and null in JSON.
    metrics: Mapping[str, float]
    # At 95%, for each metric that has one.
    intervals: Mapping[str, tuple[float, float]]
    difference: Difference | None
    against_best: AgainstBest | None = None
    method: str
    items: int
    details: Any = attrs.field(repr=False)
    # Every single answer, as columns with a value for each item.
    answers: Mapping[str, Sequence[Any]] = attrs.field(factory=dict, repr=False)

    @property
    def main_metric(self) -> str:
        """The name of the metric by which runs are compared. Higher is better."""
        return next(iter(self.metrics))

    @property
    def short_label(self) -> str:
        """The label with only the last part of each swept key, so that it fits a figure."""
        names = short_keys(self.settings)
        return label_of(self.recipe, {names[key]: value for key, value in self.settings.items()})

    @property
    def label(self) -> str:
        return label_of(self.recipe, self.settings)

    @property
    def comparison(self) -> str | None:
        """A sentence on the main metric beside the first recipe's, with no correction."""
        name, difference = self.main_metric, self.difference
        if difference is None or (beyond := difference.beyond_chance(name)) is None:
            return None
        low, high = difference.intervals[name]
        return (
            f"{self.label} less {difference.against}: {name} {difference.metrics[name]:+.3f} "
            f"({low:+.3f} to {high:+.3f}), which {'is beyond' if beyond else 'may be'} chance."
        )

    def to_row(self) -> dict[str, Any]:
        """Return the result as one row of a table, as `to_frame` and `--csv` give it."""
        row = {"recipe": self.recipe, "task": self.task, **self.settings, **self.metrics}
        for name in self.metrics:
            row[f"{name}_low"], row[f"{name}_high"] = self.intervals.get(name, (math.nan,) * 2)
        if best := self.against_best:
            p_value = math.nan if best.p_value is None else best.p_value
            row |= {"is_best": best.is_best, "less_best": best.difference, "p_value": p_value}
        return row | {"items": self.items}

    def answer_rows(self) -> Iterator[dict[str, Any]]:
        """Yield a row for each single answer, with the recipe and the swept values."""
        run = {"recipe": self.recipe, "task": self.task, **self.settings}
        for values in zip(*self.answers.values(), strict=True):
            yield run | dict(zip(self.answers, values, strict=True))

    def figure(self, name: str) -> str:
        """Return a metric with its interval, as a table shows it."""
        if math.isnan(value := self.metrics.get(name, math.nan)):
            return "-"
        if name not in self.intervals:
            return f"{value:.3f}"
        low, high = self.intervals[name]
        return f"{value:.3f} ({low:.3f}–{high:.3f})"


def defined_metrics(results: Iterable[Evaluation]) -> list[str]:
    """Return the metrics that have a value in any of these results, in order."""
    values = (pair for result in results for pair in result.metrics.items())
    return list(dict.fromkeys(name for name, value in values if not math.isnan(value)))
