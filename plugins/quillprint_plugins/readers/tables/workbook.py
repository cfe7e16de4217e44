"""Workbooks of Excel and LibreOffice, read with calamine."""

import io
from collections.abc import Iterator, Sequence
from itertools import chain, islice

import attrs

from quillprint import Document, InputError
from quillprint.reading.source import Reader, Source
from quillprint_plugins.readers import limits
from quillprint_plugins.readers.magic_numbers import COMPOUND_FILE, ZIP
from quillprint_plugins.readers.package import Package
from quillprint_plugins.readers.tables import workbook_size
from quillprint_plugins.readers.tables.columns import HEADER_SEARCH_ROWS, find_header, names_a_field
from quillprint_plugins.readers.tables.delimited import Csv
from quillprint_plugins.readers.tables.records import documents_of, record_of


@attrs.frozen
class Workbook(Reader):
    """An Excel or LibreOffice workbook. Each visible sheet that is a table of texts is read.

    Its columns are found as in a CSV file.
    """

    def read(self, source: Source) -> Iterator[Document | InputError]:
        if not source.data.startswith((ZIP, COMPOUND_FILE)):
            # Web applications export tab-separated text under the name .xls.
            yield from Csv().read(source)
            return
        limits.check_size(source, limits.MOST_UNPACKED_BYTES, "a workbook")
        if source.data.startswith(ZIP):
            workbook_size.check_size(Package(source, "workbook"))
        sheets = _sheets(source)
        # Beside a table with known names for its columns, other sheets hold notes or marks.
        tables = [
            title
            for title, rows in sheets.items()
            if any(names_a_field(row) for _, row in rows[:HEADER_SEARCH_ROWS])
        ] or list(sheets)
        results = {
            title: _table(
                source.name if len(tables) == 1 else f"{source.name} ({title})", sheets[title]
            )
            for title in tables
        }
        read = {title: found for title, found in results.items() if isinstance(found, list)}
        if others := ", ".join(f'"{title}"' for title in sheets if title not in read):
            source.warnings.append(f"{source.name}: left out, as no table of texts: {others}.")
        yield from chain.from_iterable(read.values())
        if not read:
            yield from (error for error in results.values() if isinstance(error, InputError))


def _table(
    name: str, rows: Sequence[tuple[int, list[str]]]
) -> list[Document | InputError] | InputError:
    try:
        header = find_header(name, [row for _, row in rows[:HEADER_SEARCH_ROWS]])
        records = (record_of(line, rows[header][1], row) for line, row in rows[header + 1 :])
        return list(documents_of(name, filter(None, records)))
    except InputError as error:
        return error


def _sheets(source: Source) -> dict[str, list[tuple[int, list[str]]]]:
    """Return the filled rows of each visible sheet, with their numbers."""
    import python_calamine as calamine

    sheets, cells = {}, 0
    try:
        workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(source.data))
        for about in workbook.sheets_metadata:
            if about.visible != calamine.SheetVisibleEnum.Visible:
                continue
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
            workbook_size.check_cells(source.name, cells := cells + sheet.height * sheet.width)
            if sheet.start is not None:
                # The rows begin at the top of the sheet, the columns at the first that is filled.
                rows = islice(enumerate(sheet.iter_rows(), 1), sheet.start[0], None)
                sheets[about.name] = [(n, list(map(_shown, row))) for n, row in rows if any(row)]
    except calamine.PasswordError as error:
        raise InputError(f"{source.name}: locked with a password. Save it without one.") from error
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A damaged file can make Rust panic, which is no Exception.
        raise InputError(f"{source.name}: not a readable workbook: {error}.") from error
    return sheets


def _shown(cell: object) -> str:
    """Return a cell as text. A spreadsheet keeps the id 7 as the number 7.0."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
