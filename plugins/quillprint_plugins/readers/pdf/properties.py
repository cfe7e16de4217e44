"""A PDF's metadata: its author, its dates and the program that made it."""

import ctypes
import re
from typing import Any

import pypdfium2.raw as pdfium

from quillprint.reading.source import FileInfo
from quillprint_plugins.readers.extraction.metadata import file_info

# D:YYYYMMDDHHmmSS+HH'mm', of which any end may be missing (ISO 32000-1, section 7.9.4).
_DATE = re.compile(r"(?:D:)?(\d{4})(\d\d)?(\d\d)?(\d{2,6})?(Z|[+-]\d\d(?:'?\d\d)?)?", re.ASCII)


def facts_of(document: Any) -> FileInfo:
    """The facts in the document's information dictionary."""
    # The creator is the program that the text was written in; the producer made a PDF of it.
    programs = dict.fromkeys(filter(None, (_entry(document, k) for k in ("Creator", "Producer"))))
    return file_info(
        author=_entry(document, "Author"),
        created=_iso_date(_entry(document, "CreationDate")),
        modified=_iso_date(_entry(document, "ModDate")),
        program="; ".join(programs),
    )


def _entry(document: Any, key: str) -> str:
    # pypdfium2's own method raises an error on half a character.
    buffer = ctypes.create_string_buffer(pdfium.FPDF_GetMetaText(document, key.encode(), None, 0))
    pdfium.FPDF_GetMetaText(document, key.encode(), buffer, len(buffer))
    return buffer.raw.decode("utf-16-le", "replace").replace("\0", "").strip()


def _iso_date(written: str) -> str | None:
    if not (match := _DATE.match(written)):
        return None
    year, month, day, time, zone = match.groups("")
    date = "-".join(filter(None, (year, month, day)))
    clock = ":".join(time.ljust(6, "0")[start : start + 2] for start in (0, 2, 4))
    return f"{date}T{clock}" + zone.replace("'", "") if time else date
