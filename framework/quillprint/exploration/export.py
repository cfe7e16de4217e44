"""An exploration's tables and trees as files that a spreadsheet, R or a tree viewer opens."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from quillprint.arrays import Floats
from quillprint.errors import InputError
from quillprint.exploration.trees import Tree
from quillprint.output.files import Content, write_files
from quillprint.output.spreadsheet import for_spreadsheets, write_csv

# A header and its rows.
Table: TypeAlias = tuple[Sequence[str], Iterable[Sequence[Any]]]

# Far finer than any difference between texts, and half the size of every digit written out.
_DECIMALS = 8


def export(
    folder: str | Path, tables: Mapping[str, Table], trees: Mapping[str, Tree | None]
) -> list[Path]:
    """Write each table as CSV and each tree as Newick, in place of an earlier export."""
    if folder == "":
        raise InputError("export: the folder's name is empty.")
    files: dict[str, Content] = {
        f"{name}.csv": for_spreadsheets(partial(write_csv, header=header, rows=rows))
        for name, (header, rows) in tables.items()
    }
    for name, tree in trees.items():
        if tree:
            files[f"{name}.nwk"] = f"{tree.to_newick()}\n".encode(errors="replace")
    return write_files(Path(folder), "export", files.items())


def labelled_rows(heads: Iterable[Sequence[str]], values: Floats) -> Iterator[list[Any]]:
    """Yield each row of a matrix after the cells that name it."""
    for head, row in zip(heads, values, strict=True):
        yield [*head, *row.round(_DECIMALS).tolist()]
