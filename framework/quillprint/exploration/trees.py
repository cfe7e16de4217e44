"""Cluster trees, their majority-rule consensus (Eder 2017), and the Newick format."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal, TypeAlias

import attrs

from quillprint.arrays import Floats

Linkage: TypeAlias = Literal["ward", "average", "complete", "single"]


@attrs.frozen
class Branch:
    """An inner node of a tree."""

    children: tuple[int, ...]
    height: float | None = None
    """The distance at which the children join, in a cluster tree."""
    support: float | None = None
    """The share of the trees that have this group, in a consensus tree."""


@attrs.frozen
class Tree:
    """A rooted tree. Nodes are numbered leaves first, then branches; the last one is the root."""

    leaves: tuple[str, ...]
    branches: tuple[Branch, ...]

    def groups(self) -> list[tuple[str, ...]]:
        """List the leaves under each branch, in the order in which a drawing shows them."""
        under: list[tuple[str, ...]] = [(leaf,) for leaf in self.leaves]
        for branch in self.branches:
            under.append(tuple(leaf for child in branch.children for leaf in under[child]))
        return under[len(self.leaves) :]

    def to_newick(self) -> str:
        """Write the tree in Newick format, with its branch lengths or its supports."""
        text = dict(enumerate(map(_quoted, self.leaves)))
        heights = [0.0] * len(self.leaves) + [branch.height or 0.0 for branch in self.branches]
        for node, branch in enumerate(self.branches, len(self.leaves)):
            parts = [
                text.pop(child)
                + ("" if branch.height is None else f":{branch.height - heights[child]:.6g}")
                for child in branch.children
            ]
            label = "" if branch.support is None else f"{branch.support:.3g}"
            text[node] = f"({','.join(parts)}){label}"
        return text.popitem()[1] + ";"

    def __str__(self) -> str:
        """Draw the tree in characters, with a leaf on each line and without branch lengths."""
        drawn = {node: [f"─ {leaf}"] for node, leaf in enumerate(self.leaves)}
        for node, branch in enumerate(self.branches, len(self.leaves)):
            lines: list[str] = []
            for child in branch.children:
                last = child == branch.children[-1]
                head, *rest = drawn.pop(child)
                lines.append(("└" if last else "├" if lines else "┬") + head)
                lines += [(" " if last else "│") + line for line in rest]
            drawn[node] = lines
        return "\n".join(drawn.popitem()[1])


def cluster_tree(leaves: Sequence[str], distances: Floats, linkage: Linkage) -> Tree:
    """Build a tree by agglomerative clustering with the given linkage."""
    from scipy.cluster import hierarchy
    from scipy.spatial.distance import squareform

    merges = hierarchy.linkage(squareform(distances, checks=False), linkage)
    branches = (Branch((int(a), int(b)), height) for a, b, height, _ in merges.tolist())
    return Tree(tuple(leaves), tuple(branches))


def consensus_tree(trees: Sequence[Tree], strength: float) -> Tree:
    """Keep the groups that more than half of the trees have, and at least `strength` of them.

    Two such groups share a tree, so they are either nested or apart, and always form a tree.
    """
    leaves = trees[0].leaves
    votes = Counter(group for tree in trees for group in _group_bits(tree))
    kept = [g for g, count in votes.items() if 0.5 < count / len(trees) >= strength]
    top = {1 << leaf: (leaf, 1 << leaf) for leaf in range(len(leaves))}  # by their first leaf
    branches: list[Branch] = []
    for group in sorted(kept, key=lambda group: (group.bit_count(), group)):
        children, left = [], group
        while left:
            node, members = top.pop(left & -left)
            children.append(node)
            left ^= members
        top[group & -group] = (len(leaves) + len(branches), group)
        branches.append(Branch(tuple(children), support=votes[group] / len(trees)))
    return Tree(leaves, tuple(branches))


def _group_bits(tree: Tree) -> list[int]:
    """Return the leaves under each branch as the bits of an integer."""
    bits = [1 << leaf for leaf in range(len(tree.leaves))]
    for branch in tree.branches:
        bits.append(sum(bits[child] for child in branch.children))
    return bits[len(tree.leaves) :]


def _quoted(label: str) -> str:
    # Newick reads a bare underscore as a space, so a name with one is quoted too.
    if re.fullmatch(r"[A-Za-z0-9./-]+", label):
        return label
    return "'" + re.sub(r"[\r\n]", " ", label).replace("'", "''") + "'"
