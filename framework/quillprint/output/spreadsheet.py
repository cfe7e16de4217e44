"""Writing CSV in which a spreadsheet takes no text for a formula."""

import csv
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TextIO

_FORMULA_STARTS = ("=", "+", "-", "@")
# The table may be shown in a terminal, on which these would act.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f]")


def write_csv(stream: TextIO, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Numbers stay numbers; text that could start a formula gets an apostrophe before it."""
    writer = csv.writer(stream, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    for row in chain([header], rows):
        writer.writerow([_text(cell) if isinstance(cell, str) else cell for cell in row])


def _text(cell: str) -> str:
    cell = _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], cell)
    # Text that has an apostrophe there already gets another, so that no two cells become one.
    return f"'{cell}" if cell.lstrip("' ").startswith(_FORMULA_STARTS) else cell
