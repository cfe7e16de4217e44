"""Small files of each format, built here so that every byte of them can be seen."""

import csv
import io
import json
import textwrap
import zipfile
from html import escape

from quillprint import InputError
from quillprint.reading.formats import documents_in
from quillprint.reading.source import Source

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
TYPES = f"""<Types xmlns="{PACKAGE}/content-types"><Override PartName="/word/document.xml"
ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/>
</Types>"""
LINKS = f"""<Relationships xmlns="{PACKAGE}/relationships">
<Relationship Id="main" Target="word/document.xml"
Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"/>
</Relationships>"""
OFFICE = "urn:oasis:names:tc:opendocument:xmlns"
COURIER = b"<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>"
WIDE_FONT = b"""<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H
/DescendantFonts[<</Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light/DW 600
/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 4>>>>]>>"""


def outcomes(name, data):
    """The documents and errors that a file of this name and content gives."""
    return list(documents_in(Source(name, data.encode() if isinstance(data, str) else data)))


def text_of(name, data):
    (document,) = outcomes(name, data)
    assert not isinstance(document, InputError), document
    return document.text


def refusal(name, data):
    (error,) = outcomes(name, data)
    assert isinstance(error, InputError), error
    assert str(error).startswith(name)
    return str(error)


def packed(parts, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return data.getvalue()


def docx(body):
    document = f'<w:document xmlns:w="{WORD}" xmlns:mc="mc"><w:body>{body}</w:body></w:document>'
    return packed(
        {"[Content_Types].xml": TYPES, "_rels/.rels": LINKS, "word/document.xml": document}
    )


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def opendocument(body, root="document"):
    spaces = " ".join(f'xmlns:{name}="{OFFICE}:{name}:1.0"' for name in ("office", "text", "draw"))
    body = f"<office:body><office:text>{body}</office:text></office:body>"
    return f"<office:{root} {spaces}>{body}</office:{root}>"


def odt(body, protection=""):
    content = opendocument(body, "document-content")
    entry = f'<m:file-entry m:full-path="content.xml" m:media-type="text/xml">{protection}'
    manifest = f'<m:manifest xmlns:m="{OFFICE}:manifest:1.0">{entry}</m:file-entry></m:manifest>'
    kind = "application/vnd.oasis.opendocument.text"
    return packed({"mimetype": kind, "META-INF/manifest.xml": manifest, "content.xml": content})


def epub(chapters, guide="", **more):
    """The spine has the chapters' order, and the manifest and the archive the opposite one."""
    names = list(chapters)
    items = "".join(
        f'<item id="c{n}" href="{name.replace(" ", "%20")}" media-type="application/xhtml+xml"/>'
        for n, name in reversed(list(enumerate(names)))
    )
    spine = "".join(f'<itemref idref="c{n}"/>' for n in range(len(names)))
    book = f"<manifest>{items}</manifest><spine>{spine}</spine><guide>{guide}</guide>"
    parts = {
        "META-INF/container.xml": '<container><rootfile full-path="OPS/book.opf"/></container>',
        "OPS/book.opf": f'<package xmlns="http://www.idpf.org/2007/opf">{book}</package>',
    }
    for name in reversed(names):
        parts[f"OPS/{name}"] = f"<html><head><title/></head><body>{chapters[name]}</body></html>"
    return packed(parts | {f"META-INF/{name}.xml": part for name, part in more.items()})


def tei(body):
    header = "<teiHeader><fileDesc><title>Header</title></fileDesc></teiHeader>"
    return (
        f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{header}<text><body>{body}</body></text></TEI>'
    )


def mail(body, headers="Content-Type: text/plain; charset=utf-8\n"):
    return f"From: Ann <ann@example.org>\nSubject: Not the text\n{headers}\n{body}"


def pdf(pages, turned=False, wide=False, info=b""):
    """Each page is a list of (x, y, size, text), set in Courier: 0.6 of the size a character.

    A string in that list is PDF's own drawing commands. With `wide`, the text is set as wide in a
    font that has Chinese and Cyrillic characters. `info` is the entries of the file's properties.
    """
    font, encoding = (WIDE_FONT, "utf-16-be") if wide else (COURIER, "cp1252")

    def shown(x, y, size, text):
        return f"BT /F {size} Tf {x} {y} Td <{text.encode(encoding).hex()}> Tj ET"

    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    tree = f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>".encode()
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", tree, font]
    for lines in pages:
        stream = "\n".join(
            item if isinstance(item, str) else shown(*item) for item in lines
        ).encode()
        page = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 842 842]/Resources<</Font<</F 3 0 R>>>>"
        if turned:
            page, stream = page + b"/Rotate 90", b"0 1 -1 0 842 0 cm " + stream
        objects.append(page + b"/Contents %d 0 R>>" % (len(objects) + 2))
        objects.append(b"<</Length %d>>stream\n%s\nendstream" % (len(stream), stream))
    objects.append(b"<<%s>>" % info)
    data, table = bytearray(b"%PDF-1.4\n"), [b"0000000000 65535 f \n"]
    for number, content in enumerate(objects, 1):
        table.append(b"%010d 00000 n \n" % len(data))
        data += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    trailer = b"trailer<</Size %d/Root 1 0 R/Info %d 0 R>>" % (len(table), len(objects))
    trailer += b"\nstartxref\n%d\n%%%%EOF" % len(data)
    return bytes(data + b"xref\n0 %d\n" % len(table) + b"".join(table) + trailer)


def typeset(paragraphs, width=60, lines_a_page=40):
    """Pages of indented paragraphs, with a running head and a page number."""

    lines = [
        line for text in paragraphs for line in textwrap.wrap(text, width, initial_indent="   ")
    ]
    pages = []
    for first in range(0, len(lines), lines_a_page):
        page = [(72, 790, 10, "A Running Head")] if len(lines) > lines_a_page else []
        for row, line in enumerate(lines[first : first + lines_a_page]):
            page.append(
                (72 + 6 * (len(line) - len(line.lstrip())), 750 - 12 * row, 10, line.strip())
            )
        pages.append([*page, (290, 50, 10, str(len(pages) + 1))])
    return pages


def in_every_format(paragraphs):
    """The same paragraphs under each suffix. The PDF's font has only Western letters."""

    def tagged(tag):
        return "\n".join(f"<{tag}>{escape(text)}</{tag}>" for text in paragraphs)

    def rtf(text):
        return "".join(
            c if c.isascii() and c not in "\\{}" else f"\\u{ord(c) - 65536 * (c > '翿')}?"
            for c in text
        )

    text, table = "\n\n".join(paragraphs), io.StringIO()
    csv.writer(table).writerows([["id", "text"], ["one", text]])
    files = {
        "txt": text,
        "md": text,
        "html": f"<html><body>{tagged('p')}</body></html>",
        "xml": tei(tagged("p")),
        "fb2": f"<FictionBook><body><section>{tagged('p')}</section></body></FictionBook>",
        "docx": docx("".join(f"<w:p>{run(escape(text))}</w:p>" for text in paragraphs)),
        "odt": odt(tagged("text:p")),
        "fodt": opendocument(tagged("text:p")),
        "rtf": "{\\rtf1\\ansi " + "\\par\n".join(map(rtf, paragraphs)) + "}",
        "epub": epub({"one.xhtml": tagged("p")}),
        "eml": mail(text),
        "csv": table.getvalue(),
        "jsonl": json.dumps({"text": text}) + "\n",
        "zip": packed({"folder/one.txt": text}),
    }
    if text.encode("cp1252", "replace").decode("cp1252") == text:
        files["pdf"] = pdf(typeset(paragraphs))
    return {s: data.encode() if isinstance(data, str) else data for s, data in files.items()}
