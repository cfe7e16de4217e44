"""From the records of a table or a JSON file to documents, one for each record."""

import json
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice
from typing import TypeAlias

import attrs

from quillprint import Document, InputError
from quillprint.reading.source import FileInfo
from quillprint_plugins.readers.extraction.paragraphs import whole_characters
from quillprint_plugins.readers.tables.columns import FIELDS, field_of, find_fields
from quillprint_plugins.readers.web.html_fragments import without_html

# A file with this many bad records is the wrong file, and naming each would bury the cause.
_MOST_BAD_RECORDS = 100
_RECORDS_TO_JUDGE = 200

# A record's line number, and its fields as (name, value).
Record: TypeAlias = tuple[int, Collection[tuple[str, object]]]


def record_of(line: int, header: Sequence[str], row: Sequence[str]) -> Record | None:
    """Return a table's row as a record, or None if it is blank or repeats the header."""
    if row == header or not any(map(str.strip, row)):
        return None
    return line, list(zip(header, row, strict=False))


def documents_of(
    name: str, records: Iterable[Record | InputError], file: FileInfo | None = None
) -> Iterator[Document | InputError]:
    """Yield a document for each record of the file `name`, or why the record gives none."""
    records = iter(records)
    first = list(islice(records, _RECORDS_TO_JUDGE))
    sample = [record[1] for record in first if not isinstance(record, InputError)]
    renamed, warnings = find_fields(name, sample)
    field_named = cache(lambda column: renamed.get(column) or field_of(column))
    seen: set[str] = set()
    authors: dict[str, str] = {}
    bad = 0
    for number, record in enumerate(chain(first, records), 1):
        result: Document | InputError
        if isinstance(record, InputError):
            result = record
        else:
            line, fields = record
            try:
                result = _document(fields, field_named, f"{name}#{number}", seen, warnings, file)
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
    """Give each author the spelling that occurs first, so that one person is one candidate."""
    if document.author is None:
        return document
    key = unicodedata.normalize("NFKC", document.author).casefold().rstrip(".")
    if (first := authors.setdefault(key, document.author)) == document.author:
        return document
    warning = f'{document.id}: the author "{document.author}" is taken to be "{first}".'
    return attrs.evolve(document, author=first, warnings=(*document.warnings, warning))


def _document(
    fields: Iterable[tuple[str, object]],
    field_named: Callable[[str], str],
    default_id: str,
    seen: set[str],
    warnings: tuple[str, ...],
    file: FileInfo | None,
) -> Document:
    values: dict[str, str] = {}
    for name, value in fields:
        key = field_named(name)
        if key not in FIELDS or value is None:
            continue
        if key in values:
            raise InputError(f'two fields are named "{key}".')
        if not isinstance(value, str):
            raise InputError(f'"{key}" must be a string, not {json.dumps(value)[:40]}.')
        values[key] = whole_characters(value)
    if (text := values.get("text")) is None:
        raise InputError('this record has no "text".')
    if not text or text.isspace():
        raise InputError("the text is empty.")
    if (own_id := values.get("id", "").strip() or default_id) in seen:
        raise InputError(f"the id {own_id!r} is used twice.")
    author = " ".join(values.get("author", "").split()) or None
    return without_html(Document(own_id, text, author, warnings, file=file))
