"""The result of exploring a corpus. Trees and maps are computed when they are first used."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from quillprint.arrays import Floats
from quillprint.documents import FileInfo
from quillprint.exploration.export import Table, export, labelled_rows
from quillprint.exploration.maps import Map, classical_scaling, principal_components
from quillprint.exploration.space import Space
from quillprint.exploration.trees import Tree, cluster_tree, consensus_tree
from quillprint.exploration.zeta import Zeta
from quillprint.features.matrix import Features
from quillprint.results import NOT_IN_JSON, Result, plain


@attrs.frozen
class CorpusText:
    """A text, or a part of one where the recipe cuts them."""

    id: str
    author: str | None
    words: int
    # The id and the hash of the document that it comes from.
    source: str
    sha256: str
    warnings: tuple[str, ...]
    file: FileInfo | None = attrs.field(default=None, eq=False, metadata=NOT_IN_JSON)


@attrs.frozen
class Neighbour:
    id: str
    distance: float


@attrs.frozen(kw_only=True)
class Placement(Result):
    """Where one text lies among the others."""

    id: str
    author: str | None
    words: int
    nearest: str
    neighbours: tuple[Neighbour, ...]
    coordinates: tuple[float, ...]
    # With Zeta: the share of a segment's distinct words that mark each group, on average.
    zeta: dict[str, float] | None


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Exploration(Result):
    """Distances, trees and maps of a corpus. Every table has a row for each of `samples`."""

    samples: tuple[CorpusText, ...]
    # The ids without the folders that they all share; trees and exported tables use them.
    labels: tuple[str, ...]
    distances: Floats  # (samples, samples)
    zeta: Zeta | None
    features: Features = attrs.field(metadata=NOT_IN_JSON)
    _space: Space = attrs.field(metadata=NOT_IN_JSON)

    def __repr__(self) -> str:
        return f"<Exploration of {len(self.samples)} texts on {len(self.features.names)} features>"

    @cached_property
    def tree(self) -> Tree:
        return cluster_tree(self.labels, self.distances, self._space.recipe.linkage)

    @cached_property
    def consensus(self) -> Tree | None:
        """The consensus tree over vocabulary sizes, or None if fewer than two sizes apply."""
        recipe, tables = self._space.recipe, self._space.distances_by_size()
        trees = [cluster_tree(self.labels, distances, recipe.linkage) for distances in tables]
        return consensus_tree(trees, recipe.consensus.strength) if len(trees) > 1 else None

    @cached_property
    def pca(self) -> Map:
        return principal_components(self.features.dense(), self._space.recipe.axes)

    @cached_property
    def mds(self) -> Map:
        return classical_scaling(self.distances, self._space.recipe.axes)

    @property
    def map(self) -> Map:
        """The map that the recipe chooses: `pca` or `mds`."""
        return self.pca if self._space.recipe.map == "pca" else self.mds

    @cached_property
    def placements(self) -> tuple[Placement, ...]:
        return tuple(self._placements())

    @property
    def agreement(self) -> str | None:
        """A sentence on how many texts lie nearest to their own author's, given two authors."""
        author = {sample.id: sample.author for sample in self.samples}
        named = [placement for placement in self.placements if placement.author]
        if len({placement.author for placement in named}) < 2:
            return None
        same = sum(author[placement.nearest] == placement.author for placement in named)
        return f"{same:,} of {len(named):,} texts lie nearest to one by their own author."

    def export(self, folder: str | Path) -> list[Path]:
        """Write the tables as CSV and the trees as Newick, and return the files.

        An earlier export in the folder is replaced as a whole. Other files are left alone.
        """
        return export(folder, self._tables(), {"tree": self.tree, "consensus": self.consensus})

    def to_dict(self) -> dict[str, Any]:
        trees = {"tree": self.tree, "consensus": self.consensus}
        newick = {name: tree and tree.to_newick() for name, tree in trees.items()}
        maps = {"pca": plain(self.pca), "mds": plain(self.mds)}
        return {**newick, **maps, "features": list(self.features.names), **Result.to_dict(self)}

    def _tables(self) -> dict[str, Table]:
        texts = list(zip(self.labels, (s.author or "" for s in self.samples), strict=True))
        features = [(name,) for name in self.features.names]
        axes = [f"axis {number + 1}" for number in range(len(self.pca.explained))]
        assert self.pca.loadings is not None
        distances = labelled_rows([(label,) for label in self.labels], self.distances)
        tables: dict[str, Table] = {
            "distances": (["text", *self.labels], distances),
            "pca": (["text", "author", *axes], labelled_rows(texts, self.pca.coordinates)),
            "mds": (["text", "author", *axes], labelled_rows(texts, self.mds.coordinates)),
            "loadings": (["feature", *axes], labelled_rows(features, self.pca.loadings)),
        }
        if zeta := self.zeta:
            markers = (*zeta.preferred, *reversed(zeta.avoided))
            rows = [(marker.word, marker.zeta, *marker.shares) for marker in markers]
            tables["zeta"] = ["word", "zeta", *zeta.groups], rows
        return tables

    def _placements(self) -> Iterator[Placement]:
        count = min(self._space.recipe.neighbours, len(self.samples) - 1)
        for row, sample in enumerate(self.samples):
            distances = self.distances[row].copy()
            distances[row] = np.inf
            near = np.flatnonzero(distances <= np.partition(distances, count - 1)[count - 1])
            near = near[np.argsort(distances[near], kind="stable")][:count]
            neighbours = [Neighbour(self.samples[i].id, float(distances[i])) for i in near.tolist()]
            yield Placement(
                id=sample.id,
                author=sample.author,
                words=sample.words,
                nearest=neighbours[0].id,
                neighbours=tuple(neighbours),
                coordinates=tuple(self.map.coordinates[row].tolist()),
                zeta=self._marker_shares(row),
                warnings=tuple(dict.fromkeys(sample.warnings)),
                provenance=self.provenance.with_hashes(
                    [(sample.source, sample.sha256, sample.file)]
                ),
            )

    def _marker_shares(self, row: int) -> dict[str, float] | None:
        if self.zeta is None or not len(points := self.zeta.points[self.zeta.owners == row]):
            return None
        return dict(zip(self.zeta.groups, points.mean(axis=0).tolist(), strict=True))
