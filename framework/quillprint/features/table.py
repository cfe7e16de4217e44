"""Features as a table with a row for each text, to take to other tools."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TextIO

import attrs

from quillprint.arrays import Floats
from quillprint.documents import Document
from quillprint.features.matrix import Features
from quillprint.results import Provenance, Result
from quillprint.spreadsheet import write_csv


@attrs.frozen(kw_only=True)
class FeatureRow(Result):
    """One text's value of each feature."""

    id: str
    author: str | None
    features: Mapping[str, float] = attrs.field(repr=False)


@attrs.frozen(eq=False, repr=False)
class FeatureTable:
    """`values[i, j]` is feature `names[j]` of text `ids[i]`. Iterating gives each text's row."""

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
        """(texts, features). For very many features take `features.sparse()` instead."""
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

    def write_csv(self, stream: TextIO) -> None:
        """A column `id`, and then one for each feature."""
        # "id" is also a word, and programs that find columns by name would take the wrong one.
        header = ["id", *("id (feature)" if name == "id" else name for name in self.names)]
        rows = zip(self.ids, self.values, strict=True)
        write_csv(stream, header, ([name, *row.tolist()] for name, row in rows))
