"""Small Excel and LibreOffice workbooks. Each sheet is a list of rows of strings and numbers."""

from html import escape

from made_files import OFFICE, PACKAGE, packed

SHEETS = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def xlsx(sheets, hidden=(), more_rows=""):
    def cell(place, value):
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return f'<c r="{place}"><v>{value}</v></c>'

    def row(number, values):
        cells = (cell(f"{chr(65 + n)}{number}", v) for n, v in enumerate(values) if v != "")
        return f'<row r="{number}">{"".join(cells)}</row>'

    parts, listed, links = {}, "", ""
    for n, (title, rows) in enumerate(sheets.items(), 1):
        state = "hidden" if title in hidden else "visible"
        listed += f'<sheet name="{title}" sheetId="{n}" state="{state}" r:id="s{n}"/>'
        links += f'<Relationship Id="s{n}" Type="{LINKS}/worksheet" Target="worksheets/{n}.xml"/>'
        data = "".join(row(*numbered) for numbered in enumerate(rows, 1)) + more_rows
        parts[f"xl/worksheets/{n}.xml"] = (
            f'<worksheet xmlns="{SHEETS}"><sheetData>{data}</sheetData></worksheet>'
        )
    start = f'<Relationship Id="b" Type="{LINKS}/officeDocument" Target="xl/workbook.xml"/>'
    for name, content in [("_rels/.rels", start), ("xl/_rels/workbook.xml.rels", links)]:
        parts[name] = f'<Relationships xmlns="{PACKAGE}/relationships">{content}</Relationships>'
    book = f'<workbook xmlns="{SHEETS}" xmlns:r="{LINKS}"><sheets>{listed}</sheets></workbook>'
    return packed(parts | {"xl/workbook.xml": book})


def ods(sheets):
    def cell(value):
        if value == "":
            return "<table:table-cell/>"
        if not isinstance(value, str):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        lines = "".join(f"<text:p>{escape(line)}</text:p>" for line in value.split("\n"))
        return f'<table:table-cell office:value-type="string">{lines}</table:table-cell>'

    tables = "".join(
        f'<table:table table:name="{title}">'
        + "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        + "</table:table>"
        for title, rows in sheets.items()
    )
    spaces = " ".join(f'xmlns:{name}="{OFFICE}:{name}:1.0"' for name in ("office", "table", "text"))
    return packed(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f"{tables}</office:spreadsheet></office:body></office:document-content>",
        }
    )
