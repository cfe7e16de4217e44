"""A guard against taking the heading of an essay for its author's style."""

from collections.abc import Sequence

import attrs
import numpy as np

from quillprint.text.tokens import Tokens
from quillprint.verification.guard import Case, Corpus, Guard
from quillprint_plugins.guards.boilerplate import line_starts

# A longer line is prose. The total keeps a poem, or narrowly wrapped text, from losing much.
_WORDS_IN_A_LINE, _MOST_WORDS = 10, 30


@attrs.frozen
class Heading(Guard):
    """Cuts the short lines that open a text: a name, a course, a date and a title.

    A student puts their own heading on an essay whoever wrote it.
    """

    heeds_left_out = True

    def check(self, cases: Sequence[Case], corpus: Corpus) -> list[Case]:
        return list(map(_without_headings, cases))


def _without_headings(case: Case) -> Case:
    texts = case.questioned, *case.known
    ends = list(map(_end_of_heading, texts))
    if not any(ends):
        return case
    questioned, *known = (
        text[end:] if end else text for text, end in zip(texts, ends, strict=True)
    )
    return case.cut(questioned, "Short opening lines were not counted as style.", known=known)


def _end_of_heading(text: Tokens) -> int:
    """Return the position of the first token that is kept. The last line is always kept."""
    if not len(text):
        return 0
    firsts = np.flatnonzero(line_starts(text))
    words = np.add.reduceat(text.is_word, firsts, dtype=np.intp)[:-1]
    is_prose = (words > _WORDS_IN_A_LINE) | (words.cumsum() > _MOST_WORDS)
    return int(firsts[np.append(is_prose, True).argmax()])
