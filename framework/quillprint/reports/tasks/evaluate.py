"""The report on evaluation: the recipes side by side, and the plots that suit their task."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

import attrs
import numpy as np

from quillprint.arrays import Floats
from quillprint.evaluation.answers import Answers
from quillprint.evaluation.attribution import Confusion
from quillprint.evaluation.comparison import AgainstBest
from quillprint.evaluation.conclusions import conclusion, families, winner_of
from quillprint.evaluation.measures import chances_of
from quillprint.evaluation.result import Evaluation, defined_metrics
from quillprint.evaluation.reuse import ReuseDetails, ThresholdCurve
from quillprint.reports import charts
from quillprint.reports.details import generic
from quillprint.reports.exhibits import Figure, Note, Table
from quillprint.reports.formatting import titled, written
from quillprint.reports.sheet import Block, Formatted, Heading, Sheet
from quillprint.reports.tasks.measures import in_sentence, meaning_of, name_of
from quillprint.reports.tasks.sweeps import sweep_figures

if TYPE_CHECKING:
    from matplotlib.axes import Axes

QUESTION = "How well does each recipe do?"
LIMITS = (
    "These figures hold for texts like the ones tested. Other languages, genres and lengths may "
    "give others.",
    "The best of many recipes or settings is partly the luckiest. Confirm it on data that played "
    "no part in the choice.",
)
# Beyond this many recipes, the table is turned to give each a row.
_MOST_ACROSS = 4
_MOST_LINES, _MOST_AUTHORS_NAMED, _MOST_CELLS_NUMBERED = 7, 60, 20
# Ratios are checked in bands of about this many trials, and in no more bands than this.
_TRIALS_IN_BAND, _MOST_BANDS = 20, 10


def sheet(results: Sequence[Evaluation]) -> Sheet:
    tasks = {r.task: [other for other in results if other.task == r.task] for r in results}
    findings = list(map(_finding, families(results)))
    evidence: list[Block] = []
    for task, own in tasks.items():
        evidence += [Heading(f"The task “{task}”")] * (len(tasks) > 1)
        evidence += _evidence(own)
    explanation = [*findings[1:], *dict.fromkeys(result.method for result in results)]
    warnings = [warning for result in results for warning in result.warnings]
    return Sheet(finding=findings[0], explanation=explanation, warnings=warnings, evidence=evidence)


def _finding(family: Sequence[Evaluation]) -> str:
    first = family[0]
    main = first.main_metric
    if main not in defined_metrics(family):
        return f"{name_of(main)} cannot be measured on this data."
    if len(family) > 1:
        return conclusion(family, in_sentence)
    figure = f"{first.metrics[main]:.3f}"
    return f"The recipe “{first.short_label}” scores {figure} on {in_sentence(main)}."


def _measures(results: Sequence[Evaluation], metrics: Sequence[str]) -> Iterator[Block]:
    labels, caption = [r.short_label for r in results], "Brackets hold 95% confidence intervals."
    if len(results) <= _MOST_ACROSS:
        rows = [(name_of(m), *(_cell(r, m) for r in results), meaning_of(m)) for m in metrics]
        yield Table("The measures", ("Measure", *labels, "Meaning"), rows, caption)
    else:
        rows = [(r.short_label, *(_cell(r, m) for m in metrics)) for r in results]
        yield Table("The measures", ("Recipe", *map(name_of, metrics)), rows, caption)
        meanings = [(name_of(metric), meaning_of(metric)) for metric in metrics]
        yield Table("What the measures mean", ("Measure", "Meaning"), meanings, folded=True)
    if compared := [(r.short_label, *_compared(r.against_best)) for r in results if r.against_best]:
        yield Table(
            f"Each run against the highest {in_sentence(results[0].main_metric)}",
            ("Recipe", "Difference", "p", "Its place"),
            compared,
            "Paired tests on the same trials, corrected for the number of runs.",
        )


def _compared(best: AgainstBest) -> tuple[Formatted | None, Formatted | None, str]:
    verdicts = {True: "behind beyond chance", False: "may be chance", None: "cannot be tested"}
    return (
        None if best.is_best else Formatted(written(best.difference, 3), best.difference),
        None if best.p_value is None else Formatted(best.p_figure, best.p_value),
        "the highest" if best.is_best else verdicts[best.beyond_chance],
    )


def _evidence(results: Sequence[Evaluation]) -> Iterator[Block]:
    metrics = defined_metrics(results)
    swept = list(sweep_figures(results))
    yield from swept
    yield from _measures(results, metrics)
    if len(results) > 1 and metrics and not swept:
        yield Figure(
            "The recipes side by side",
            partial(_side_by_side, results, metrics[0]),
            "A line is a 95% confidence interval.",
            charts.rows_height(len(results)),
        )
    answered = [r for r in results if isinstance(r.details, Answers) and _has_both(r.details)]
    if answered:
        yield Figure(
            "The ROC curve",
            partial(_roc, answered[:_MOST_LINES]),
            "What each threshold would give. The nearer the top left corner, the better; the "
            "diagonal is guessing."
            + f" The first {_MOST_LINES} recipes are drawn."
            * (len(answered) > _MOST_LINES),
            3.6 + 0.2 * min(len(answered), _MOST_LINES),
        )
    detailed = results
    if len(results) > _MOST_ACROSS and metrics:
        main = [result.metrics.get(metrics[0], math.nan) for result in results]
        detailed = [results[int(np.nanargmax(main))]]
        yield Note("Of so many runs, only the one with the highest figure is shown in detail.")
    for result in detailed:
        yield from _details(result, f": {result.short_label}" * (len(results) > 1))


def _cell(result: Evaluation, metric: str) -> Formatted | None:
    value = result.metrics.get(metric, math.nan)
    return None if math.isnan(value) else Formatted(result.figure(metric), value)


def _has_both(answers: Answers) -> bool:
    return bool(answers.same.any() and not answers.same.all())


def _details(result: Evaluation, suffix: str) -> Iterator[Block]:
    details = result.details
    if isinstance(details, Answers):
        if details.log10_lrs is not None and _has_both(details):
            given = ~np.isnan(details.log10_lrs)
            same, different = (details.log10_lrs[given & k] for k in (details.same, ~details.same))
            if not (len(same) and len(different)):
                yield Note(f"Too few trials got a ratio to plot their calibration{suffix}.")
                return
            yield Figure(
                f"Tippett plot{suffix}",
                lambda axes: charts.tippett(axes, same, different),
                "The further apart the lines, the better. The grey band is inconclusive.",
            )
            yield Figure(
                f"Calibration{suffix}",
                partial(_calibration, same, different),
                "Trials in bands of like ratios, with both kinds weighted equally. On the "
                "diagonal, a ratio means what it says; a flatter line is overconfident.",
            )
        return
    if isinstance(details, Confusion):
        count = len(details.authors)
        yield Figure(
            f"Who was taken for whom{suffix}",
            partial(_confusion, details),
            "A row for each true author, shaded by the share of that author's texts. Right "
            "answers lie on the diagonal.",
            min(2.6 + 0.2 * count, 9),
            wide=count > _MOST_CELLS_NUMBERED // 2,
        )
    elif isinstance(details, ReuseDetails) and details.curve:
        caption = "What would be found if only pairs with at least this score were reported."
        yield Figure(f"Each threshold{suffix}", partial(_thresholds, details.curve), caption)
    if table := getattr(details, "table", None):
        columns, rows = table()
        named = list(columns) if isinstance(details, Confusion) else list(map(titled, columns))
        yield Table(f"In detail{suffix}", named, rows, folded=isinstance(details, Confusion))
    else:
        yield from generic(details)


def _side_by_side(results: Sequence[Evaluation], metric: str, axes: "Axes") -> None:
    values = [result.metrics.get(metric, math.nan) for result in results]
    winner = winner_of(results)
    chosen = next((row for row, result in enumerate(results) if result is winner), None)
    charts.dots(axes, [result.short_label for result in results], values, chosen)
    for row, result in enumerate(results):
        if metric in result.intervals:
            axes.plot(result.intervals[metric], (row, row), color=charts.GREY)
    axes.set_xlabel(name_of(metric))


def _unit_square(axes: "Axes", xlabel: str, ylabel: str) -> None:
    axes.plot((0, 1), (0, 1), color=charts.GREY, linewidth=1, linestyle=":")
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), xlabel=xlabel, ylabel=ylabel)
    charts.as_percent(axes, "xy")


def _roc(results: Sequence[Evaluation], axes: "Axes") -> None:
    _unit_square(axes, "Different-author pairs accepted", "One-author pairs accepted")
    entries = []
    for series, result in enumerate(results):
        ranks, same = result.details.ranks, result.details.same
        counts = (np.bincount(ranks, kind)[::-1] for kind in (~same, same))
        x, y = (np.r_[0, own.cumsum() / own.sum()] for own in counts)
        kept = charts.thinned(len(x))
        entries.append(
            (axes.plot(x[kept], y[kept], **charts.line_style(series))[0], result.short_label)
        )
    charts.legend(axes, entries, 1)


def _calibration(same: Floats, different: Floats, axes: "Axes") -> None:
    _unit_square(axes, "Chance of one author, by the ratio", "Truly by one author")
    ratios = np.concatenate([same, different])
    is_same = np.arange(len(ratios)) < len(same)
    weights = np.where(is_same, 1 / len(same), 1 / len(different))
    chances = chances_of(ratios)
    count = min(max(len(ratios) // _TRIALS_IN_BAND, 2), _MOST_BANDS)
    # Equal ratios share a band.
    bands = np.searchsorted(np.quantile(ratios, np.arange(1, count) / count), ratios)
    bands = np.unique(bands, return_inverse=True)[1]
    x, y = (
        np.bincount(bands, weights * v) / np.bincount(bands, weights) for v in (chances, is_same)
    )
    axes.plot(x, y, marker="o", markersize=5)


def _confusion(confusion: Confusion, axes: "Axes") -> None:
    counts = np.array(confusion.matrix)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto", interpolation="none")
    names = list(map(charts.label, (*confusion.authors, "(nobody)")))
    names *= len(counts) <= _MOST_AUTHORS_NAMED
    size = 9 if len(counts) <= _MOST_CELLS_NUMBERED else 7
    axes.set_xticks(range(len(names)), names, rotation=45, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(names[:-1])), names[:-1])
    axes.tick_params(length=0, labelsize=size)
    axes.set(xlabel="Named", ylabel="True author")
    axes.spines[:].set_visible(True)
    for row, column in np.argwhere(counts) if len(counts) <= _MOST_CELLS_NUMBERED else ():
        colour = "white" if shares[row, column] > 0.6 else charts.INK
        axes.text(column, row, str(counts[row, column]), ha="center", va="center", color=colour)


def _thresholds(curve: ThresholdCurve, axes: "Axes") -> None:
    thresholds, *lines = attrs.astuple(curve)
    entries = [
        (axes.plot(thresholds, line, **charts.line_style(series))[0], name)
        for series, (line, name) in enumerate(
            zip(lines, ("precision", "recall", "F1"), strict=True)
        )
    ]
    axes.set(xlabel="Threshold on the score", ylim=(0, 1.02))
    charts.as_percent(axes, "y")
    charts.legend(axes, entries, 3)
