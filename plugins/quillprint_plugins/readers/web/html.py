"""Web pages: the text that a browser shows, without the site's menus around it."""

import re
from collections.abc import Callable, Iterator, Mapping

import attrs
from lxml import etree

from quillprint import Document, InputError
from quillprint.reading.source import FileInfo, Reader, Source
from quillprint.reports.exhibits import SIGNATURE
from quillprint_plugins.readers import limits
from quillprint_plugins.readers.extraction.markup import (
    Element,
    Role,
    Rule,
    check_size,
    markup_text,
    pieces_of,
    rules,
)
from quillprint_plugins.readers.extraction.metadata import file_info
from quillprint_plugins.readers.extraction.paragraphs import LINE
from quillprint_plugins.readers.extraction.pieces import separate
from quillprint_plugins.readers.web.html_styles import hidden_elements

# Values of `role` (ARIA, DPUB-ARIA without "doc-") and `epub:type` that mark what is not the text.
_APPARATUS = frozenset({
    "navigation", "banner", "contentinfo", "complementary", "search", "dialog", "toc",
    "landmarks", "page-list", "pagebreak", "noteref", "footnote", "footnotes", "endnote",
    "endnotes", "rearnote", "rearnotes", "cover", "titlepage", "halftitlepage", "copyright-page",
    "imprint", "colophon", "index",
})  # fmt: skip
# The same, as the classes of Project Gutenberg, MediaWiki, pandoc, LibreOffice and Word.
_APPARATUS_CLASSES = frozenset({
    "pg-boilerplate", "pagenum", "pageno", "mw-editsection", "footnote-ref", "footnotes",
    "sdfootnoteanc", "sdendnoteanc", "MsoFootnoteReference", "MsoFootnoteText",
    "MsoEndnoteReference", "MsoEndnoteText", "MsoCommentReference", "MsoCommentText", "msocomtxt",
})  # fmt: skip
# Google Docs marks a note or a comment only by the ids of the links to it and back.
_GOOGLE_NOTE = re.compile(r"(?:ftnt|cmnt)(_ref)?\d+")
# The ids, classes and microdata that blogs and newspapers give their readers' comments.
_COMMENTS = re.compile(
    r"(?:(?:post|user|reader|article|blog|entry|wp-block|fb)s?[-_]?)?"
    r"(?:comments?|commentaires?|comentarios?|kommentare?|komentare|yorumlar)"
    r"(?:[-_]*(?:area|list|section|thread|container|wrap|wrapper|block|body|content|respond|\d+))?"
    r"|disqus_thread|https?://schema\.org/(?:user)?comments?",
    re.IGNORECASE,
)
_TELEGRAM_SENDER = "//div[@class='history']/div/div[@class='body']/div[@class='from_name']"


def _unless_page_frame(element: Element) -> Role:
    """Keep a header or a footer only if it lies inside an article or a quotation."""
    inside = element.iterancestors("article", "main", "section", "blockquote")
    return Role.SKIP if next(inside, None) is None else Role.BLOCK


RULES: dict[str, Rule] = {
    **rules(
        Role.BLOCK,
        """address article blockquote body caption center dd details div dl dt fieldset figcaption
        figure form h1 h2 h3 h4 h5 h6 hr legend li main ol p section summary table td th tr ul""",
    ),
    **rules(
        Role.SKIP,
        """title script style template noscript noframes iframe object svg math canvas audio video
        nav dialog button select textarea datalist rt rp del xml""",
    ),
    **rules(_unless_page_frame, "header footer"),
    "aside": Role.BLOCK,
    "pre": Role.PREFORMATTED,
    "br": LINE,
}


def parse_html(name: str, html: str) -> Element:
    """Parse a page or a fragment as leniently as a browser does."""
    data = html.encode(errors="replace")
    check_size(name, data)
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True, collect_ids=False
    )
    root: Element | None = etree.fromstring(data, parser) if data.strip() else None
    # After a fatal error the parser returns the start of the page as if that were all.
    for error in parser.error_log.filter_from_fatals():
        if "Excessive depth" in error.message:
            raise limits.too_deep(name)
        raise InputError(f"{name}: broken HTML: {error.message.strip()}.")
    if root is None:
        return etree.Element("html")
    root.extend(list(root.itersiblings()))  # browsers show what follows </html>
    return root


def visible_text(
    name: str,
    root: Element,
    rules: Mapping[str, Rule] = RULES,
    linked: Callable[[str], str | None] = lambda address: None,
) -> tuple[str, tuple[str, ...]]:
    """The visible text of a parsed page, or of its main part, and the passages hidden in it.

    `linked` gives the text of a style sheet by its address, where that is at hand.
    """
    hidden = hidden_elements(name, root, linked)
    for element in [part for each in root.iter() if each.keys() for part in _apparatus(each)]:
        element.clear(keep_tail=True)
    mains = [main for main in root.iter("main") if len(main) or main.text]
    return separate(pieces_of(mains[0] if len(mains) == 1 else root, rules, hidden), collapse=True)


def _apparatus(element: Element) -> list[Element]:
    """Return what to leave out for an element: itself, the note that it opens, or nothing."""
    if element.tag in ("html", "body") and not element.get("epub:type"):
        return []
    if element.tag == "a" and (link := _GOOGLE_NOTE.fullmatch(element.get("id", ""))):
        note = None if link[1] else element.find("../..")
        return [note if note is not None and note.tag == "div" else element]
    roles = f"{element.get('role', '')} {element.get('epub:type', '')}".replace("doc-", "")
    is_apparatus = (
        not _APPARATUS.isdisjoint(roles.split())
        or not _APPARATUS_CLASSES.isdisjoint(element.get("class", "").split())
        or element.get("id", "").startswith(("sdfootnote", "sdendnote"))
        or (element.tag == "div" and element.get("title") in ("header", "footer"))
    )
    return [element] if is_apparatus else []


def _readers_comments(root: Element) -> Iterator[Element]:
    for element in root.iter("div", "section", "aside", "article", "ol", "ul", "li"):
        classes = element.get("class", "").split()
        marks = [*classes, *(element.get(key, "") for key in ("id", "itemprop", "itemtype"))]
        # Pandoc and Sphinx name a section after its heading, which may be "Comments".
        is_chapter = any(each == "section" or each.startswith("level") for each in classes)
        if not is_chapter and any(map(_COMMENTS.fullmatch, filter(None, marks))):
            yield element


def _facts(root: Element) -> FileInfo:
    metas = {
        meta.get("name", meta.get("property", "")).lower(): meta.get("content")
        for meta in root.iter("meta")
    }

    def first(names: str) -> str | None:
        return next(filter(None, map(metas.get, names.split())), None)

    return file_info(
        author=first("author dc.creator dcterms.creator"),
        last_editor=first("changedby"),
        created=first("created dcterms.created article:published_time"),
        modified=first("changed dcterms.modified article:modified_time"),
        program=first("generator"),
    )


@attrs.frozen
class Html(Reader):
    """A web page: its visible text, without menus, readers' comments, or the site's frame.

    White, tiny and hidden text is left out with a warning.
    """

    def read(self, source: Source) -> Iterator[Document]:
        # A report quotes the questioned text, and must not come back as anybody's writing.
        if source.data.startswith(SIGNATURE.encode()):
            raise InputError(
                f"{source.name}: is a quillprint report, not a text. "
                "Keep reports outside the folders of texts."
            )
        page = markup_text(source)
        root = parse_html(source.name, page)
        if "from_name" in page and root.xpath(_TELEGRAM_SENDER):
            raise InputError(
                f"{source.name}: is a Telegram chat as a web page, in which several people's words "
                "would be read as one text. Export the chat again as JSON."
            )
        facts, comments = _facts(root), list(_readers_comments(root))
        for comment in comments:
            comment.clear(keep_tail=True)
        text, hidden = visible_text(source.name, root)
        if comments and not text:  # A page of nothing but comments was saved for their sake.
            text, hidden = visible_text(source.name, parse_html(source.name, page))
        yield Document(source.name, text, hidden=hidden, file=facts)
