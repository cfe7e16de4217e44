"""A file's metadata, such as its author and dates, in one form for all formats."""

from contextlib import suppress
from datetime import datetime

from lxml import etree

from quillprint import InputError
from quillprint.reading.source import FileInfo
from quillprint_plugins.readers.extraction.markup import Element, parse_part
from quillprint_plugins.readers.package import Package

# Programs write a date in 1601 or 1970, or the year 0, where they have none.
_FIRST_YEAR = 1971
_LONGEST_NAME = 500


def file_info(
    *,
    author: str | None = None,
    last_editor: str | None = None,
    created: str | None = None,
    modified: str | None = None,
    program: str | None = None,
    editing_seconds: float | None = None,
) -> FileInfo:
    """Make a `FileInfo` from raw metadata. Values that are empty or invalid become None."""
    return FileInfo(
        author=_name(author),
        last_editor=_name(last_editor),
        created=_date(created),
        modified=_date(modified),
        program=_name(program),
        editing_seconds=None if editing_seconds is None else max(round(editing_seconds), 0),
    )


def optional_part(package: Package, path: str) -> Element:
    """Parse a part with metadata. A missing or damaged one counts as empty."""
    with suppress(InputError):
        return parse_part(package.part(path))
    return etree.Element("empty")


def _name(value: str | None) -> str | None:
    return " ".join((value or "")[:_LONGEST_NAME].split()) or None


def _date(value: str | None) -> str | None:
    value = (value or "").strip()
    # A date may end after its year or its month.
    missing = {len("2024"): "-01-01", len("2024-02"): "-01"}.get(len(value), "")
    try:
        moment = datetime.fromisoformat(value + missing)
    except ValueError:
        return None
    if moment.year < _FIRST_YEAR:
        return None
    if missing:
        return value
    return moment.isoformat(timespec="seconds") if ":" in value else moment.date().isoformat()
