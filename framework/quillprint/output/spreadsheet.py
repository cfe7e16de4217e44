"""Writing CSV in which a spreadsheet takes no text for a formula."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import BinaryIO, TextIO

_FORMULA_STARTS = ("=", "+", "-", "@")
# The table may be shown in a terminal, on which these would act.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f]")


def write_csv(stream: TextIO, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write a table as CSV, with an apostrophe before text that could start a formula."""
    writer = csv.writer(stream, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    for row in chain([header], rows):
        writer.writerow([_text(cell) if isinstance(cell, str) else cell for cell in row])


def for_spreadsheets(write: Callable[[TextIO], object]) -> Callable[[BinaryIO], None]:
    """Make a writer of text write UTF-8 with the byte order mark that spreadsheets look for."""

    def write_bytes(file: BinaryIO) -> None:
        file.write(codecs.BOM_UTF8)
        stream = io.TextIOWrapper(file, "utf-8", "backslashreplace", newline="")
        write(stream)
        stream.detach()

    return write_bytes


def _text(cell: str) -> str:
    cell = _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], cell)
    # Text that has an apostrophe there already gets another, so that no two cells become one.
    return f"'{cell}" if cell.lstrip("' ").startswith(_FORMULA_STARTS) else cell
