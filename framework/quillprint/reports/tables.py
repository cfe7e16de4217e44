"""A table made ready for the template: its cells written out, with their sort keys and bars."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from quillprint.reports.exhibits import Table
from quillprint.reports.formatting import decimals_for, is_number, written
from quillprint.reports.sheet import Formatted, Link

# In characters: what fits in half of the page's width, and what a bar and a number take.
_HALF_PAGE, _BAR, _NUMBER = 52, 8, 6


class Cell(NamedTuple):
    text: str
    value: float | None = None
    target: str | None = None
    # In percent of the column's longest.
    bar: int | None = None


class Layout(NamedTuple):
    # Each column's name, and whether it holds numbers.
    columns: list[tuple[str, bool]]
    rows: list[tuple[Cell, ...]]


def lay_out(table: Table) -> Layout:
    columns = list(zip_longest(table.columns, *table.rows))
    cells = [_cells(values, name == table.bars, table.full_bar) for name, *values in columns]
    heads = [
        (str(name or ""), any(cell.value is not None for cell in own))
        for (name, *_), own in zip(columns, cells, strict=True)
    ]
    return Layout(heads, list(zip(*cells, strict=True)))


def is_narrow(table: Table) -> bool:
    """Tell whether a table fits in half of the page. Its headings may wrap."""
    widths = (
        max(map(_width, (*str(name).split(), *cells)), default=0)
        for name, *cells in zip_longest(table.columns, *table.rows)
    )
    return not table.folded and sum(widths) + _BAR * bool(table.bars) <= _HALF_PAGE


def _width(cell: object) -> int:
    return len(text) if isinstance(text := getattr(cell, "text", cell), str) else _NUMBER


def _cells(column: Sequence[Any], with_bars: bool, full_bar: float | None) -> list[Cell]:
    values = [cell.value if isinstance(cell, Formatted) else cell for cell in column]
    values = [value if is_number(value) else None for value in values]
    numbers = [value for value in values if value is not None]
    decimals, longest = decimals_for(numbers), full_bar or max(map(abs, numbers), default=0)
    cells = []
    for cell, value in zip(column, values, strict=True):
        text = cell.text if isinstance(cell, Link | Formatted) else written(cell, decimals)
        bar = round(100 * value / (longest or 1)) if with_bars and value is not None else None
        key = None if value is None else float(f"{value:.6g}" if abs(value) < 1e5 else value)
        cells.append(Cell(text, key, cell.target if isinstance(cell, Link) else None, bar))
    return cells
