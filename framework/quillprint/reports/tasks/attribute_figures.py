"""The figures of attribution: the candidates' scores, and who leads along a text."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from quillprint.attribution.result import Attribution, Stretch
from quillprint.reports import charts

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_PLOTTED, MOST_LINES = 12, 5
NOBODY = "nobody named"
# About so many letters fit along the rolling plot.
_LETTERS_ACROSS = 100


def name_of(stretch: Stretch) -> str:
    return stretch.author or (NOBODY if stretch.windows else "left out")


def draw_ranking(result: Attribution, axes: "Axes") -> None:
    shown = result.ranking[:MOST_PLOTTED]
    chosen = None if result.author is None else 0
    charts.dots(axes, [entry.author for entry in shown], [entry.score for entry in shown], chosen)
    axes.set_xlabel("Score (higher is more alike)")


def draw_rolling(result: Attribution, named: Mapping[str, int], axes: "Axes") -> None:
    """Draw a line for each candidate in `named`, which holds their places in the palette."""
    length = len(result.document.text)
    middles = np.array([window.start + window.end for window in result.windows]) / 2 / length
    scores = [{entry.author: entry.score for entry in w.ranking} for w in result.windows]
    marker = "o" if len(middles) < MOST_PLOTTED else ""
    entries = []
    for author, series in named.items():
        own = [window.get(author, np.nan) for window in scores]
        (line,) = axes.plot(middles, own, marker=marker, **charts.line_style(series))
        entries.append((line, author))
    axes.broken_barh(
        [(s.start / length, (s.end - s.start) / length) for s in result.stretches],
        (0.95, 0.05),
        facecolors=[charts.colour(named.get(s.author or "")) for s in result.stretches],
        transform=axes.get_xaxis_transform(),
    )
    for stretch in result.stretches:
        name = charts.label(name_of(stretch))
        if (stretch.end - stretch.start) / length > charts.width_of(name) / _LETTERS_ACROSS:
            middle, across = (stretch.start + stretch.end) / 2 / length, axes.get_xaxis_transform()
            axes.text(middle, 1.02, name, transform=across, ha="center", size=9)
    drawn = np.concatenate([np.asarray(line.get_ydata()) for line, _ in entries])
    low, high = np.nanmin(drawn), np.nanmax(drawn)
    room = 0.06 * (high - low or 1)
    axes.set(xlim=(0, 1), ylim=(low - room, high + 2 * room))
    axes.set(xlabel="Place in the text", ylabel="Score")
    charts.as_percent(axes, "x")
    charts.legend(axes, entries, 3)


def draw_strips(
    texts: Sequence[tuple[str, Attribution]], coloured: Sequence[str], axes: "Axes"
) -> None:
    """Draw each text as a strip, coloured by the candidate whom its windows name."""
    from matplotlib.patches import Patch

    series = {author: n for n, author in enumerate(coloured)}
    for row, (_, result) in enumerate(texts):
        length = len(result.document.text)
        axes.broken_barh(
            [(s.start / length, (s.end - s.start) / length) for s in result.stretches],
            (row - 0.35, 0.7),
            facecolors=[charts.colour(series.get(s.author or "")) for s in result.stretches],
            edgecolor="white",
            linewidth=0.5,
        )
    axes.set_yticks(range(len(texts)), [charts.label(name) for name, _ in texts])
    axes.set(xlim=(0, 1), ylim=(len(texts) - 0.5, -0.5), xlabel="Place in the text")
    charts.as_percent(axes, "x")
    if series:
        charts.legend(axes, [(Patch(color=charts.colour(n)), a) for a, n in series.items()])


def draw_scores(texts: Sequence[tuple[str, Attribution]], axes: "Axes") -> None:
    """Draw a row for each text, with a marker for each of the batch's leading candidates."""
    merits = Counter[str]()
    for _, result in texts:
        merits.update({e.author: 1 / n**2 for n, e in enumerate(result.ranking[:MOST_LINES], 1)})
    scores = [{entry.author: entry.score for entry in result.ranking} for _, result in texts]
    leaders, entries = [author for author, _ in merits.most_common(MOST_LINES)], []
    for series, author in enumerate(leaders):
        own = [score.get(author, np.nan) for score in scores]
        entries.append((axes.plot(own, range(len(own)), **charts.point_style(series))[0], author))
    # Without it, a text whose winner is not drawn would seem to belong to another.
    rest = [max((s for a, s in own.items() if a not in leaders), default=np.nan) for own in scores]
    if not np.isnan(rest).all():
        (drawn,) = axes.plot(rest, range(len(rest)), **charts.point_style(None))
        entries.append((drawn, "the best of the rest"))
    axes.set_yticks(range(len(texts)), [charts.label(name) for name, _ in texts])
    axes.set(ylim=(len(texts) - 0.5, -0.5), xlabel="Score (higher is more alike)")
    axes.grid(axis="y")
    charts.legend(axes, entries)
