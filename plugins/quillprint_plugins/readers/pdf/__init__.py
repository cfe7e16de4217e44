"""PDF: from pages of printed lines to the text as it was written.

PDFium gives each page's characters. `lines.py` groups those that can be seen into lines, and the
steps in `_text` take out what the typesetter added and join the rest into paragraphs.
"""

import re
import threading
from collections.abc import Iterator
from contextlib import closing

import attrs
import pypdfium2
import pypdfium2.raw as pdfium

from quillprint import Document, InputError
from quillprint.reading.source import LINE_END_HYPHEN, FileInfo, Reader, Source, rejoin_words
from quillprint_plugins.readers import limits
from quillprint_plugins.readers.extraction.paragraphs import lay_out, whole_characters
from quillprint_plugins.readers.pdf.columns import in_reading_order
from quillprint_plugins.readers.pdf.drop_caps import with_drop_caps_joined
from quillprint_plugins.readers.pdf.flow import flow
from quillprint_plugins.readers.pdf.footnotes import without_footnotes
from quillprint_plugins.readers.pdf.line_numbers import without_line_numbers
from quillprint_plugins.readers.pdf.lines import Page, read_page
from quillprint_plugins.readers.pdf.properties import facts_of
from quillprint_plugins.readers.pdf.running_heads import without_running_heads

# PDFium may be entered by only one thread at a time, even for different documents.
_PDFIUM = threading.Lock()

# What comes out of a font that does not say which letters its shapes are.
_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\x80-\x9f\ue000-\uf8ff\ufffd]")
_MOST_UNMAPPED_SHARE = 0.1  # bullets and formulas stay far below this
_LIGATURES = {0xFB00: "ff", 0xFB01: "fi", 0xFB02: "fl", 0xFB03: "ffi", 0xFB04: "ffl"}


@attrs.frozen
class Pdf(Reader):
    """A PDF with a text layer: its paragraphs, joined again across lines and pages.

    Hidden text, watermarks, running heads, page and line numbers, footnotes and the typesetter's
    hyphens are left out.
    """

    def read(self, source: Source) -> Iterator[Document]:
        with _PDFIUM:
            pages, file = _pages(source)
        hidden = tuple(_whole(passage) for page in pages for passage in page.hidden)
        pictures = sum(page.has_picture and not page.lines for page in pages)
        if not any(page.lines for page in pages):
            cause = " that can be seen" if hidden else ""
            cause += "; it looks scanned. Run OCR on it first" if pictures else ""
            raise InputError(f"{source.name}: no text in this PDF{cause}.", code="no-text")
        text, footnotes = _text(pages, "TeX" in (file.program or ""))
        text, unmapped = _UNMAPPED.subn("", _whole(text))
        if unmapped > _MOST_UNMAPPED_SHARE * len(text):
            raise InputError(
                f"{source.name}: the fonts in this PDF do not say which letters they show. "
                "Run OCR on it first."
            )
        counts = {
            "pages with a picture and no text, perhaps scanned": pictures,
            "pages whose fonts do not say which letters they show, so that some may be wrong": sum(
                page.has_guessed_letters for page in pages
            ),
            "lines of footnotes left out": footnotes,
            "words of watermarks and of slanted or sideways text left out": sum(
                len(stamp.split()) for page in pages for stamp in page.stamps
            ),
        }
        warnings = tuple(f"{source.name}: {what}: {n}" for what, n in counts.items() if n)
        text = lay_out(text, collapse=True)
        yield Document(source.name, text, warnings=warnings, hidden=hidden, file=file)


def _text(pages: list[Page], is_hyphenated: bool) -> tuple[str, int]:
    """The pages' paragraphs, and how many lines of footnotes were left out."""
    lines = with_drop_caps_joined(without_line_numbers([page.lines for page in pages]))
    lines = without_running_heads([in_reading_order(page) for page in lines])
    lines, footnotes = without_footnotes(lines, [page.rules for page in pages])
    return rejoin_words(flow(lines), lines=0 if is_hyphenated else sum(map(len, lines))), footnotes


def _whole(text: str) -> str:
    """The text with its surrogate pairs joined and its ligatures spelled out."""
    if text.isascii():
        return text
    text = whole_characters(text)
    for ligature, letters in _LIGATURES.items():
        text = text.replace(chr(ligature), letters)
    return text.replace(LINE_END_HYPHEN, "")


def _pages(source: Source) -> tuple[list[Page], FileInfo]:
    pages: list[Page] = []
    try:
        with closing(pypdfium2.PdfDocument(source.data)) as document:
            if len(document) > limits.MOST_PDF_PAGES:
                raise InputError(
                    f"{source.name}: has {len(document):,} pages, over the limit of "
                    f"{limits.MOST_PDF_PAGES:,}. Split it.",
                    code="too-large",
                )
            for index in range(len(document)):
                with closing(document[index]) as page:
                    pages += read_page(page, pages[-1].turns if pages else 0)
            return pages, facts_of(document)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise InputError(
                f"{source.name}: this PDF is locked with a password. Save it without one."
            ) from error
        raise InputError(
            f"{source.name}: not a readable PDF: it is damaged or in another format."
        ) from error
