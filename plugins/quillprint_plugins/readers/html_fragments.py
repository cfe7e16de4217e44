"""HTML inside a cell or a field, as forums, surveys and course sites export their texts."""

import html
import re

import attrs

from quillprint import Document

_BLOCKS = "p|div|li|ul|ol|h[1-6]|blockquote|pre|table|td|body"
# Prose may well hold "a<b" or "the <p> tag", but hardly a tag that closes or breaks a line.
_BLOCK = re.compile(rf"</(?:{_BLOCKS})>|^\s{{0,9}}<p>|[.!?]<p>", re.IGNORECASE)
_INLINE = re.compile(r"<br ?/?>|</(?:a|b|i|u|s|em|strong|span|font|sub|sup|code)>", re.IGNORECASE)
_BREAK = re.compile(r"(?:<br ?/?>)?\r?\n", re.IGNORECASE)
# Without its semicolon an entity is more likely a part of an address, as in "?a=1&copy=2".
_ENTITY = re.compile(r"&(?:[A-Za-z][A-Za-z0-9]{1,31}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});")


def without_html(document: Document) -> Document:
    """Return the document as a browser would show it if its text is HTML, and else unchanged."""
    text = document.text
    if "<" in text and ((has_blocks := bool(_BLOCK.search(text))) or _INLINE.search(text)):
        from quillprint_plugins.readers.html import html_text, parse_html

        # Without tags for paragraphs, the text's own line ends are meant.
        root = parse_html(document.id, text if has_blocks else _BREAK.sub("<br>", text))
        return attrs.evolve(document, text=html_text(root))
    if "&" in text and _ENTITY.search(text):
        return attrs.evolve(document, text=_ENTITY.sub(lambda m: html.unescape(m[0]), text))
    return document
