"""The figures of a corpus: its trees, its map and its heat map.

Texts are numbered in the order of the cluster tree, so a number on one figure leads to the name on
another.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

import attrs
import numpy as np

from quillprint.arrays import Floats
from quillprint.exploration.result import Exploration
from quillprint.exploration.trees import Tree
from quillprint.reports import charts
from quillprint.reports.exhibits import Note
from quillprint.reports.formatting import shortened, visible
from quillprint.reports.sheet import Block, TextsFigure
from quillprint.reports.tasks import trees

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Beyond these, names would cover each other.
_MOST_POINTS_NAMED, _MOST_AUTHORS_NAMED, _MOST_COLUMNS_NUMBERED = 40, 60, 40
# More texts than this are more than a heat map has pixels.
_MOST_CELLS = 1000
# A label's size on the map, as shares of the range of the points.
_LETTER_WIDTH, _LINE_HEIGHT = 0.009, 0.026
_MAP_WIDTH, _MAP_HEIGHT = 9, 6.5
_ROW_INCHES, _LONGEST_NAME = 0.135, 44
_LEGEND_COLUMNS, _LEGEND_ROW_INCHES = 4, 0.22


@attrs.frozen
class Texts:
    """What the figures say of each sample of an exploration."""

    labels: Sequence[str]
    authors: Sequence[str | None]
    numbers: Sequence[int]
    # Whether its nearest neighbour is by another author, although its own has other texts.
    strays: Sequence[bool]
    # Each author's place in the palette.
    series: dict[str | None, int]

    @classmethod
    def of(cls, found: Exploration) -> "Texts":
        author = {sample.id: sample.author for sample in found.samples}
        authors = list(author.values())
        strays = [
            bool(p.author and author[p.nearest] not in (None, p.author))
            and authors.count(p.author) > 1
            for p in found.placements
        ]
        numbers = (np.argsort(trees.leaf_order(found.tree)) + 1).tolist()
        names = sorted(set(filter(None, authors)))
        return cls(found.labels, authors, numbers, strays, {a: n for n, a in enumerate(names)})

    @property
    def map_inches(self) -> float:
        columns = charts.legend_columns(filter(None, self.series), _MAP_WIDTH, _LEGEND_COLUMNS)
        rows = -(-(len(self.series) + 1) // columns)
        return _MAP_HEIGHT + _LEGEND_ROW_INCHES * rows * self.has_legend

    @property
    def has_legend(self) -> bool:
        return 0 < len(self.series) <= _MOST_AUTHORS_NAMED

    def name(self, row: int) -> str:
        """Return a text's number and label, with a dagger for a stray."""
        label = shortened(self.labels[row], _LONGEST_NAME)
        return f"{'† ' * self.strays[row]}{label} · {self.numbers[row]}"

    def points(self, places: Any, rows: Sequence[int] | None = None) -> list[Any]:
        """List (x, y, name, author) for places that belong to these rows, or to all in order."""
        rows = range(len(self.labels)) if rows is None else rows
        pairs = zip(self.labels, self.authors, strict=True)
        names = [(visible(label), visible(author or "")) for label, author in pairs]
        return [
            (float(f"{x:.5g}"), float(f"{y:.5g}"), *names[row])
            for (x, y), row in zip(places, rows, strict=True)
        ]


def figures(found: Exploration, texts: Texts) -> Iterator[Block]:
    count = len(texts.labels)
    dagger = " A dagger (†) marks a text that lies nearest to another author's." * any(texts.strays)
    places = np.pad(found.map.coordinates, ((0, 0), (0, 1)))[:, :2]
    method = "Multidimensional scaling" if found.map.loadings is None else "Principal components"
    caption = f"{method}: texts that lie close are alike. Each axis gives its share of the "
    caption += "variation." + " Lines join each author's texts." * bool(texts.series) + dagger
    caption += " Numbers are those of the cluster tree below." * (count <= trees.MOST_NAMED)
    draw = partial(_map, places, [*found.map.explained.tolist(), 0], texts)
    points = texts.points(places)
    yield TextsFigure("The map", draw, caption, texts.map_inches, True, {"points": points})

    caption = f"Texts that join further left are more alike.{dagger}"
    yield _tree("The cluster tree", found.tree, texts, caption)
    if count > trees.MOST_NAMED:
        yield Note("There are too many texts to name them all, or to draw their consensus tree.")
    elif found.consensus:
        caption = (
            "The groups that most trees agree on, over vocabularies of several sizes. A percentage "
            "is the share of trees that have the group, where not all do."
        )
        yield _tree("The consensus tree", found.consensus, texts, caption)

    order = trees.leaf_order(found.tree)[:: -(-count // _MOST_CELLS)]
    distances = found.distances[np.ix_(order, order)]
    is_named = count <= trees.MOST_NAMED
    data = {
        "points": texts.points([(n, n) for n in range(len(order))], order),
        "isMatrix": True,
        "distances": distances.astype(float).round(3).tolist() if is_named else None,
    }
    draw = partial(_heat_map, distances, [texts.name(row) for row in order] * is_named)
    caption = "Every text against every other, in the order of the cluster tree. Darker is nearer."
    height = max(1 + _ROW_INCHES * count, 5) if is_named else 8
    yield TextsFigure("The distances", draw, caption, height, True, data)


def draw_points(axes: "Axes", points: Floats, rows: Sequence[int], texts: Texts, size: int) -> None:
    """Draw points in the colour and marker of the authors of these rows."""
    entries, authors = [], np.array([texts.authors[row] for row in rows])
    for author in (*texts.series, None):
        if len(own := points[authors == author]):
            style = charts.point_style(texts.series.get(author))
            style |= {} if author else {"color": charts.INK, "marker": "x"}
            (drawn,) = axes.plot(*own.T, alpha=0.9, markersize=size, **style)
            entries.append((drawn, author or "no author given"))
    if texts.has_legend:
        charts.legend(axes, entries, _LEGEND_COLUMNS)


def _tree(title: str, tree: Tree, texts: Texts, caption: str) -> TextsFigure:
    names = list(map(texts.name, range(len(texts.labels))))
    draw = partial(trees.draw_tree, tree, names, list(map(texts.series.get, texts.authors)))
    order = trees.leaf_order(tree)
    points = texts.points([(0, n) for n in range(len(order))], order)
    return TextsFigure(title, draw, caption, trees.height_of(tree), True, {"points": points})


def _map(points: Floats, shares: Sequence[float], texts: Texts, axes: "Axes") -> None:
    count, authors = len(points), np.array(texts.authors)
    for author, series in texts.series.items():
        own = points[authors == author]
        spokes = np.stack(np.broadcast_arrays(own, own.mean(axis=0), np.nan), axis=1)
        axes.plot(*spokes.reshape(-1, 2).T, color=charts.colour(series), linewidth=0.7, alpha=0.6)
    draw_points(axes, points, range(count), texts, size=7 if count <= trees.MOST_NAMED else 3)
    # Texts without an author and strays are the ones to look for, so they get their names first.
    sought = [row for row in range(count) if texts.strays[row] or not texts.authors[row]]
    named = range(count) if count <= _MOST_POINTS_NAMED else sought[:_MOST_POINTS_NAMED]
    rows = dict.fromkeys([*sought, *range(count)]) if count <= trees.MOST_NAMED else named
    places = points / np.where(np.ptp(points, axis=0) > 0, np.ptp(points, axis=0), 1)
    taken = np.c_[places, np.full(count, _LETTER_WIDTH / 2)]  # (boxes, x y and half a width)
    for row in rows:
        dagger = "† " * texts.strays[row]
        name = charts.label(PurePath(texts.labels[row]).name.removesuffix(".txt"))
        # A name that finds no room gives way to the number, which is always written.
        number = f"{dagger}{texts.numbers[row]}" * (count <= trees.MOST_NAMED)
        for label in [dagger + name] * (row in named) + [number]:
            box, is_free = _room_for(label, places[row], taken)
            if is_free:
                break
        taken = np.vstack([taken, box])
        centre = points[row] + (box[:2] - places[row]) * np.ptp(points, axis=0)
        weight = "bold" if dagger else "normal"
        axes.text(
            centre[0], centre[1], label, ha="center", va="center_baseline", size=8, weight=weight
        )
    axes.margins(0.08)
    axes.set(xlabel=f"Axis 1 ({shares[0]:.0%})", ylabel=f"Axis 2 ({shares[1]:.0%})")


def _room_for(label: str, place: Floats, taken: Floats) -> tuple[Floats, bool]:
    """Return the box beside a place that covers the fewest others, and whether it covers none."""
    half = _LETTER_WIDTH * charts.width_of(label) / 2
    aside = half + 1.3 * _LETTER_WIDTH
    steps = place + np.array([(0, _LINE_HEIGHT), (0, -_LINE_HEIGHT), (aside, 0), (-aside, 0)])
    apart = np.abs(steps[:, None] - taken[:, :2])  # (steps, boxes, x and y)
    covered = ((apart[..., 0] < taken[:, 2] + half) & (apart[..., 1] < 0.9 * _LINE_HEIGHT)).sum(1)
    return np.r_[steps[covered.argmin()], half], not covered.min()


def _heat_map(distances: Floats, names: Sequence[str], axes: "Axes") -> None:
    # A text's distance from itself would use up half of the shades.
    least = distances[~np.eye(len(distances), dtype=bool)].min()
    image = axes.imshow(distances, vmin=least, cmap="Blues_r", aspect="auto", interpolation="none")
    bar = axes.figure.colorbar(image, ax=axes, shrink=0.5, aspect=30, label="Distance")
    bar.outline.set_visible(False)
    step = 1 if len(names) <= _MOST_COLUMNS_NUMBERED else 5 * -(-len(names) // 125)
    columns = range(step - 1, len(names), step)
    axes.set_yticks(range(len(names)), names, size=8)
    axes.set_xticks(
        columns, [str(n + 1) for n in columns], size=8, rotation=90 * (len(columns) > 25)
    )
    axes.tick_params(axis="y", length=0)
    axes.spines[:].set_visible(False)
