"""The plain text that every formatted file becomes: paragraphs with blank lines between them."""

import re

from quillprint.reading.source import with_line_feeds

PARAGRAPH = "\u2029"
LINE = "\u2028"

# Chinese and Japanese characters and their punctuation: lines of these wrap without a space.
UNSPACED = "\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
_EITHER = f"{UNSPACED}“”‘’…—"  # with the marks that they share with other scripts
# Slow to compile, so left to `re` until it is needed.
_UNSPACED_WRAP = (
    f"\n(?:(?<=[{UNSPACED}]\n)[ \t]*(?=[{_EITHER}])"
    f"|(?<=[{_EITHER}]\n)[ \t]*(?=[{_EITHER}]?[{UNSPACED}]))"
)
_SPACES = re.compile("  +")
_BLANK_LINES = re.compile("\n\n\n+")


def lay_out(marked: str, *, collapse: bool = False) -> str:
    """Turn text with PARAGRAPH and LINE marks into its final form.

    With `collapse`, spaces and line ends in `marked` are only the layout of its source, as in
    HTML, and each run of them counts as one space.
    """
    if collapse:
        marked = re.sub(_UNSPACED_WRAP, "", with_line_feeds(marked).replace("\r\n", "\n"))
        for space in "\n\r\t\f":
            marked = marked.replace(space, " ")
        marked = _SPACES.sub(" ", marked)
    lines = marked.replace(PARAGRAPH, LINE * 2).split(LINE)
    return _BLANK_LINES.sub("\n\n", "\n".join(line.strip() for line in lines)).strip()


def whole_characters(text: str) -> str:
    """Join UTF-16's surrogate pairs, and replace each lone half, as where an emoji was cut."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
