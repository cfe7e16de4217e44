"""Joining a drop cap, the large initial of a chapter, to the line that it opens."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache

from quillprint_plugins.readers.pdf.layout import TextLine

_INITIAL = re.compile(r"[\"'“‘„‚«»(¿¡]?([^\W\d_])['’]?")
_WORD = re.compile(r"\w+")
_LARGER = 1.6  # a drop cap is at least two lines tall
_SPACE, _INDENT = 0.15, 0.7  # ems
_MOST_ON_A_PAGE = 20


def with_drop_caps_joined(pages: list[list[TextLine]]) -> list[list[TextLine]]:
    """The pages with each drop cap at the start of the first line beside it."""

    @cache
    def words() -> Counter[str]:
        texts = (line.text.lower() for page in pages for line in page)
        return Counter(_WORD.findall(" ".join(texts)))

    joined = []
    for page in pages:
        initials = [line for line in page if len(line.text) <= 3 and _INITIAL.fullmatch(line.text)]
        for initial in sorted(initials, key=lambda line: -line.size)[:_MOST_ON_A_PAGE]:
            page = _joined(page, initial, words)
        joined.append(page)
    return joined


def _joined(
    page: list[TextLine], initial: TextLine, words: Callable[[], Counter[str]]
) -> list[TextLine]:
    beside = [
        line
        for line in page
        if initial.size > _LARGER * line.size
        and -line.size < line.baseline - initial.baseline < initial.size * 3 / 4
        and initial.left < line.left < initial.right + 2 * line.size
    ]
    if not beside:
        return page
    first, *rest = sorted(beside, key=lambda line: -line.baseline)
    is_set_off = bool(rest) and _SPACE < (first.left - rest[0].left) / first.size < _INDENT
    space = " " * _is_a_word(initial.text, first.text, is_set_off, words())
    changed = {id(line): line._replace(left=initial.left) for line in rest}
    changed[id(first)] = first._replace(text=initial.text + space + first.text, left=initial.left)
    return [changed.get(id(line), line) for line in page if line is not initial]


def _is_a_word(initial: str, line: str, is_set_off: bool, words: Counter[str]) -> bool:
    """Tell "A" and "woman" from "A" and "fter" by the words of the rest of the text."""
    following = _WORD.match(line.lower())
    letter = initial[-1].lower()
    if not following or not letter.isalpha() or words[letter + following[0]]:
        return False
    # The initial and the word after it have each been counted once already.
    is_known = words[following[0]] > 1 or following[0].isdecimal()
    return words[letter] > 1 and (is_set_off or is_known)
