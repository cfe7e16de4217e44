"""Showing a method's `details` on a report: its own exhibits, and its fields."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import attrs

from quillprint.documents import Document
from quillprint.recipes.assembly import build_recipe
from quillprint.recipes.building import FORMAT
from quillprint.recipes.language import choose_language
from quillprint.reports.exhibits import (
    Exhibit,
    Exhibiting,
    Figure,
    MarkedText,
    Note,
    Subject,
    Table,
)
from quillprint.reports.formatting import is_number, shortened, titled, written
from quillprint.reports.sheet import Block, ShadedText
from quillprint.results import Provenance, plain
from quillprint.text.tokens import Tokens

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# The JSON line has the rest.
_MOST_ROWS, _MOST_COLUMNS, _LONGEST_CELL = 200, 30, 400
# Fewer numbers than this are quicker read than plotted.
_SHORTEST_PLOTTED = 8


def subject_of(document: Document, sides: tuple[str, str], provenance: Provenance) -> Subject:
    def tokenize(document: Document) -> Tokens:
        tokenizer = provenance.recipe.get("tokenizer", provenance.tokenizer)
        keys = {"format": FORMAT, "task": "tokens", "tokenizer": tokenizer}
        keys["language"] = provenance.language or "none"
        language = choose_language(build_recipe(keys, "report"), [document])
        return language.tokenizer.tokenize([document])[0]

    return Subject(document, sides, tokenize)


def blocks_of(details: object, subject: Subject) -> list[Block]:
    if not isinstance(details, Exhibiting):
        summary = getattr(details, "summary", None)
        return [*[Note(str(summary))] * isinstance(summary, str), *generic(details)]
    try:
        blocks = [_placed(exhibit, subject) for exhibit in details.exhibits(subject)]
    except Exception as error:  # A plugin's fault must not cost the finding its report.
        return [failure("The method's own evidence", error), *generic(details)]
    return [*blocks, _facts(_fields(details), nested=False)]


def failure(what: str, error: Exception) -> Note:
    return Note(f"{what} could not be shown ({type(error).__name__}: {error}).")


def generic(details: object) -> Iterator[Exhibit]:
    """Show any record: single values in one table, nested records as tables, series as plots."""
    fields, rest = _fields(details), {}
    for key, value in fields.items():
        series = value if isinstance(value, list) else []
        if len(series) >= _SHORTEST_PLOTTED and all(map(is_number, series)):
            yield Figure(titled(key), partial(_plot, titled(key), series))
        elif series and all(isinstance(row, dict) for row in series):
            keys = list(dict.fromkeys(name for row in series for name in row))
            rows = [[row.get(name) for name in keys] for row in series]
            yield _table(key, list(map(titled, keys)), rows)
        elif series and all(isinstance(row, list) for row in series):
            yield _table(key, [str(n + 1) for n in range(max(map(len, series)))], series)
        else:
            rest[key] = value
    yield _facts(rest, nested=True)


def _placed(exhibit: Exhibit, subject: Subject) -> Block:
    if not isinstance(exhibit, Exhibit):
        raise TypeError(f"a {type(exhibit).__name__} is no exhibit")
    if isinstance(exhibit, Table):
        return attrs.evolve(exhibit, rows=[tuple(row) for row in exhibit.rows])
    if not isinstance(exhibit, MarkedText):
        return exhibit
    marks = list(exhibit.marks)
    return ShadedText(exhibit.title, subject.document, marks, subject.sides, exhibit.caption)


def _fields(details: object) -> dict[str, Any]:
    try:
        value = plain(details)
    except attrs.exceptions.NotAnAttrsClassError:
        value = repr(details)
    return dict(_flattened(value if isinstance(value, dict) else {"details": value}))


def _flattened(fields: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in fields.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}: ")
        elif value is not None and value != []:
            yield f"{prefix}{key}", value


def _facts(fields: Mapping[str, Any], nested: bool) -> Table:
    """Tabulate the single values. Lists are included only with `nested`."""
    shown = {key: value for key, value in fields.items() if nested or not isinstance(value, list)}
    rows = [(titled(key), written(_cell(value))) for key, value in shown.items()]
    return attrs.evolve(_table("The method's measurements", ["Name", "Value"], rows), folded=True)


def _table(key: str, columns: list[str], rows: list[Any]) -> Table:
    cells = [list(map(_cell, row[:_MOST_COLUMNS])) for row in rows[:_MOST_ROWS]]
    cut = len(rows) > _MOST_ROWS or len(columns) > _MOST_COLUMNS
    caption = "This is the start of the table; the JSON output has all of it." * cut
    return Table(titled(key), columns[:_MOST_COLUMNS], cells, caption)


def _cell(value: object) -> object:
    if isinstance(value, dict):
        value = [f"{key}: {written(_cell(item))}" for key, item in value.items()]
    if isinstance(value, list):
        value = ", ".join(written(_cell(item)) for item in value[:_LONGEST_CELL])
    return shortened(value, _LONGEST_CELL) if isinstance(value, str) else value


def _plot(name: str, series: list[float], axes: "Axes") -> None:
    axes.plot(range(1, len(series) + 1), series)
    axes.set(xlabel="Position", ylabel=shortened(name))
    axes.locator_params(axis="x", integer=True)
