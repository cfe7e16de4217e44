"""What every task's result has: warnings, the means to repeat it, a JSON form and a report."""

import hashlib
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Literal

import attrs
import numpy as np

from quillprint.components import NOT_IN_JSON as NOT_IN_JSON
from quillprint.discovery import versions_of
from quillprint.documents import Document, FileInfo
from quillprint.recipes.language import Language
from quillprint.recipes.recipe import Recipe
from quillprint.recipes.tables import name_of
from quillprint.tasks import load

# The keys of the provenance that every line repeats at its top.
LIFTED = ("language", "tokenizer")
_PLAIN = frozenset({str, int, bool, type(None)})


def written_as(hint: Any) -> dict[str, Any]:
    """Return metadata for a field that `to_dict` writes by hand, as a value of this type."""
    return NOT_IN_JSON | {"written_as": hint}


@attrs.frozen
class Provenance:
    """The recipe, versions, seed and input hashes that are needed to repeat a result."""

    recipe: Mapping[str, Any]
    versions: Mapping[str, str]
    seed: int
    language: str | None
    tokenizer: str
    # The SHA-256 of each text and word list, and one for each corpus as a whole: see `corpus_hash`.
    inputs: Mapping[str, str] = attrs.Factory(dict)
    # For each of those texts that was read from a file: that file's own hash, and its facts.
    files: Mapping[str, FileInfo] = attrs.field(factory=dict, eq=False)

    @classmethod
    def of(cls, recipe: Recipe, language: Language, **corpora: str) -> "Provenance":
        """Record a recipe and its language, with the hash of each corpus by name."""
        versions = versions_of(recipe, language.tokenizer)
        tokenizer = name_of(language.tokenizer)
        inputs = dict(corpora)
        for name, digest in recipe.files.items():
            enter(inputs, name, digest)
        return cls(recipe.to_dict(), versions, recipe.seed, language.code, tokenizer, inputs)

    def with_inputs(self, documents: Iterable[Document]) -> "Provenance":
        """Return a copy that also has the hashes of one result's own documents."""
        return self.with_hashes((d.id, d.sha256, d.file) for d in documents)

    def with_hashes(self, texts: Iterable[tuple[str, str, FileInfo | None]]) -> "Provenance":
        """Return a copy that also has these texts, each given as its id, its hash and its file."""
        taken = dict(self.inputs)
        own = [(enter(taken, name, digest), digest, file) for name, digest, file in texts]
        return attrs.evolve(
            self,
            inputs={key: digest for key, digest, _ in own} | dict(self.inputs),
            files={key: file for key, _, file in own if file} | dict(self.files),
        )


def enter(inputs: dict[str, str], name: str, digest: str) -> str:
    """Add a hash under its name, numbered if another input has that name. Return the key."""
    key, number = name, 1
    while inputs.setdefault(key, digest) != digest:
        number += 1
        key = f"{name} ({number})"
    return key


@attrs.frozen(kw_only=True)
class Result:
    """The parent of every result. Its fields are the keys of its JSON line and of its schema."""

    warnings: tuple[str, ...] = ()
    provenance: Provenance = attrs.field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """Return the result as the dictionary that `--json` writes."""
        line: dict[str, Any] = plain(self)
        shared = {key: line.pop(key) for key in ("warnings", "provenance")}
        choice = {key: shared["provenance"][key] for key in LIFTED}
        return line | choice | shared

    def save_report(self, path: str | Path) -> None:
        """Write the page that `--report` writes. For several results, see `quillprint.Report`."""
        self._report().save(path)

    def save_figures(self, folder: str | Path, format: Literal["svg", "png"] = "svg") -> list[Path]:
        """Write each figure of the report into the folder, and return the files."""
        return list(self._report().save_figures(folder, format))

    def _repr_html_(self) -> str:
        return str(self._report()._repr_html_())

    def _report(self) -> Any:
        """Make the report. Its class is loaded by name, since reports import this module."""
        return load("reports.page:Report")(self)


def corpus_hash(documents: Iterable[Document]) -> str:
    """Return one hash for many texts and their authors, whatever their order and ids."""
    lines = sorted(f"{document.sha256} {document.author or ''}\n" for document in documents)
    return hashlib.sha256("".join(lines).encode("utf-8", "surrogatepass")).hexdigest()


def plain(value: Any) -> Any:
    """Convert a value to JSON's types. A number that is not finite becomes None."""
    cls: type = type(value)
    return value if cls in _PLAIN else _converter(cls)(value)


@cache
def _converter(cls: Any) -> Callable[[Any], Any]:
    """Choose how `plain` converts a class. It is cached, as a batch has millions of values."""
    if issubclass(cls, np.ndarray | np.generic):
        return _plain_array
    if issubclass(cls, str | int):
        return lambda value: value
    if issubclass(cls, float):
        return lambda value: value if math.isfinite(value) else None
    if issubclass(cls, Mapping):
        return lambda table: {str(key): plain(item) for key, item in table.items()}
    if issubclass(cls, Sequence):
        return lambda items: [item if type(item) in _PLAIN else plain(item) for item in items]
    names = [field.name for field in attrs.fields(cls) if field.metadata.get("json", True)]
    return lambda value: {name: plain(getattr(value, name)) for name in names}


def _plain_array(array: Any) -> Any:
    is_ready = array.dtype.kind in "biu" or (array.dtype.kind == "f" and np.isfinite(array).all())
    return array.tolist() if is_ready else plain(array.tolist())
