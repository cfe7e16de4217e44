"""A guard against taking the heading of an essay for its author's style."""

from collections.abc import Sequence

import attrs
import numpy as np

from quillprint.text.tokens import Tokens
from quillprint.verification.guard import Case, Corpus, Guard
from quillprint_plugins.guards.cutting import cut_each_text
from quillprint_plugins.guards.lines import line_starts

# A longer line is prose. The total keeps a poem, or narrowly wrapped text, from losing much.
_WORDS_IN_A_LINE, _MOST_WORDS = 10, 30


@attrs.frozen
class Heading(Guard):
    """Cuts the short lines that open a text: a name, a course, a date and a title.

    A student puts their own heading on an essay whoever wrote it.
    """

    heeds_left_out = True

    def check(self, cases: Sequence[Case], corpus: Corpus) -> list[Case]:
        warning = "Short opening lines were not counted as style."
        return [cut_each_text(case, _body, warning) for case in cases]


def _body(text: Tokens) -> Tokens:
    """Return the text without its heading. The last line is always kept."""
    if not len(text):
        return text
    firsts = np.flatnonzero(line_starts(text))
    words = np.add.reduceat(text.is_word, firsts, dtype=np.intp)[:-1]
    is_prose = (words > _WORDS_IN_A_LINE) | (words.cumsum() > _MOST_WORDS)
    start = int(firsts[np.append(is_prose, True).argmax()])
    return text[start:] if start else text
