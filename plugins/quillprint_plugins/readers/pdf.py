"""PDF: from pages of printed lines to the text as it was written."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing

import attrs
import pypdfium2
import pypdfium2.raw as pdfium

from quillprint import Document, InputError
from quillprint.reading.source import Reader, Source
from quillprint.text.hyphens import rejoin_words
from quillprint_plugins.readers import limits
from quillprint_plugins.readers.page_layout import Line, flow, without_footnotes
from quillprint_plugins.readers.paragraphs import lay_out
from quillprint_plugins.readers.pdf_lines import printed_lines
from quillprint_plugins.readers.running_heads import without_running_heads

# PDFium may be entered by only one thread at a time, even for different documents.
_PDFIUM = threading.Lock()

# What comes out of a font that does not say which letters its shapes are.
_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\x80-\x9f\ue000-\uf8ff\ufffd]")
_MOST_UNMAPPED_SHARE = 0.1  # bullets and formulas stay far below this
_LIGATURES = {0xFB00: "ff", 0xFB01: "fi", 0xFB02: "fl", 0xFB03: "ffi", 0xFB04: "ffl"}


@attrs.frozen
class Pdf(Reader):
    """A PDF with a text layer: its paragraphs, joined again across lines and pages.

    Running heads, page numbers, footnotes and the typesetter's hyphens are left out.
    """

    def read(self, source: Source) -> Iterator[Document]:
        with _PDFIUM:
            pages, pictures = _pages(source)
        if not any(pages):
            cause = "; it looks scanned. Run OCR on it first" if pictures else ""
            raise InputError(f"{source.name}: no text in this PDF{cause}.")
        pages, footnotes = without_footnotes(without_running_heads(pages))
        text = rejoin_words(flow(pages), lines=sum(map(len, pages)))
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # join halves
        text, unmapped = _UNMAPPED.subn("", text)
        if unmapped > _MOST_UNMAPPED_SHARE * len(text):
            raise InputError(
                f"{source.name}: the fonts in this PDF do not say which letters they show. "
                "Run OCR on it first."
            )
        for ligature, letters in _LIGATURES.items():
            text = text.replace(chr(ligature), letters)
        warnings = []
        if pictures:
            warnings.append(
                f"{source.name}: pages with a picture and no text, perhaps scanned: {pictures}"
            )
        if footnotes:
            warnings.append(f"{source.name}: lines of footnotes left out: {footnotes}")
        yield Document(source.name, lay_out(text, collapse=True), warnings=tuple(warnings))


def _pages(source: Source) -> tuple[list[list[Line]], int]:
    """The lines of each page, and how many pages are only a picture."""
    pages, pictures = [], 0
    try:
        with closing(pypdfium2.PdfDocument(source.data)) as document:
            if len(document) > limits.MOST_PDF_PAGES:
                raise InputError(
                    f"{source.name}: has {len(document):,} pages, over the limit of "
                    f"{limits.MOST_PDF_PAGES:,}. Split it."
                )
            for index in range(len(document)):
                with closing(document[index]) as page, closing(page.get_textpage()) as layer:
                    pages.append(list(printed_lines(layer)))
                    if not pages[-1]:
                        pictures += any(page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]))
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise InputError(
                f"{source.name}: this PDF is locked with a password. Save it without one."
            ) from error
        raise InputError(
            f"{source.name}: not a readable PDF: it is damaged or in another format."
        ) from error
    return pages, pictures
