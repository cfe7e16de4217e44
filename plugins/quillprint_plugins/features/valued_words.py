"""Reading lists of words with a number each, such as a sentiment lexicon."""

import csv
import re
from collections.abc import Sequence

from quillprint import InputError

# Scales run to 5, 9 or 100. Anything far larger is another column, such as a frequency or an id.
MOST_VALUE = 1000

_NUMBER = re.compile(r"[-+−]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
# A comma comes last, as it may be the decimal mark of any of the others.
_SEPARATORS = ("\t", ";", " ", ",", "，")
# The separator is the one that fits most of the first lines.
_LINES_SAMPLED = 200


def parse_valued_words(lines: Sequence[str], name: str) -> list[tuple[str, float]]:
    """Return the word and the value of each line; any further columns are ignored.

    Tabs, semicolons, spaces or commas separate them. A first line without a value is a header.
    """
    rows = [
        (number, line.strip())
        for number, line in enumerate(lines, 1)
        if line.strip().strip(',;\t" ') and not line.lstrip().startswith("#")
    ]
    sample = [line for _, line in rows[:_LINES_SAMPLED]]
    separator = max(_SEPARATORS, key=lambda s: sum(_entry(line, s) is not None for line in sample))
    entries = []
    for place, (number, line) in enumerate(rows):
        entry = _entry(line, separator)
        if entry is None and place == 0 and len(rows) > 1:
            continue
        if entry is None:
            raise InputError(f'{name}, line {number}: write a word, then a number: "good 1.5".')
        if abs(entry[1]) > MOST_VALUE:
            raise InputError(f"{name}, line {number}: a value must lie within ±{MOST_VALUE}.")
        entries.append(entry)
    return entries


def _entry(line: str, separator: str) -> tuple[str, float] | None:
    if separator == " ":
        cells = line.rsplit(None, 1)
        if cells[0].endswith((",", "，")):
            return None
    elif line.startswith('"') or f'{separator}"' in line:
        try:
            cells = next(csv.reader([line], delimiter=separator))
        except csv.Error:
            return None
    else:
        cells = line.split(separator)
    if len(cells) < 2 or not cells[0].strip() or not _NUMBER.fullmatch(cells[1].strip()):
        return None
    return cells[0].strip(), float(cells[1].replace(",", ".").replace("−", "-"))
