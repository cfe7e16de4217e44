"""A plain table that fits the terminal, or 80 columns in a pipe."""

import shutil
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from rich.cells import cell_len, chop_cells

from quillprint.cli.terminal import inert

_GAP = "  "
_NARROWEST = 8


def lay_out(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    body = list(rows)
    cells = [[_cell(value) for value in row] for row in (columns, *body)]
    is_number = [
        any(isinstance(row[column], int | float) for row in body) for column in range(len(columns))
    ]
    widths = [max(map(cell_len, column)) or 1 for column in zip(*cells, strict=True)]
    room = shutil.get_terminal_size().columns - len(_GAP) * (len(columns) - 1)
    limit = max(widths)
    while limit > _NARROWEST and sum(min(width, limit) for width in widths) > room:
        limit = min(limit - 1, room)
    widths = [min(width, limit) for width in widths]
    lines = []
    for row in cells:
        for parts in zip_longest(*map(_fold, row, widths), fillvalue=""):
            padded = []
            for part, width, right in zip(parts, widths, is_number, strict=True):
                padding = " " * (width - cell_len(part))
                padded.append(padding + part if right else part + padding)
            lines.append(_GAP.join(padded).rstrip())
    return "\n".join(lines)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    return "-" if value is None else inert(str(value)).replace("\n", " ")


def _fold(text: str, width: int) -> list[str]:
    if cell_len(text) <= width:
        return [text]
    lines = [""]
    for word in text.split(" "):
        if cell_len(joined := f"{lines[-1]} {word}".lstrip()) <= width:
            lines[-1] = joined
        else:
            lines += chop_cells(word, width)
    return [line for line in lines if line]
