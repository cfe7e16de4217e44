"""Rows of an index with a checksum at their end, as SQLite does not notice a changed value."""

import zlib
from typing import Any

from quillprint.text_reuse.posting_pages import DamageError


def sealed(*fields: Any) -> tuple[Any, ...]:
    """Return the fields and their checksum."""
    parts = (field if isinstance(field, bytes) else str(field).encode() for field in fields)
    return *fields, zlib.crc32(b"\n".join(parts))


def unsealed(row: tuple[Any, ...] | None) -> tuple[Any, ...]:
    """Return a row's fields, or raise `DamageError` if it is missing or fails its checksum."""
    if row is None or row != sealed(*row[:-1]):
        raise DamageError("a record is missing or altered")
    return row[:-1]
