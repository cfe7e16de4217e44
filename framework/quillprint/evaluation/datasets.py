"""Labelled data, and telling its kind from its shape."""

import enum
import os
from collections.abc import Iterable, Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import attrs

from quillprint.attribution.problems import INFO, AttributionProblem, problem_folders, read_problem
from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.reading.files import OnError, read, visible
from quillprint.reading.texts import as_documents, is_data_frame
from quillprint.segmentation.truth import has_changes
from quillprint.verification.pan import TRUTH, read_problems
from quillprint.verification.problems import Problem
from quillprint.workers import Workers

T = TypeVar("T")

# A path, documents with their authors, a mapping from authors to texts, or problems.
Data: TypeAlias = (
    str | os.PathLike[str] | Iterable[Document] | Mapping[str, Any] | Iterable[Problem]
)

ANSWERS, ANSWERS_TRUTH = "answers.jsonl", "truth.jsonl"


class Shape(enum.Enum):
    """The kinds of labelled data, in the words that a message uses."""

    AUTHORS = "texts with their authors"
    PROBLEMS = f"PAN problem folders with {TRUTH}"
    CANDIDATES = f"PAN attribution problems with {INFO}"
    CHANGES = "JSON Lines with `changes`"
    REUSE = "a reuse corpus with its truth"
    ANSWERS = f"a system's {ANSWERS} with its {ANSWERS_TRUTH}"


@attrs.frozen(eq=False)
class Dataset:
    """Data that is read when a task first asks for it, and once however many recipes do."""

    source: Path | list[Document] | list[Problem] = attrs.field(repr=False)
    encoding: str | None = None
    on_error: OnError = None
    workers: Workers | None = None

    @classmethod
    def of(
        cls,
        data: Data,
        encoding: str | None = None,
        on_error: OnError = None,
        workers: Workers | None = None,
    ) -> "Dataset":
        if isinstance(data, str | os.PathLike):
            if not os.path.exists(data):  # noqa: PTH110, as `Path.exists` raises on a long text
                raise InputError(
                    f"{os.fspath(data):.200}: no such file or folder.", code="not-found", file=data
                )
            return cls(Path(data), encoding, on_error, workers)
        items: Any = data if isinstance(data, Mapping) or is_data_frame(data) else list(data)
        if not len(items):
            raise InputError("data: there are no texts in it.")
        is_problems = all(isinstance(item, Problem) for item in items)
        return cls(items if is_problems else as_documents(items, "text"))

    def in_memory(self) -> "Dataset":
        """Read texts with their authors now, so that they can be sent to a worker."""
        return Dataset(self.documents)

    def __str__(self) -> str:
        return str(self.source) if isinstance(self.source, Path) else "data"

    @cached_property
    def shape(self) -> Shape:
        if isinstance(self.source, Path):
            return _shape_of(self.source, self.encoding)
        return Shape.PROBLEMS if isinstance(self.source[0], Problem) else Shape.AUTHORS

    @property
    def path(self) -> Path:
        """Return the path of data whose shape only files can have."""
        assert isinstance(self.source, Path)
        return self.source

    @cached_property
    def documents(self) -> list[Document]:
        if isinstance(self.source, Path):
            found = read(
                self.source, encoding=self.encoding, on_error=self.on_error, workers=self.workers
            )
            return self._unless_empty(found)
        return [item for item in self.source if isinstance(item, Document)]

    @cached_property
    def problems(self) -> list[Problem]:
        """The problems, each with its truth."""
        if isinstance(self.source, Path):
            found = read_problems(
                self.source, encoding=self.encoding, on_error=self.on_error, workers=self.workers
            )
        else:
            found = [item for item in self.source if isinstance(item, Problem)]
        if unlabelled := [problem.id for problem in found if problem.same is None]:
            raise InputError(
                f"{self}: {TRUTH} has no answer for {len(unlabelled)} of the problems, such as "
                f'"{unlabelled[0]}". Give each a line with its name, then Y or N.',
                file=str(self),
            )
        return sorted(self._unless_empty(found), key=lambda problem: problem.id)

    @cached_property
    def attribution_problems(self) -> list[AttributionProblem]:
        reader = partial(read, encoding=self.encoding, on_error=self.on_error, workers=self.workers)
        problems = [read_problem(folder, reader) for folder in problem_folders(self.path)]
        return self._unless_empty([problem for problem in problems if problem.questioned])

    def _unless_empty(self, found: list[T]) -> list[T]:
        """Refuse data of which no file could be read, so that an empty fit replaces no good one."""
        if not found:
            raise InputError(f"{self}: there is nothing in it that can be used.", file=str(self))
        return found


def _shape_of(path: Path, encoding: str | None) -> Shape:
    if not path.is_dir():
        return Shape.CHANGES if has_changes(path, encoding) else Shape.AUTHORS
    entries = visible(path)  # An entry's own `is_dir` raises on a cycle of links.
    files = [entry.name for entry in entries if not os.path.isdir(entry)]  # noqa: PTH112
    folders = [path / entry.name for entry in entries if os.path.isdir(entry)]  # noqa: PTH112
    if problem_folders(path):
        return Shape.CANDIDATES
    if any(_is_problem(folder) for folder in folders):
        return Shape.PROBLEMS
    if {ANSWERS, ANSWERS_TRUTH} <= set(files):
        return Shape.ANSWERS
    if {"pairs", "truth.csv"} & {name.lower() for name in files}:
        return Shape.REUSE
    if "truth.jsonl" in files and {"documents", "sources"} & {f.name.lower() for f in folders}:
        return Shape.REUSE
    if any(has_changes(path / name, encoding) for name in files):
        return Shape.CHANGES
    return Shape.AUTHORS


def _is_problem(folder: Path) -> bool:
    stems = [Path(entry.name).stem.lower() for entry in visible(folder)]
    return "unknown" in stems and any(stem.startswith("known") for stem in stems)
