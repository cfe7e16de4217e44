"""The two figures of the class page: the groups, and everybody's style score."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from quillprint.reports.charts import GREY, INK, PALE, label, legend
from quillprint.reports.exhibits import AGAINST, FOR
from quillprint.reports.formatting import percent, shortened
from quillprint.screening.result import ScreenedEssay

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# A group's members, each with the name of their row.
Group = Sequence[tuple[str, ScreenedEssay]]

_GROUPS_IN_A_ROW = 3
# More members leave no room for the lines' figures, and then none for their names.
_MOST_MEMBERS_LABELLED, _MOST_MEMBERS_NAMED = 5, 24
# So many essays fit into a narrow figure, and so many letters of their names under it.
FEW_ESSAYS, _LETTERS_ON_A_LINE = 16, 45
# Up to so many students are named in the figure of scores.
_MOST_NAMED = 45
# Nineteen in twenty outsiders score within so many deviations of zero.
_OUTSIDERS_REACH = 2


def height_of_groups(groups: Sequence[Group]) -> float:
    largest = max(map(len, groups))
    row = 1.1 if largest == 2 else 2.3 if largest <= _MOST_MEMBERS_LABELLED else 3.2
    return row * math.ceil(len(groups) / _GROUPS_IN_A_ROW)


def draw_groups(groups: Sequence[Group], axes: "Axes") -> None:
    """Draw each group as a ring of its members, with a line for each pair."""
    columns = min(len(groups), _GROUPS_IN_A_ROW)
    for number, members in enumerate(groups):
        row, column = divmod(number, columns)
        angles = np.pi + 2 * np.pi * np.arange(len(members)) / len(members)
        x = column + 0.15 * np.cos(angles)
        y = -row - 0.05 + 0.3 * np.sin(angles)
        places = {essay.id: place for place, (_, essay) in enumerate(members)}
        shares: dict[tuple[int, ...], float] = {}
        for place, (_, essay) in enumerate(members):
            for source in essay.sources:
                if source.peer and source.id in places:
                    pair = tuple(sorted((place, places[source.id])))
                    shares[pair] = max(shares.get(pair, 0), source.share)
        for (a, b), share in shares.items():
            axes.plot(x[[a, b]], y[[a, b]], color=AGAINST, linewidth=0.6 + 4 * share, alpha=0.7)
            # The diagonals of a ring cross, so only its sides have room for a figure.
            if len(members) <= _MOST_MEMBERS_LABELLED and b - a in (1, len(members) - 1):
                spot = (x[a] + x[b]) / 2, (y[a] + y[b]) / 2
                box = {"facecolor": "white", "edgecolor": "none", "pad": 1}
                axes.annotate(percent(share), spot, ha="center", va="center", bbox=box, color=INK)
        axes.plot(x, y, "o", color=INK, markersize=7)
        for place, (name, _) in enumerate(members if len(members) <= _MOST_MEMBERS_NAMED else ()):
            is_left = np.cos(angles[place]) < 0
            axes.annotate(
                shortened(label(name), 18),
                (x[place], y[place]),
                (-7 if is_left else 7, 5 * np.sin(angles[place])),
                textcoords="offset points",
                ha="right" if is_left else "left",
                va="center",
            )
        title = f"Group {members[0][1].group}: {len(members)} essays"
        axes.annotate(title, (column, 0.42 - row), ha="center", va="center", weight="bold")
    axes.set(xlim=(-0.5, columns - 0.5), ylim=(0.5 - math.ceil(len(groups) / columns), 0.5))
    axes.set_axis_off()


def draw_scores(scores: Sequence[tuple[str, float, bool]], axes: "Axes") -> None:
    """Draw each essay's name, score and flag, the lowest score first."""
    ordered = sorted(scores, key=lambda entry: entry[1])
    axes.axhspan(-_OUTSIDERS_REACH, _OUTSIDERS_REACH, color=PALE, zorder=0)
    axes.axhline(0, color=GREY, linewidth=0.8)
    axes.annotate(
        "where 19 in 20 essays by outsiders score",
        (0.99, -_OUTSIDERS_REACH / 2),
        xycoords=("axes fraction", "data"),
        ha="right",
        va="center",
        color="dimgrey",
    )
    styles = (True, AGAINST, "D", "flagged for style"), (False, FOR, "o", "not flagged for style")
    entries = []
    for wanted, colour, marker, name in styles:
        points = [(n, score) for n, (_, score, flag) in enumerate(ordered) if flag == wanted]
        if points:
            (marks,) = axes.plot(*zip(*points, strict=True), marker, color=colour, markersize=5)
            entries.append((marks, name))
    is_named = len(ordered) <= _MOST_NAMED
    names = [shortened(label(name), 14) for name, _, _ in ordered] * is_named
    axes.set_xticks(
        range(len(names)), names, rotation=90 if len("".join(names)) > _LETTERS_ON_A_LINE else 0
    )
    axes.set(ylabel="Score", xlabel="" if is_named else "The essays, from the lowest score")
    axes.grid(visible=False, axis="x")
    legend(axes, entries)
