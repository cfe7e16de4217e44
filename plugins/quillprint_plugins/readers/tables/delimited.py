"""Tables in CSV and its relatives, as scripts and spreadsheets save them."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import attrs

from quillprint import Document, InputError
from quillprint.reading.source import Reader, Source
from quillprint_plugins.readers.tables.columns import (
    FIELDS,
    HEADER_SEARCH_ROWS,
    field_of,
    find_header,
    names_a_field,
)
from quillprint_plugins.readers.tables.records import Record, documents_of, record_of

_DELIMITERS = ",;\t|"
# With one column nothing is separated, whatever punctuation the texts hold.
_NO_DELIMITER = "\0"
# StringIO takes four bytes a character, so it is given a large table in blocks.
_BLOCK = 100_000


@attrs.frozen
class Csv(Reader):
    """A table with a `text` column, and optionally `id` and `author`: a document for each row.

    Commas, semicolons, tabs or bars may separate the cells, and the names may be in any case.
    Without a `text` column, the only column that holds prose is read. Without `author`, a column
    such as `sender` or `student` gives the author.
    """

    def read(self, source: Source) -> Iterator[Document | InputError]:
        text = source.text()
        # The csv module has only a process-wide limit on a cell, and a novel is past its default.
        csv.field_size_limit(max(csv.field_size_limit(), len(text)))
        yield from documents_of(source.name, _records(source.name, text), source.file)


def _lines(text: str) -> Iterator[str]:
    """Yield the lines. Unlike `splitlines`, do not end one at a form feed or U+2028."""
    return chain.from_iterable(io.StringIO(block, newline="") for block in _blocks(text))


def _blocks(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = text.find("\n", start + _BLOCK) + 1 or len(text)
        yield text[start:end]
        start = end


def _header(name: str, text: str) -> tuple[str, int]:
    """Return the delimiter that gives the most convincing header, and the header's index."""
    lines = list(islice(_lines(text), HEADER_SEARCH_ROWS))
    candidates, errors = [], []
    for delimiter in _DELIMITERS:
        rows = [
            next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            for line in lines
        ]
        try:
            index = find_header(name, rows)
        except InputError as error:
            errors.append(error)
            continue
        header = rows[index]
        rank = names_a_field(header), len(header) > 1, -index, len(header)
        candidates.append((rank, delimiter if len(header) > 1 else _NO_DELIMITER, index))
    if not candidates:
        raise errors[0]
    return max(candidates, key=lambda candidate: candidate[0])[1:]


def _is_unquoted(lines: Iterable[str]) -> bool:
    """Whether these are tab-separated values as scripts write them, in which a quote is text."""
    full = [line for line in lines if "\t" in line or line.strip()]
    if len({line.count("\t") for line in full}) > 1:
        return False
    try:
        for _ in csv.reader(full, delimiter="\t", strict=True):
            pass
    except csv.Error:
        return True
    return False


def _records(name: str, text: str) -> Iterator[Record | InputError]:
    delimiter, above = _header(name, text)
    rows = _rows(name, text, delimiter, above)
    _, header = next(rows)
    fields = [field for field in map(field_of, header) if field in FIELDS]
    if len(set(fields)) < len(fields):
        raise InputError(f"{name}: two columns have one name; text, id and author must not.")
    for line, row in rows:
        if len(row) > len(header) and any(map(str.strip, row[len(header) :])):
            yield InputError(
                f"{name}:{line}: {len(row)} cells under {len(header)} column names. "
                f"Put a text that holds {delimiter!r} in double quotes."
            )
        elif record := record_of(line, header, row):
            yield record


def _rows(name: str, text: str, delimiter: str, above: int) -> Iterator[tuple[int, list[str]]]:
    """Yield each row from the header on, with the number of the line where it begins."""
    is_unquoted = delimiter == "\t" and _is_unquoted(islice(_lines(text), above, None))
    lines, quote = islice(_lines(text), above, None), None if is_unquoted else '"'
    rows = csv.reader(
        lines, delimiter=delimiter, quotechar=quote, skipinitialspace=True, strict=True
    )
    line = above + 1
    try:
        for row in rows:
            yield line, row
            line = above + rows.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{name}:{line}: a quoted cell is not closed properly. Put the whole cell in double "
            "quotes, and double each quote inside it."
        ) from error
