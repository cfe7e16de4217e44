"""Detecting a file's format from its content, where its suffix is missing or wrong."""

from quillprint import InputError
from quillprint.reading.source import Reader, Source
from quillprint_plugins.readers.archives.archive import ZipArchive
from quillprint_plugins.readers.archives.compressed import Gzip
from quillprint_plugins.readers.books.epub import Epub
from quillprint_plugins.readers.books.xml import Xml
from quillprint_plugins.readers.magic_numbers import COMPOUND_FILE, GZIP
from quillprint_plugins.readers.office.docx import Docx
from quillprint_plugins.readers.office.odt import Odt
from quillprint_plugins.readers.office.pptx import Pptx
from quillprint_plugins.readers.office.rtf import Rtf
from quillprint_plugins.readers.package import Package
from quillprint_plugins.readers.pdf import Pdf
from quillprint_plugins.readers.tables.workbook import Workbook
from quillprint_plugins.readers.web.html import Html

_OUTLOOK_STREAM = "__properties_version1.0".encode("utf-16-le")
# A part that each kind of ZIP package has, and its reader or why there is none.
_PACKAGES: dict[str, Reader | str] = {
    "xl/workbook.xml": Workbook(),
    "ppt/presentation.xml": Pptx(),
    "Index/Document.iwa": "a file of Apple's Pages. Export it as DOCX.",
    "[Content_Types].xml": Docx(),
    "META-INF/container.xml": Epub(),
    "META-INF/manifest.xml": Odt(),
}


def reader_for(source: Source) -> Reader:
    """The reader of a PDF, RTF, HTML, XML, gzip or ZIP-based file."""
    if source.data.startswith(b"%PDF-"):
        return Pdf()
    if source.data.startswith(b"{\\rtf"):
        return Rtf()
    if source.data.startswith(GZIP):
        return Gzip()
    if (start := source.data.lstrip(b"\xef\xbb\xbf \t\r\n\f\v")).startswith(b"<"):
        return Xml() if start.startswith(b"<?") else Html()
    if source.data.startswith(COMPOUND_FILE) and _OUTLOOK_STREAM in source.data:
        from quillprint_plugins.readers.messages.outlook import Outlook

        return Outlook()
    package = Package(source, "ZIP")
    found = next((found for part, found in _PACKAGES.items() if part in package), ZipArchive())
    if isinstance(found, str):
        raise InputError(f"{source.name}: this is {found}")
    return found
