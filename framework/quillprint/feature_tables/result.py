"""Features as a table with a row for each text, to take to other tools."""

import codecs
import re
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import Any, BinaryIO, TextIO

import attrs
import numpy as np

from quillprint.arrays import Floats
from quillprint.documents import Document
from quillprint.features.matrix import Features
from quillprint.output.files import FileKind
from quillprint.output.spreadsheet import write_csv
from quillprint.results import Provenance, Result, plain

# The corner of the table that a notebook shows.
_ROWS_SHOWN, _COLUMNS_SHOWN = 10, 12
_CELL = rb'"(?:[^"]|"")*+"'
_HEADER = re.compile(rb'%b"id"(?:,%b)++\r?\n' % (codecs.BOM_UTF8, _CELL))
_ROW = re.compile(rb"%b(?:,-?(?:\d(?:\d*+\.\d++|(?=e))(?:e[+-]\d++)?|nan|inf))++\r?\n" % _CELL)


def _is_feature_table(file: BinaryIO) -> bool:
    """Tell whether every line is as `write_csv` sets it, which a spreadsheet's own CSV is not."""
    return bool(_HEADER.fullmatch(file.readline())) and all(map(_ROW.fullmatch, file))


FEATURE_TABLE = FileKind("table of features", _is_feature_table, suffix=".csv")


@attrs.frozen(kw_only=True)
class FeatureRow(Result):
    """One text's value of each feature."""

    id: str
    author: str | None
    features: Mapping[str, float] = attrs.field(repr=False)


@attrs.frozen(eq=False, repr=False)
class FeatureTable:
    """A table in which `values[i, j]` is feature `names[j]` of text `ids[i]`."""

    documents: Sequence[Document]
    features: Features
    provenance: Provenance

    @property
    def ids(self) -> list[str]:
        return [document.id for document in self.documents]

    @property
    def authors(self) -> list[str | None]:
        return [document.author for document in self.documents]

    @property
    def names(self) -> list[str]:
        return list(self.features.names)

    @property
    def values(self) -> Floats:
        """The dense (texts, features) matrix. For very many features use `features.sparse()`."""
        return self.features.dense()

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(warning for document in self.documents for warning in document.warnings)

    def __len__(self) -> int:
        return len(self.documents)

    def __repr__(self) -> str:
        return f"<FeatureTable of {len(self)} texts by {len(self.features.names)} features>"

    def __iter__(self) -> Iterator[FeatureRow]:
        names = self.names
        for document, row in zip(self.documents, self.values, strict=True):
            yield FeatureRow(
                id=document.id,
                author=document.author,
                features=dict(zip(names, row.tolist(), strict=True)),
                warnings=document.warnings,
                provenance=self.provenance.with_inputs([document]),
            )

    def to_dict(self) -> dict[str, Any]:
        keys = "ids", "authors", "names", "values", "warnings", "provenance"
        return {key: plain(getattr(self, key)) for key in keys}

    def _repr_html_(self) -> str:
        corner = self.features.rows(np.arange(len(self))[:_ROWS_SHOWN])
        corner = corner.columns(np.arange(len(corner.names))[:_COLUMNS_SHOWN])
        head = "".join(f"<th>{escape(name)}</th>" for name in ("", *corner.names))
        rows = "".join(
            f"<tr><th>{escape(name)}</th>{''.join(f'<td>{value:.4g}</td>' for value in row)}</tr>"
            for name, row in zip(self.ids, corner.dense().tolist(), strict=False)
        )
        caption = escape(repr(self)[1:-1])
        return f"<table><caption>{caption}</caption><tr>{head}</tr>{rows}</table>"

    def write_csv(self, stream: TextIO) -> None:
        """Write a column `id`, and then one for each feature."""
        # "id" is also a word, and programs that find columns by name would take the wrong one.
        header = ["id", *("id (feature)" if name == "id" else name for name in self.names)]
        rows = zip(self.ids, self.values, strict=True)
        write_csv(stream, header, ([name, *row.tolist()] for name, row in rows))
