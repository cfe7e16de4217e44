"""Corpora in one file, a record for each document: CSV, JSON Lines and JSON."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import attrs

from quillprint import Document, InputError
from quillprint.reading.source import Reader, Source
from quillprint.text_reuse.result import is_common_text
from quillprint_plugins.readers import telegram

_DELIMITERS = ",;\t|"
# Exports put a title, a date or Excel's "sep=;" above the header, but not many lines of them.
_HEADER_SEARCH_ROWS = 20
# A file with this many bad records is the wrong file, and naming each would bury the cause.
_MOST_BAD_RECORDS = 100
_FIELDS = ("text", "id", "author")
# StringIO takes four bytes a character, so it is given a large table in blocks.
_BLOCK = 100_000
_SURROGATE = re.compile("[\ud800-\udfff]")

# A record's line number, and its fields as (name, value).
_Record = tuple[int, Iterable[tuple[str, object]]]


@attrs.frozen
class Csv(Reader):
    """A table with a `text` column, and optionally `id` and `author`: a document for each row.

    Commas, semicolons, tabs or bars may separate the cells, and the names may be in any case.
    """

    def read(self, source: Source) -> Iterator[Document | InputError]:
        text = source.text()
        # The csv module has only a process-wide limit on a cell, and a novel is past its default.
        csv.field_size_limit(max(csv.field_size_limit(), len(text)))
        yield from _documents(source.name, _rows(source.name, text))


@attrs.frozen
class JsonLines(Reader):
    """JSON objects, one a line or in one array, with `text` and optionally `id` and `author`.

    Telegram's export is known by its content, and gives a document for each message.
    """

    def read(self, source: Source) -> Iterator[Document | InputError]:
        text = source.text()
        if telegram.is_export(text):
            yield from telegram.read_export(source, text)
        else:
            yield from _documents(source.name, _objects(source.name, text))


def _lines(text: str) -> Iterator[str]:
    """Unlike `splitlines`, this does not end a line at a form feed or a Unicode separator."""
    return chain.from_iterable(io.StringIO(block, newline="") for block in _blocks(text))


def _blocks(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = text.find("\n", start + _BLOCK) + 1 or len(text)
        yield text[start:end]
        start = end


def _key(name: str) -> str:
    return name.strip().strip("\"'").lower()


def _header(name: str, text: str) -> tuple[str, int]:
    """The delimiter under which a row has a `text` cell, and that row's index."""
    lines = list(islice(_lines(text), _HEADER_SEARCH_ROWS))
    for index, line in enumerate(lines):
        for delimiter in _DELIMITERS:
            cells = [_key(cell) for cell in line.split(delimiter)]
            if "text" in cells:
                # With one column nothing is separated, whatever punctuation the texts hold.
                return delimiter if len(cells) > 1 else "\0", index
    first = next((line.strip() for line in lines if line.strip()), "")
    raise InputError(
        f'{name}: no column is named "text"; the table begins {first[:60]!r}. '
        "Name the columns text and, if you have them, id and author."
    )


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


def _rows(name: str, text: str) -> Iterator[_Record | InputError]:
    delimiter, above = _header(name, text)
    is_unquoted = delimiter == "\t" and _is_unquoted(islice(_lines(text), above, None))
    lines, quote = islice(_lines(text), above, None), None if is_unquoted else '"'
    rows = csv.reader(
        lines, delimiter=delimiter, quotechar=quote, skipinitialspace=True, strict=True
    )
    line = above + 1
    try:
        header = next(rows)
        columns = [(index, cell) for index, cell in enumerate(header) if _key(cell) in _FIELDS]
        if len({_key(cell) for _, cell in columns}) < len(columns):
            raise InputError(f"{name}: two columns have one name; text, id and author must not.")
        line = above + rows.line_num + 1
        for row in rows:
            if any(map(str.strip, row[len(header) :])):
                yield InputError(
                    f"{name}:{line}: {len(row)} cells under {len(header)} column names. "
                    f"Put a text that holds {delimiter!r} in double quotes."
                )
            elif any(map(str.strip, row)) and row != header:
                yield (
                    line,
                    [(cell, row[index] if index < len(row) else "") for index, cell in columns],
                )
            line = above + rows.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{name}:{line}: a quoted cell is not closed properly. Put the whole cell in double "
            "quotes, and double each quote inside it."
        ) from error


def _objects(name: str, text: str) -> Iterator[_Record | InputError]:
    """Each top-level value in turn, so that indented records are read as well."""
    decoder = json.JSONDecoder(strict=False, parse_int=str, parse_float=str)
    separators = re.compile(r"[\s,\[\]\ufeff]*")
    position, counted, line = 0, 0, 1
    while (gap := separators.match(text, position)) and (start := gap.end()) < len(text):
        line += text.count("\n", counted, start)
        is_first, counted = not position, start
        try:
            value, position = decoder.raw_decode(text, start)
        except (json.JSONDecodeError, RecursionError) as error:
            cause = error.msg if isinstance(error, json.JSONDecodeError) else "nested too deeply"
            yield InputError(f"{name}:{line}: not valid JSON: {cause.removesuffix(' at')}.")
            if (position := text.find("\n{", start)) < 0:
                return
            continue
        if is_first and is_common_text(value):
            raise InputError(
                f"{name}: is quillprint's list of common text, not a corpus. "
                "Keep it outside the folders of texts."
            )
        if isinstance(value, dict):
            yield line, value.items()
        else:
            yield InputError(f'{name}:{line}: expected an object such as {{"text": "..."}}.')


def _documents(
    name: str, records: Iterable[_Record | InputError]
) -> Iterator[Document | InputError]:
    seen: set[str] = set()
    authors: dict[str, str] = {}
    bad = 0
    for number, record in enumerate(records, 1):
        result: Document | InputError
        if isinstance(record, InputError):
            result = record
        else:
            line, fields = record
            try:
                result = _document(fields, f"{name}#{number}", seen)
            except InputError as fault:
                result = InputError(f"{name}:{line}: {fault}")
        if isinstance(result, Document):
            seen.add(result.id)
            result = _with_one_spelling(result, authors)
        elif (bad := bad + 1) > _MOST_BAD_RECORDS:
            raise InputError(
                f"{name}: over {_MOST_BAD_RECORDS} bad records; the rest was not read."
            )
        yield result
    if not seen and not bad:
        raise InputError(f"{name}: holds no records.")


def _with_one_spelling(document: Document, authors: dict[str, str]) -> Document:
    """A name typed twice would otherwise stand as a rival candidate to itself."""
    if document.author is None:
        return document
    key = unicodedata.normalize("NFKC", document.author).casefold().rstrip(".")
    if (first := authors.setdefault(key, document.author)) == document.author:
        return document
    warning = f'{document.id}: the author "{document.author}" is taken to be "{first}".'
    return attrs.evolve(document, author=first, warnings=(*document.warnings, warning))


def _document(fields: Iterable[tuple[str, object]], default_id: str, seen: set[str]) -> Document:
    values: dict[str, str] = {}
    for name, value in fields:
        key = name if name in _FIELDS else _key(name)
        if key not in _FIELDS or value is None:
            continue
        if key in values:
            raise InputError(f'two fields are named "{key}".')
        if not isinstance(value, str):
            raise InputError(f'"{key}" must be a string, not {json.dumps(value)[:40]}.')
        values[key] = value if value.isascii() else _with_whole_characters(value)
    if (text := values.get("text")) is None:
        raise InputError('this record has no "text".')
    if not text or text.isspace():
        raise InputError("the text is empty.")
    if (own_id := values.get("id", "").strip() or default_id) in seen:
        raise InputError(f"the id {own_id!r} is used twice.")
    return Document(own_id, text, " ".join(values.get("author", "").split()) or None)


def _with_whole_characters(value: str) -> str:
    """JSON can spell half a character, as where a tweet was cut inside an emoji."""
    try:
        value.encode("utf-16")  # Ten times as quick as the search.
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", value)
    return value
