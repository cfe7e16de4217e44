"""Turning aligned words into a passage to show, with its ranges of characters and its labels."""

import re
import unicodedata

from quillprint.text_reuse.detector import Passage, Span
from quillprint_plugins.reuse.alignment import AlignedPassage
from quillprint_plugins.reuse.compared_text import ComparedText, is_quoted
from quillprint_plugins.reuse.disguises import disguises, is_reversed, stored_span

_CLOSING = re.compile(r"""[.,;:!?…。，、；：！？"'”’»“)\]」』）】》]{0,4}""")
# Letters of an unspaced script that an exact run can lose at each end, as words are grouped.
_MOST_LOST = 8
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]")


def to_passage(aligned: AlignedPassage, a: ComparedText, b: ComparedText) -> Passage:
    """Return an aligned passage with its characters' ranges, quotation marks and disguises."""
    _, a_start, a_end, b_start, b_end = aligned.block
    one, other = a.seen, b.seen
    in_a, in_b = a.span(a_start, a_end), b.span(b_start, b_end)
    if aligned.verbatim:
        in_a, in_b = _widen_together(one, in_a, other, in_b)
    else:
        in_a, in_b = (in_a[0], _closed(one, in_a[1])), (in_b[0], _closed(other, in_b[1]))
    seen = one[slice(*in_a)], other[slice(*in_b)]
    one, other = a.document.text, b.document.text
    in_a, in_b = stored_span(one, in_a), stored_span(other, in_b)
    tricks = disguises(one[slice(*in_a)], other[slice(*in_b)], seen)
    if is_reversed(one, in_a) != is_reversed(other, in_b):
        tricks += ("reversed text",)
    return Passage(
        in_a,
        in_b,
        "verbatim" if aligned.verbatim else "reworded",
        round(aligned.similarity, 3),
        is_quoted(a, a_start, a_end),
        is_quoted(b, b_start, b_end),
        tricks,
    )


def _closed(text: str, end: int) -> int:
    """Return the end of the punctuation that follows a word."""
    marks = _CLOSING.match(text, end)
    return marks.end() if marks else end


def _widen_together(one: str, in_a: Span, other: str, in_b: Span) -> tuple[Span, Span]:
    """Take in the letters and the marks that both texts have at the edges of an exact run."""
    (a_start, a_end), (b_start, b_end) = in_a, in_b
    before = 0
    while before < min(a_start, b_start, _MOST_LOST):
        character = one[a_start - before - 1]
        opens = character == '"' or unicodedata.category(character) in ("Ps", "Pi")
        if character != other[b_start - before - 1] or not (opens or _UNSPACED.match(character)):
            break
        before += 1
    after = 0
    ahead = zip(one[a_end : a_end + _MOST_LOST], other[b_end : b_end + _MOST_LOST], strict=False)
    for mine, theirs in ahead:
        if mine != theirs or not _UNSPACED.match(mine):
            break
        after += 1
    marks = one[a_end + after : _closed(one, a_end + after)]
    while not other.startswith(marks, b_end + after):
        marks = marks[:-1]
    after += len(marks)
    return (a_start - before, a_end + after), (b_start - before, b_end + after)
