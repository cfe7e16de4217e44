"""Drawing a cluster tree or a consensus tree, with a leaf on each row."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from quillprint.exploration.trees import Tree
from quillprint.reports import charts

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# More names than this would run over several pages; the exported Newick file has them all.
MOST_NAMED = 250
_ROW_INCHES, _UNNAMED_INCHES = 0.17, 7


def height_of(tree: Tree) -> float:
    leaves = len(tree.leaves)
    return 0.9 + _ROW_INCHES * leaves if leaves <= MOST_NAMED else _UNNAMED_INCHES


def leaf_order(tree: Tree) -> list[int]:
    """List the leaves from the top of the drawing down."""
    order, waiting = [], [len(tree.leaves) + len(tree.branches) - 1]
    while waiting:
        if (node := waiting.pop()) < len(tree.leaves):
            order.append(node)
        else:
            waiting += reversed(tree.branches[node - len(tree.leaves)].children)
    return order


def draw_tree(tree: Tree, names: Sequence[str], series: Sequence[int | None], axes: "Axes") -> None:
    """Draw a tree with its leaves coloured by `series`. Without heights, steps are equal."""
    count = len(tree.leaves)
    rows, depths = np.argsort(leaf_order(tree)).astype(float).tolist(), [0.0] * count
    path: list[tuple[float, float]] = []
    lift = (np.nan, np.nan)
    for branch in tree.branches:
        below = [(depths[child], rows[child]) for child in branch.children]
        depth = max(below)[0] + 1 if branch.height is None else branch.height
        top, bottom = min(row for _, row in below), max(row for _, row in below)
        path += (depth, top), (depth, bottom), lift
        path += [point for end in below for point in (end, (depth, end[1]), lift)]
        rows.append((top + bottom) / 2)
        depths.append(depth)
        if branch.support is not None and branch.support < 1:
            place, share = (depth, rows[-1]), f"{branch.support:.0%}"
            axes.annotate(share, place, (2, 2), textcoords="offset points", size=8)
    named = count <= MOST_NAMED
    axes.plot(*np.transpose(path), color="#52606d", linewidth=1 if named else 0.4)
    for author in dict.fromkeys(series):
        own = [rows[leaf] for leaf in range(count) if series[leaf] == author]
        style = charts.point_style(author)
        axes.plot([0] * len(own), own, clip_on=False, markersize=5 if named else 2, **style)
    # The names stand on the left, where a phone shows them without scrolling.
    for name, row in zip(names if named else (), rows, strict=False):
        axes.annotate(
            name, (0, row), (-8, 0), textcoords="offset points", ha="right", va="center", size=8.5
        )
    axes.set(xlim=(0, 1.04 * (max(depths) or 1)), ylim=(count - 0.3, -0.7), yticks=[])
    axes.spines["left"].set_visible(False)
    if tree.branches[-1].height is None:
        axes.set_axis_off()
    else:
        axes.set_xlabel("Distance at which texts join")
