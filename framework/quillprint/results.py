"""What every task's result has: warnings, the means to repeat it, a JSON form and a report."""

import hashlib
import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import attrs
import numpy as np

from quillprint.documents import Document
from quillprint.recipes.recipe import Recipe
from quillprint.recipes.tables import name_of, versions_of
from quillprint.text.language import Language

if TYPE_CHECKING:
    from quillprint.reports.page import Report

# Metadata for a field that a report needs but the JSON line does not, such as a whole text.
NOT_IN_JSON = {"json": False}


@attrs.frozen
class Provenance:
    """Enough to repeat a result."""

    recipe: Mapping[str, Any]
    versions: Mapping[str, str]
    seed: int
    language: str | None
    tokenizer: str
    # The SHA-256 of each text, and one for each corpus as a whole: see `corpus_hash`.
    inputs: Mapping[str, str] = attrs.Factory(dict)

    @classmethod
    def of(cls, recipe: Recipe, language: Language, **corpora: str) -> "Provenance":
        versions = versions_of(recipe, language.tokenizer)
        tokenizer = name_of(language.tokenizer)
        return cls(recipe.to_dict(), versions, recipe.seed, language.code, tokenizer, corpora)

    def with_inputs(self, documents: Iterable[Document]) -> "Provenance":
        """Make the provenance once for a batch, and add each result's own texts with this."""
        return attrs.evolve(self, inputs={d.id: d.sha256 for d in documents} | dict(self.inputs))


@attrs.frozen(kw_only=True)
class Result:
    warnings: tuple[str, ...] = ()
    provenance: Provenance = attrs.field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """The result as its JSON line."""
        line: dict[str, Any] = plain(self)
        shared = {key: line.pop(key) for key in ("warnings", "provenance")}
        choice = {key: shared["provenance"][key] for key in ("language", "tokenizer")}
        return line | choice | shared

    def save_report(self, path: str | Path) -> None:
        """Write the page that `--report` writes. For several results, see `quillprint.Report`."""
        self._report().save(path)

    def save_figures(self, folder: str | Path, format: Literal["svg", "png"] = "svg") -> list[Path]:
        """Write each figure of the report into the folder, and return the files."""
        return self._report().save_figures(folder, format)

    def _repr_html_(self) -> str:
        return self._report()._repr_html_()

    def _report(self) -> "Report":
        from quillprint.reports.page import Report

        return Report(self)


def corpus_hash(documents: Iterable[Document]) -> str:
    """One hash for many texts and their authors, whatever their order and their names."""
    lines = sorted(f"{document.sha256} {document.author or ''}\n" for document in documents)
    return hashlib.sha256("".join(lines).encode("utf-8", "surrogatepass")).hexdigest()


def plain(value: Any) -> Any:
    """A value in JSON's own types; a number that is not finite becomes None."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        is_ready = value.dtype.kind in "biu" or (
            value.dtype.kind == "f" and np.isfinite(value).all()
        )
        return value.tolist() if is_ready else plain(value.tolist())
    if isinstance(value, Sequence):
        return [plain(item) for item in value]
    fields = [field for field in attrs.fields(type(value)) if field.metadata.get("json", True)]
    return {field.name: plain(getattr(value, field.name)) for field in fields}
