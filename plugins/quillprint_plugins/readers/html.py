"""Web pages: the text that a browser shows, without the site's menus around it."""

import re
from collections.abc import Iterator, Mapping

import attrs
from lxml import etree

from quillprint import Document, InputError
from quillprint.reading.source import Reader, Source
from quillprint.reports.destination import SIGNATURE
from quillprint_plugins.readers import limits
from quillprint_plugins.readers.markup import (
    Element,
    Role,
    Rule,
    check_size,
    marked_text,
    rules,
)
from quillprint_plugins.readers.paragraphs import LINE, PARAGRAPH, lay_out

# Values of `role` (ARIA, DPUB-ARIA without "doc-") and `epub:type` that mark what is not the text.
_APPARATUS = frozenset({
    "navigation", "banner", "contentinfo", "complementary", "search", "dialog", "toc",
    "landmarks", "page-list", "pagebreak", "noteref", "footnote", "footnotes", "endnote",
    "endnotes", "rearnote", "rearnotes", "cover", "titlepage", "halftitlepage", "copyright-page",
    "imprint", "colophon", "index",
})  # fmt: skip
# The same, as the classes of Project Gutenberg, MediaWiki, pandoc and LibreOffice.
_APPARATUS_CLASSES = frozenset({
    "pg-boilerplate", "pagenum", "pageno", "mw-editsection", "footnote-ref", "footnotes",
    "sdfootnoteanc",
})  # fmt: skip
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)


def _unless_page_frame(element: Element) -> Role:
    """A header or footer belongs to the text only inside an article or a quotation."""
    inside = element.iterancestors("article", "main", "section", "blockquote")
    return Role.SKIP if next(inside, None) is None else Role.BLOCK


def _preformatted(element: Element) -> str:
    lines = marked_text(element, {"br": LINE}).replace("\r\n", "\n").replace("\n", LINE)
    return PARAGRAPH + lines + PARAGRAPH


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
    "pre": _preformatted,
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


def html_text(root: Element, rules: Mapping[str, Rule] = RULES) -> str:
    """The visible text of a parsed page; of its main part, if it marks one."""
    for element in [each for each in root.iter() if each.keys() and _is_apparatus(each)]:
        element.clear(keep_tail=True)
    mains = [main for main in root.iter("main") if len(main) or main.text]
    return lay_out(marked_text(mains[0] if len(mains) == 1 else root, rules), collapse=True)


def _is_apparatus(element: Element) -> bool:
    if element.tag in ("html", "body") and not element.get("epub:type"):
        return False  # pages hide themselves until a script has run
    roles = f"{element.get('role', '')} {element.get('epub:type', '')}".replace("doc-", "")
    return (
        element.get("hidden") is not None
        or not _APPARATUS.isdisjoint(roles.split())
        or not _APPARATUS_CLASSES.isdisjoint(element.get("class", "").split())
        or element.get("id", "").startswith("sdfootnote")
        or (element.tag == "div" and element.get("title") in ("header", "footer"))
        or _HIDING_STYLE.search(element.get("style", "")) is not None
    )


@attrs.frozen
class Html(Reader):
    """A web page: its visible text, without scripts, menus, or the site's header and footer."""

    def read(self, source: Source) -> Iterator[Document]:
        # A report quotes the questioned text, and must not come back as anybody's writing.
        if source.data.startswith(SIGNATURE.encode()):
            raise InputError(
                f"{source.name}: is a quillprint report, not a text. "
                "Keep reports outside the folders of texts."
            )
        yield Document(source.name, html_text(parse_html(source.name, source.text())))
