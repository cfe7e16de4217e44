"""Refusing a workbook that would not fit in memory, before calamine opens it.

calamine fills the whole rectangle of a sheet's cells, and copies a text for each cell that refers
to it or repeats it. So a small file can ask for many gigabytes, and Rust then ends the process.
"""

import re

from quillprint import InputError
from quillprint_plugins.readers import limits
from quillprint_plugins.readers.package import Package

_EXCEL_STRINGS = "xl/sharedStrings.xml"
_EXCEL_COLUMN = re.compile(rb' r="([A-Z]{1,9})\d')
_EXCEL_ROW = re.compile(rb' r="[A-Z]{0,9}(\d{1,12})"')
_EXCEL_STRING_USE = re.compile(rb' t="s"[^<>]{0,99}>\s*<(?:\w+:)?v>(\d{1,9})<')
_FILLED = b"office:value-type"
_REPEATED_ROWS = re.compile(rb'number-rows-repeated="(\d{1,18})"')
_REPEATED_COLUMNS = re.compile(rb'number-columns-repeated="(\d{1,18})"')


def check_size(package: Package) -> None:
    """Check the size of an XLSX or ODS workbook's parts, sheets and texts."""
    strings = package.part(_EXCEL_STRINGS).data if _EXCEL_STRINGS in package else b""
    lengths = dict(enumerate(map(len, re.split(rb"</(?:\w+:)?si>", strings))))
    characters = 0
    for member in package.members:
        if (path := member.filename.replace("\\", "/")).lower() == _EXCEL_STRINGS.lower():
            continue
        # Each part is unpacked, because the sizes that a ZIP file states may be false.
        data = package.part(path).data
        cells, size = _measure_ods(data) if path == "content.xml" else _measure_xlsx(data, lengths)
        check_cells(package.name, cells)
        limits.check_unpacked_size(package.name, characters := characters + size)


def check_cells(name: str, cells: int) -> None:
    """Refuse sheets that span too many cells."""
    if cells > limits.MOST_CELLS:
        raise InputError(
            f"{name}: spans more than the limit of {limits.MOST_CELLS:,} cells. Save it as CSV.",
            code="too-large",
        )


def _measure_xlsx(sheet: bytes, lengths: dict[int, int]) -> tuple[int, int]:
    """Return the cells that a sheet spans, and the bytes of the shared strings that it uses."""
    # Rows that are only formatted may follow the last value, and cost nothing.
    filled = sheet[: max(sheet.rfind(b"v>"), sheet.rfind(b"is>"), 0)]
    columns = set(_EXCEL_COLUMN.findall(filled))
    width = max(
        (sum((c - 64) * 26**n for n, c in enumerate(name[::-1])) for name in columns), default=0
    )
    height = max(map(int, set(_EXCEL_ROW.findall(filled))), default=0)
    return width * height, sum(lengths.get(int(n), 0) for n in _EXCEL_STRING_USE.findall(filled))


def _measure_ods(content: bytes) -> tuple[int, int]:
    """Return the cells that the sheets span, and their bytes with all repeats written out."""
    cells = size = 0
    for sheet in content.split(b"</table:table>"):
        width = height = 0
        for row in _up_to_last_filled(sheet, b"<table:table-row"):
            times = _repeats(_REPEATED_ROWS, row)
            height, columns = height + times, 0
            for cell in _up_to_last_filled(row, b"<table:table-cell"):
                columns += (count := _repeats(_REPEATED_COLUMNS, cell))
                size += times * count * len(cell) * (_FILLED in cell)
            width = max(width, columns)
        cells += width * height
    return cells, size


def _up_to_last_filled(markup: bytes, tag: bytes) -> list[bytes]:
    """Split at a tag, without the empty rows or cells with which LibreOffice fills a sheet."""
    pieces = markup.split(tag)[1:]
    while pieces and _FILLED not in pieces[-1]:
        pieces.pop()
    return pieces


def _repeats(attribute: re.Pattern[bytes], markup: bytes) -> int:
    found = attribute.search(markup)
    return int(found[1]) if found else 1
