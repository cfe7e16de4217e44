"""An exploration as files that a spreadsheet, R or a tree viewer opens."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from quillprint.arrays import Floats
from quillprint.errors import InputError
from quillprint.exploration.result import Exploration
from quillprint.output.spreadsheet import write_csv

_Table: TypeAlias = tuple[str, Sequence[str], Iterable[Sequence[Any]]]

# Far finer than any difference between texts, and half the size of every digit written out.
_DECIMALS = 8


def export(found: Exploration, place: str | Path) -> list[Path]:
    if place == "":
        raise InputError("export: the folder's name is empty.")
    folder, written = Path(place), []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, header, rows in _tables(found):
            written.append(folder / f"{name}.csv")
            # The byte order mark is what makes a spreadsheet read the file as UTF-8.
            with written[-1].open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
                write_csv(file, header, rows)
        for name, tree in (("tree", found.tree), ("consensus", found.consensus)):
            if tree:
                written.append(folder / f"{name}.nwk")
                written[-1].write_text(tree.to_newick() + "\n", "utf-8", "replace")
    except OSError as error:
        raise InputError(f"{error.filename}: cannot be written: {error.strerror}.") from error
    return written


def _tables(found: Exploration) -> Iterator[_Table]:
    texts = [(label,) for label in found.labels]
    yield "distances", ["text", *found.labels], _rows(texts, found.distances)
    named = [(label, s.author or "") for label, s in zip(found.labels, found.samples, strict=True)]
    axes = [f"axis {number + 1}" for number in range(len(found.pca.explained))]
    yield "pca", ["text", "author", *axes], _rows(named, found.pca.coordinates)
    yield "mds", ["text", "author", *axes], _rows(named, found.mds.coordinates)
    assert found.pca.loadings is not None
    features = [(name,) for name in found.features.names]
    yield "loadings", ["feature", *axes], _rows(features, found.pca.loadings)
    if zeta := found.zeta:
        markers = (*zeta.preferred, *reversed(zeta.avoided))
        yield "zeta", ["word", "zeta", *zeta.groups], [(m.word, m.zeta, *m.shares) for m in markers]


def _rows(heads: Iterable[Sequence[str]], values: Floats) -> Iterator[list[Any]]:
    for head, row in zip(heads, values, strict=True):
        yield [*head, *row.round(_DECIMALS).tolist()]
