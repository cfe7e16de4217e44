"""From printed lines back to paragraphs."""

import re
from itertools import pairwise

from quillprint.reading.source import LINE_END_HYPHEN
from quillprint_plugins.readers.extraction.paragraphs import PARAGRAPH
from quillprint_plugins.readers.pdf.layout import OTHER_SIZE, TextLine, columns_of, line_spacing

_PARAGRAPH_GAP = 1.2  # in line spacings; Word's smallest usual space after a paragraph gives 1.3
_INDENT = 0.6  # in ems; the smallest in use is 1
_SHORT = 4  # ems; a line that ends no sentence must fall this short to be a heading or a verse
_WIDE_WORD = 1.3  # a word may be this much wider than as many average characters
_FIRST_WORD = re.compile(r"[^\s\u2e80-\u9fff]+(?:\s\S+)?|.{1,3}")
_SENTENCE_END = re.compile(r"[.!?…:。！？：][\"'”“’»«)）」』]*$")


def flow(pages: list[list[TextLine]]) -> str:
    """All lines in order, with a PARAGRAPH mark or a line end after each."""
    spacing = line_spacing(pages)
    columns = [(column, _margins(column)) for page in pages for column in columns_of(page)]
    placed = [(line, margins) for column, margins in columns for line in column]
    pieces = [line.text for line, _ in placed[:1]]
    for (above, margins), (below, next_margins) in pairwise(placed):
        step = above.baseline - below.baseline
        same_column = margins is next_margins
        if above.text.endswith(LINE_END_HYPHEN):
            joint = ""
        else:
            indent, room = below.left - next_margins[0], margins[1] - above.right
            if pieces[-2:-1] not in ([], [PARAGRAPH]):  # both may be lines of an indented block
                indent -= above.left - margins[0]
            set_apart = same_column and step > _PARAGRAPH_GAP * spacing
            joint = PARAGRAPH if set_apart or _looks_ended(above, below, indent, room) else "\n"
        pieces += joint, below.text
    return "".join(pieces)


def _looks_ended(above: TextLine, below: TextLine, indent: float, room: float) -> bool:
    if abs(above.size - below.size) > OTHER_SIZE * above.size and not below.text[:1].islower():
        return True
    ends_sentence = _SENTENCE_END.search(above.text[-8:]) is not None
    if not ends_sentence and (below.text[:1].islower() or room < _SHORT * above.size):
        return False
    if ends_sentence and indent > _INDENT * below.size:
        return True
    # The line was ended on purpose if the next one's first words would have fitted on it.
    words = _FIRST_WORD.match(below.text)
    characters = len(words[0]) + 1 if words else 1
    return room > _WIDE_WORD * characters * (below.right - below.left) / max(len(below.text), 1)


def _margins(column: list[TextLine]) -> tuple[float, float]:
    rights = sorted(line.right for line in column)
    # Not the very widest line: a title may span both columns.
    return min(line.left for line in column), rights[len(rights) * 9 // 10]
