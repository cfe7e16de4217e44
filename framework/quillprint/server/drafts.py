"""A case in the app: the files and settings for its next run, beside the runs that it keeps.

Its folder holds each field's batches in `files/`, what was read from them in `read/`, the case
itself as `--case` writes it in `case/`, and a report on each run in `reports/`.
"""

import html
import re
import shutil
from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path
from typing import Any

import attrs

from quillprint.cases.corrections import Correction
from quillprint.cases.folder import Case
from quillprint.cli.parameters import parameter
from quillprint.errors import InputError
from quillprint.reading.names import is_hidden
from quillprint.server.batches import Batches, moved
from quillprint.server.home import Home, checked_name, read_json, write_json
from quillprint.server.jobs import Order
from quillprint.server.questions import EXAMPLES, QUESTIONS, Field, Question, field_of

_TITLE = re.compile(r"<title>(.*?)</title>", re.DOTALL)
_BYTES_BEFORE_THE_TITLE_ENDS = 8000
_UNNAMED = "New case"


@attrs.frozen
class Draft:
    home: Home
    id: str

    @classmethod
    def new(cls, home: Home, filled: Path, task: str, name: str) -> "Draft":
        for part in ("files", "read", "reports"):
            (filled / part).mkdir(exist_ok=True)
        settings = {"recipe": task, "options": {}, "choices": {}, "corrections": []}
        return cls(home, home.cases.add(filled, name=name, task=task, **settings))

    @classmethod
    def of_question(cls, home: Home, task: str, is_example: bool) -> "Draft":
        if task not in QUESTIONS:
            raise InputError("There is no such question.", code="not-found")
        question = QUESTIONS[task]
        with home.scratch_folder() as filled:
            if not is_example:
                return cls.new(home, filled, task, _UNNAMED)
            _copy_example(question, filled / "files")
            return cls.new(home, filled, task, f"Example: {question.example}")

    @property
    def folder(self) -> Path:
        return self.home.cases.path(self.id)

    @property
    def about(self) -> dict[str, Any]:
        return self.home.cases.about(self.id)

    @property
    def question(self) -> Question | None:
        """None for an imported case of a task that the app does not ask."""
        return QUESTIONS.get(self.about["task"])

    @property
    def case(self) -> Case:
        return Case(self.folder / "case", may_be_new=True)

    @property
    def is_empty(self) -> bool:
        return not (self.folder / "case").exists() and not any(self.folder.glob("files/*/*"))

    def update(self, **changes: object) -> None:
        self.home.cases.update(self.id, **changes)

    def name_after_files(self) -> None:
        """Name a case after what it asks about, unless the user has named it."""
        if self.about["name"] == _UNNAMED and self.question:
            first, *others = self.files(self.question.fields[0]).entries()
            more = f" and {len(others):,} more" * bool(others)
            self.update(name=checked_name(f"{Path(first).stem.strip() or _UNNAMED:.80}{more}"))

    def field(self, name: str) -> Field:
        if field := field_of(self.about["task"], name):
            return field
        raise InputError("This case takes no such files.", code="not-found")

    def files(self, field: Field) -> Batches:
        return Batches(self.folder / "files", field.name, field)

    def paths(self, field: Field) -> list[str]:
        return self.files(field).paths()

    def remove(self, field: Field, names: Iterable[str]) -> None:
        """Remove some of a field's files or folders, with the folders that they leave empty."""
        self.forget_rows(field)
        top, gone = self.files(field).home, dict.fromkeys(names, "")
        for path in (top / name for name in gone):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)
            for folder in takewhile(lambda one: one != top, path.parents):
                if all(is_hidden(entry.name) for entry in folder.iterdir()):
                    shutil.rmtree(folder)
        self._keep_corrections(one for one in self.corrections() if not moved(one.file, gone))

    def rows(self, field: Field) -> list[dict[str, Any]] | None:
        """Return what was read from a field, or None if its files are yet to be read."""
        path = self.folder / "read" / f"{field.name}.json"
        return read_json(path) if path.exists() else None if self.paths(field) else []

    def read_with(self, field: Field) -> list[Field]:
        """A class's fields are read together, as only then are namesakes told apart."""
        fields = self.question.fields if self.question and field.authors == "students" else [field]
        return [one for one in fields if one.authors == field.authors]

    def forget_rows(self, field: Field) -> None:
        for one in self.read_with(field):
            (self.folder / "read" / f"{one.name}.json").unlink(missing_ok=True)

    def keep_rows(self, field: Field, rows: list[dict[str, Any]]) -> None:
        """Keep what was read. A correction follows its file, if new folders change its author."""
        authors: dict[str, list[str | None]] = {}
        for row in rows:
            authors.setdefault(row["file"], []).append(row["author"])
        corrections = [
            attrs.evolve(one, author=now[0]) if len(now := authors.get(one.file, [])) == 1 else one
            for one in self.corrections()
        ]
        self._keep_corrections(corrections)
        fields = {one.name: self.files(one) for one in self.read_with(field)}
        own: dict[str, list[dict[str, Any]]] = {name: [] for name in fields}
        for row in rows:
            own[next((n for n in fields if fields[n].holds(row["file"])), field.name)].append(row)
        for name, part in own.items():
            write_json(self.folder / "read" / f"{name}.json", part)

    def corrections(self, field: Field | None = None) -> list[Correction]:
        files, kept = field and self.files(field), self.about["corrections"]
        return [Correction(**one) for one in kept if not files or files.holds(one["file"])]

    def correct(self, changed: Iterable[Correction]) -> None:
        """Put these in place of the same texts' corrections. One that changes nothing goes."""
        by_group = {one.group: one for one in (*self.corrections(), *changed)}
        kept = (c for c in by_group.values() if c.left_out or c.new_author not in (None, c.author))
        self._keep_corrections(kept)

    def _keep_corrections(self, corrections: Iterable[Correction]) -> None:
        self.update(corrections=list(map(attrs.asdict, corrections)))

    def order(self) -> Order:
        """Return the run that the files and the settings ask for."""
        about, values = self.about, dict[str, Any]()
        if not (question := self.question):
            raise InputError("The app cannot ask this case's question. It can only check its runs.")
        for field in question.fields:
            if paths := self.paths(field):
                values[field.name] = paths
            elif field.required:
                raise InputError(f"Add a file under “{field.label}” first.", key=field.name)
        for name, value in about["choices"].items():
            values[name] = parameter(about["task"], name).parse(value)
        values |= {"recipe": about["recipe"], "set": settings_of(about["options"])}
        files, case = self.folder / "files", self.folder / "case"
        return Order(about["task"], values, files, self.corrections(), with_page=True, case=case)

    def report(self, number: int) -> Path:
        return self.folder / "reports" / f"{number}.html"

    def sheets(self, number: int) -> Path:
        """The ZIP archive of a page for each student, which only a run of `screen` has."""
        return self.report(number).with_suffix(".zip")

    def finding(self, number: int) -> str | None:
        """Return the sentence that heads a run's report, or None if there is no report."""
        if not self.report(number).exists():
            return None
        with self.report(number).open(encoding="utf-8") as file:
            title = _TITLE.search(file.read(_BYTES_BEFORE_THE_TITLE_ENDS))
        return html.unescape(title[1]) if title else "The report"


def settings_of(options: dict[str, str]) -> list[str]:
    return [f"{key}={value}" for key, value in options.items()]


def _copy_example(question: Question, folder: Path) -> None:
    """Copy an example's files. One that is in question is left out of the folders that hold it."""
    given = {EXAMPLES / name for field in question.fields for name in field.example}
    for field in question.fields:
        for source in (EXAMPLES / name for name in field.example):
            (target := folder / field.name / source.name).parent.mkdir(parents=True, exist_ok=True)
            if source.is_dir():
                shutil.copytree(
                    source,
                    target,
                    ignore=lambda at, names: [n for n in names if Path(at, n) in given],
                )
            else:
                shutil.copyfile(source, target)
