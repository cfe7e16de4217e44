"""The report on a corpus: its trees, its map, its distances, and Zeta."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

import attrs
import numpy as np

from quillprint.arrays import Floats
from quillprint.exploration.result import Exploration
from quillprint.exploration.trees import Tree
from quillprint.exploration.zeta import Zeta
from quillprint.reports import charts, trees
from quillprint.reports.exhibits import Figure, Note, Table
from quillprint.reports.formatting import counted, percent
from quillprint.reports.sheet import Block, Formatted, Heading, Sheet

if TYPE_CHECKING:
    from matplotlib.axes import Axes

QUESTION = "Which texts are alike?"
LIMITS = (
    "Nearness is no proof of authorship: genre, period and subject also make it.",
    "A tree always has branches and a text always has a nearest neighbour, even where nothing is "
    "really close. Trust the groups that the consensus tree keeps.",
    "A map shows two directions out of many, so texts that touch on it may lie far apart.",
)
# Beyond these, names would cover each other.
_MOST_POINTS_NAMED, _MOST_AUTHORS_NAMED, _MOST_CELLS_NAMED = 40, 36, 60
# A name's size on the map, as shares of the range of the points.
_LETTER_WIDTH, _LINE_HEIGHT = 0.01, 0.034
_LOADINGS_SHOWN = 10
_LEGEND_COLUMNS, _LEGEND_ROW_INCHES = 4, 0.2


@attrs.frozen
class _Authors:
    """The authors in order, and each sample's place among them; None where it has no author."""

    names: Sequence[str]
    series: Sequence[int | None]

    @property
    def legend_inches(self) -> float:
        rows = -(-(len(self.names) + 1) // _LEGEND_COLUMNS)
        return _LEGEND_ROW_INCHES * rows * (0 < len(self.names) <= _MOST_AUTHORS_NAMED)


def sheet(results: Sequence[Exploration]) -> Sheet:
    if len(results) > 1:
        parts = [(f"Corpus {n}", sheet([result])) for n, result in enumerate(results, 1)]
        return Sheet(finding=f"{len(results)} corpora were explored.", parts=parts)
    (found,) = results
    author = {sample.id: sample.author for sample in found.samples}
    names = sorted(set(filter(None, author.values())))
    places = {name: place for place, name in enumerate(names)}
    authors = _Authors(names, [places.get(sample.author or "") for sample in found.samples])
    label = dict(zip(author, found.labels, strict=True))
    closest = min(found.placements, key=lambda placement: placement.neighbours[0].distance)
    finding = f"The two most alike texts are {label[closest.id]} and {label[closest.nearest]}."
    explanation = ["Nearness in style is no proof of authorship."]
    facts = {"Texts": f"{len(author):,}", "Features": f"{len(found.features.names):,}"}
    if agreement := found.agreement:
        finding, explanation = agreement, [f"{finding} {explanation[0]}"]
        facts["Authors"] = f"{len(names):,}"
    nearest = Table(
        "Each text's nearest neighbour",
        ("Text", "Words", "Nearest", "Distance", "Same author"),
        [
            (
                label[p.id],
                p.words,
                label[p.nearest],
                p.neighbours[0].distance,
                p.author == author[p.nearest] if p.author and author[p.nearest] else None,
            )
            for p in found.placements
        ],
    )
    evidence = [*_figures(found, authors), nearest, *_loadings(found)]
    if found.zeta:
        evidence += _zeta(found.zeta, authors)
    return Sheet(
        finding=finding,
        explanation=explanation,
        facts=facts,
        warnings=found.warnings,
        evidence=evidence,
    )


def _figures(found: Exploration, authors: _Authors) -> Iterator[Block]:
    def drawn(title: str, tree: Tree, caption: str) -> Figure:
        draw = partial(trees.draw_tree, tree, authors.series)
        return Figure(title, draw, caption, trees.height_of(tree), wide=True)

    yield drawn("The cluster tree", found.tree, "Texts that join further right are more alike.")
    if len(found.labels) > trees.MOST_NAMED:
        yield Note("There are too many texts to name them, or to draw their consensus tree.")
    elif found.consensus:
        yield drawn(
            "The consensus tree",
            found.consensus,
            "The groups that most trees agree on, over vocabularies of several sizes. A number is "
            "the share of trees that have the group, where not all do.",
        )
    method = "Multidimensional scaling" if found.map.loadings is None else "Principal components"
    yield Figure(
        "The map",
        partial(_map, found, authors),
        f"{method}: texts that lie close are alike. Each axis gives its share of the variation.",
        5 + authors.legend_inches,
        wide=True,
    )
    caption = "Every text against every other, in the order of the cluster tree. Darker is nearer."
    height = min(max(2 + 0.13 * len(found.labels), 5), 8)
    yield Figure("The distances", partial(_heat_map, found), caption, height, wide=True)


def _loadings(found: Exploration) -> Iterator[Block]:
    if (loadings := found.map.loadings) is None:
        return
    rows = [
        (axis + 1, found.features.names[feature], float(column[feature]))
        for axis, column in enumerate(loadings.T[:2])
        for feature in np.argsort(-np.abs(column), kind="stable")[:_LOADINGS_SHOWN].tolist()
    ]
    columns = ("Axis", "Feature", "Loading")
    yield Table("The features behind the map's axes", columns, rows, bars="Loading", folded=True)


def _zeta(zeta: Zeta, authors: _Authors) -> Iterator[Block]:
    first, second = zeta.groups
    yield Heading(f"Zeta: {first} against {second}")
    caption = (
        f"The share of each side's segments of {counted(zeta.segment_words, 'word')} that have "
        "the word. Zeta is the difference."
    )
    for group, markers in zip(zeta.groups, (zeta.preferred, zeta.avoided), strict=True):
        rows = [(m.word, *(Formatted(percent(s), s) for s in m.shares), m.zeta) for m in markers]
        yield Table(
            f"Words that mark {group}", ("Word", *zeta.groups, "Zeta"), rows, caption, "Zeta"
        )

    def draw(axes: "Axes") -> None:
        series = [authors.series[owner] for owner in zeta.owners.tolist()]
        _points(axes, zeta.points, _Authors(authors.names, series), size=4)
        axes.set_xlabel(f"Words that mark {charts.label(first)}")
        axes.set_ylabel(f"Words that mark {charts.label(second)}")
        axes.locator_params(steps=[1, 2, 5, 10])
        charts.as_percent(axes, "xy")

    yield Figure(
        "Craig's plot",
        draw,
        "A point for each segment, by its share of each side's words. The words were chosen on "
        "these two sides, so the sides would part even by chance; it is other texts that tell.",
        5 + authors.legend_inches,
        wide=True,
    )


def _points(axes: "Axes", points: Floats, authors: _Authors, size: float) -> None:
    entries = []
    for series, name in (*enumerate(authors.names), (None, "no author given")):
        if own := [row for row, author in enumerate(authors.series) if author == series]:
            style: dict[str, Any] = charts.point_style(series)
            style |= {"alpha": 0.85, "markersize": size}
            if series is None:
                style |= {"color": charts.INK, "marker": "x"}
            entries.append((axes.plot(*points[own].T, **style)[0], name))
    if authors.legend_inches:
        charts.legend(axes, entries, _LEGEND_COLUMNS)


def _map(found: Exploration, authors: _Authors, axes: "Axes") -> None:
    points = np.pad(found.map.coordinates, ((0, 0), (0, 1)))[:, :2]
    shares = [*found.map.explained.tolist(), 0]
    _points(axes, points, authors, size=7 if len(points) <= trees.MOST_NAMED else 3)
    # Texts without an author are the ones to look for, so they get their names first.
    first = sorted(range(len(points)), key=lambda row: authors.series[row] is not None)
    places = points / np.where(np.ptp(points, axis=0) > 0, np.ptp(points, axis=0), 1)
    taken = np.c_[places, np.zeros(len(points))]  # (points and names, x y and half a width)
    for row in first[:_MOST_POINTS_NAMED]:
        name = charts.label(PurePath(found.labels[row]).name.removesuffix(".txt"))
        half = _LETTER_WIDTH * charts.width_of(name) / 2
        for side in (1, -1):
            box = np.r_[places[row] + (0, side * _LINE_HEIGHT), half]
            apart = np.abs(taken - box)
            if not ((apart[:, 0] < taken[:, 2] + half) & (apart[:, 1] < 0.9 * _LINE_HEIGHT)).any():
                taken = np.vstack([taken, box])
                style: dict[str, Any] = {"ha": "center", "va": "center", "size": 7.5}
                axes.annotate(
                    name, tuple(points[row]), (0, 9 * side), textcoords="offset points", **style
                )
                break
    axes.margins(0.1)
    axes.set(xlabel=f"Axis 1 ({shares[0]:.0%})", ylabel=f"Axis 2 ({shares[1]:.0%})")


def _heat_map(found: Exploration, axes: "Axes") -> None:
    order = trees.leaf_order(found.tree)
    # More texts than this are more than the picture has pixels.
    order = order[:: -(-len(order) // 1000)]
    distances = found.distances[np.ix_(order, order)]
    # A text's distance from itself would use up half of the shades.
    least = distances[~np.eye(len(order), dtype=bool)].min()
    image = axes.imshow(distances, vmin=least, cmap="Blues_r", aspect="auto")
    image.set_interpolation("none")
    axes.figure.colorbar(image, ax=axes, shrink=0.6, label="Distance").outline.set_visible(False)
    names = [charts.label(found.labels[row]) for row in order] * (len(order) <= _MOST_CELLS_NAMED)
    numbers = [str(number) for number in range(1, len(names) + 1)]
    size = 8.5 if len(names) <= _MOST_CELLS_NAMED // 2 else 7
    axes.set_yticks(range(len(names)), list(map("{} · {}".format, names, numbers)), size=size)
    axes.set_xticks(range(len(names)), numbers, size=size, rotation=90 * (size < 8))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
