"""HTML inside a cell or a field, as forums, surveys and course sites export their texts."""

import html
import re

import attrs

from quillprint import Document

_TAGS = "p|div|li|ul|ol|h[1-6]|blockquote|pre|table|td|body|a|b|i|u|s|em|strong|span|font|sub|sup"
# Prose may well hold "a<b" or "the <p> tag", but hardly a tag that closes or breaks a line.
_TAG = re.compile(rf"</(?:{_TAGS})>|<br ?/?>|(?:^|[.!?])<p>", re.IGNORECASE)
_OPENING_BLOCK = re.compile(r"\s*<(?:p|div|h[1-6]|html|body|!doctype)\b", re.IGNORECASE)
_BREAK = re.compile(r"(?:<br ?/?>)?\r?\n", re.IGNORECASE)
# Without its semicolon an entity is more likely a part of an address, as in "?a=1&copy=2".
_ENTITY = re.compile(r"&(?:[A-Za-z][A-Za-z0-9]{1,31}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});")


def without_html(document: Document) -> Document:
    """Return the document as a browser would show it if its text is HTML, and else unchanged."""
    text = document.text
    if "<" in text and _TAG.search(text):
        from quillprint_plugins.readers.web.html import parse_html, visible_text

        # In a text that only has some tags in it, the line ends are the author's.
        marked = text if _OPENING_BLOCK.match(text) else _BREAK.sub("<br>", text)
        root = parse_html(document.id, marked)
        text, hidden = visible_text(document.id, root)
        return attrs.evolve(document, text=text, hidden=hidden)
    if "&" in text and _ENTITY.search(text):
        return attrs.evolve(document, text=_ENTITY.sub(lambda m: html.unescape(m[0]), text))
    return document
