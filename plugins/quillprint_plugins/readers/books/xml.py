"""XML files, told apart by their root element."""

from collections.abc import Iterator

import attrs

from quillprint import Document, InputError
from quillprint.reading.source import Reader, Source
from quillprint_plugins.readers.books.fb2 import fictionbook_facts, fictionbook_text
from quillprint_plugins.readers.books.tei import tei_documents
from quillprint_plugins.readers.extraction.markup import local_name, parse_file
from quillprint_plugins.readers.office.odt import opendocument
from quillprint_plugins.readers.web.html import Html


@attrs.frozen
class Xml(Reader):
    """TEI, FictionBook (FB2), flat OpenDocument or XHTML: the author's text only.

    Headers, front and back matter, notes and epigraphs are left out. Where a TEI editor gives a
    choice, the original spelling is read. A TEI corpus gives a document for each of its texts.
    """

    def read(self, source: Source) -> Iterator[Document]:
        root = parse_file(source)
        match local_name(root):
            case "TEI" | "TEI.2" | "teiCorpus" | "teiCorpus.2":
                yield from tei_documents(source.name, root)
            case "FictionBook":
                if not (text := fictionbook_text(root)):
                    raise InputError(f"{source.name}: has no text outside epigraphs and notes.")
                yield Document(source.name, text, file=fictionbook_facts(root))
            case "document" if "opendocument" in str(root.tag):
                yield opendocument(source.name, root, root, root)
            case "html":
                yield from Html().read(source)
            case other:
                raise InputError(
                    f"{source.name}: XML with the root <{other}>, which is not TEI, FB2, "
                    "OpenDocument or XHTML. Convert it to one of those or to plain text."
                )
