"""EPUB 2 and 3: the chapters in the order of the spine."""

import posixpath
from collections.abc import Iterator
from functools import cache
from urllib.parse import unquote

import attrs

from quillprint import Document, InputError
from quillprint.reading.source import Reader, Source
from quillprint_plugins.readers.extraction.markup import (
    Element,
    markup_text,
    parse_file,
    parse_part,
)
from quillprint_plugins.readers.extraction.metadata import file_info
from quillprint_plugins.readers.package import Package
from quillprint_plugins.readers.web.html import RULES, parse_html, visible_text

# What an EPUB 2 guide calls the publisher's pages. EPUB 3 marks them in the pages themselves.
_PUBLISHERS_PAGES = ("cover", "title-page", "toc", "copyright-page", "colophon", "index", "notes")
_ENCRYPTION = "META-INF/encryption.xml"


@attrs.frozen
class Epub(Reader):
    """An e-book: its chapters in reading order, without cover, contents, notes and imprint."""

    def read(self, source: Source) -> Iterator[Document]:
        package = Package(source, "EPUB")
        rootfile = parse_part(package.part("META-INF/container.xml")).find(".//{*}rootfile")
        if rootfile is None:
            raise package.broken("it names no package document")
        book_path = rootfile.get("full-path", "")
        book = parse_file(package.part(book_path))
        paths = _chapters(book, book_path)
        if not _encrypted(package).isdisjoint(paths):
            raise InputError(f"{source.name}: the text of this e-book is locked (DRM).")

        @cache
        def sheet(path: str) -> str | None:
            # Only names and keywords matter here, and those are ASCII.
            return package.part(path).data.decode("utf-8-sig", "replace") if path in package else ""

        def chapter(path: str) -> tuple[str, tuple[str, ...]]:
            part = package.part(path)
            page = parse_html(part.name, markup_text(part))
            return visible_text(part.name, page, RULES, lambda href: sheet(_resolve(path, href)))

        chapters = list(map(chapter, paths))
        yield Document(
            source.name,
            "\n\n".join(text for text, _ in chapters if text),
            hidden=tuple(passage for _, hidden in chapters for passage in hidden),
            file=file_info(
                author=book.findtext("{*}metadata//{*}creator"),
                created=book.findtext("{*}metadata//{*}date"),
                modified=book.findtext("{*}metadata/{*}meta[@property='dcterms:modified']"),
            ),
        )


def _resolve(path: str, href: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(href)))


def _chapters(book: Element, path: str) -> list[str]:
    # A reference with a fragment resolves to no file, rightly: the rest of that file is text.
    left_out = {
        _resolve(path, reference.get("href", ""))
        for reference in book.iterfind("{*}guide/{*}reference")
        if reference.get("type") in _PUBLISHERS_PAGES
    }
    pages = {
        item.get("id"): _resolve(path, item.get("href", ""))
        for item in book.iterfind("{*}manifest/{*}item")
        if "html" in item.get("media-type", "html")
        and "nav" not in item.get("properties", "").split()
    }
    spine = dict.fromkeys(
        pages[item.get("idref")]
        for item in book.iterfind("{*}spine/{*}itemref")
        if item.get("idref") in pages and item.get("linear") != "no"
    )
    # A book in one file may call that file its title page.
    return [page for page in spine if page not in left_out] or list(spine)


def _encrypted(package: Package) -> set[str]:
    """Return the encrypted parts. In a book without DRM these are only fonts."""
    if _ENCRYPTION not in package:
        return set()
    references = parse_part(package.part(_ENCRYPTION)).iter("{*}CipherReference")
    return {unquote(reference.get("URI", "")) for reference in references}
