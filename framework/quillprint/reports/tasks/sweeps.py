"""The figures of a sweep: the main measure against the option that was swept."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from quillprint.evaluation.result import Evaluation, label_of, short_keys
from quillprint.evaluation.study import DESIGN
from quillprint.reports import charts
from quillprint.reports.exhibits import Figure
from quillprint.reports.tasks.measures import name_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_LINES, _MOST_FIGURES = len(charts.COLOURS), 12
# The intervals of more lines than this hide one another.
_MOST_WITH_INTERVALS = 3
# Values whose gaps differ by more than this factor get a logarithmic axis.
_UNEVEN = 8


def sweep_figures(results: Sequence[Evaluation]) -> Iterator[Figure]:
    """Yield a figure for each design, with a line for each combination of the other options."""
    values = {key: _values_of(results, key) for key in results[0].settings}
    varied = [key for key, own in values.items() if len(own) > 1]
    if not varied or any(r.settings.keys() != values.keys() for r in results):
        return
    across = max(varied, key=lambda key: (_are_numbers(values[key]), len(values[key])))
    others = [key for key in varied if key != across]
    names, several = short_keys(values), len({result.recipe for result in results}) > 1
    figures: dict[str, dict[str, list[Evaluation]]] = {}
    for result in results:
        fixed = {key: result.settings[key] for key in others if key in DESIGN}
        rest = {names[key]: result.settings[key] for key in others if key not in DESIGN}
        line = label_of(result.recipe * several, rest).strip()
        figures.setdefault(label_of("", fixed).strip(), {}).setdefault(line, []).append(result)
    metric = results[0].main_metric
    for design, lines in list(figures.items())[:_MOST_FIGURES]:
        caption = "The table gives each figure's interval."
        if len(lines) <= _MOST_WITH_INTERVALS:
            caption = "The vertical lines are 95% confidence intervals."
        elif len(lines) > _MOST_LINES:
            caption += f" The first {_MOST_LINES} of {len(lines)} lines are drawn."
        yield Figure(
            f"{name_of(metric)} against {names[across]}{f', with {design}' if design else ''}",
            partial(_plot, dict(list(lines.items())[:_MOST_LINES]), across, values[across], metric),
            caption,
            3.4 + 0.12 * min(len(lines), _MOST_LINES),
        )


def _plot(
    lines: Mapping[str, Sequence[Evaluation]],
    across: str,
    values: Sequence[Any],
    metric: str,
    axes: "Axes",
) -> None:
    is_numeric, entries = _are_numbers(values), []
    for series, (label, results) in enumerate(lines.items()):
        given = [result.settings[across] for result in results]
        # Points of one category stand side by side.
        shift = 0.08 * (series - (len(lines) - 1) / 2)
        x = np.array(given if is_numeric else [values.index(value) + shift for value in given])
        y = np.array([result.metrics.get(metric, np.nan) for result in results])
        style = charts.point_style(series) | (charts.line_style(series) if is_numeric else {})
        (drawn,) = axes.plot(np.sort(x), y[np.argsort(x)], markersize=4, **style)
        entries.append((drawn, label))
        if len(lines) <= _MOST_WITH_INTERVALS:
            ends = np.array([r.intervals.get(metric, (np.nan, np.nan)) for r in results])
            axes.vlines(x, ends[:, 0], ends[:, 1], color=style["color"], alpha=0.4)
    if is_numeric:
        gaps = np.diff(sorted(values))
        if min(values) > 0 and gaps.max() > _UNEVEN * gaps.min():
            axes.set_xscale("log")
            axes.xaxis.set_major_formatter(lambda value, _: f"{value:,g}")
    else:
        axes.set_xticks(range(len(values)), [charts.label(str(value)) for value in values])
        axes.set_xlim(-0.5, len(values) - 0.5)
    axes.set(xlabel=across, ylabel=name_of(metric))
    if len(lines) > 1:
        charts.legend(axes, entries)


def _values_of(results: Sequence[Evaluation], key: str) -> list[Any]:
    """Return the distinct values of a swept option, in order. They need not be hashable."""
    return list({str(value := r.settings.get(key)): value for r in results}.values())


def _are_numbers(values: Sequence[Any]) -> bool:
    return all(type(value) in (int, float) for value in values)
