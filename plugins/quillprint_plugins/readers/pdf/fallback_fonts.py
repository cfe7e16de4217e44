"""Putting back the letters that a line's font lacks.

LibreOffice draws a line with gaps for them, and then fills all the gaps from another font.
"""

import re
from itertools import pairwise

from quillprint_plugins.readers.pdf.runs import TextRun
from quillprint_plugins.readers.pdf.text_layer import TextLayer

_SPACE = 0.15  # ems
# Scripts that run leftwards, or whose letters are not set one after another.
_OTHER_SCRIPTS = re.compile("[\u0590-\u109f\u1780-\u17ff\ufb1d-\ufefc]")


def order_letters(layer: TextLayer, row: list[TextRun], characters: list[str]) -> None:
    """Order a line's characters from left to right, if later ones fill gaps among earlier ones."""
    text, start, end, em = layer.text, row[0].start, row[-1].end, row[0].style.size
    starts = (index for run in row for index in run.starts if run.start <= index < run.end)
    if text[start:end].isascii() or not any(
        _goes_back(layer, *two, em) for two in pairwise(starts)
    ):
        return
    if _OTHER_SCRIPTS.search(text, start, end):
        return
    printed = [index for index in range(start, end) if characters[index].strip()]
    placed = sorted((layer.sides(index), index) for index in printed)
    pieces = [characters[index] for _, index in placed]
    for n, ((one, _), (other, _)) in enumerate(pairwise(placed)):
        if other != one and sum(other) / 2 < one[1]:
            return  # The texts lie over each other.
        pieces[n] += " " * (other[0] - one[1] > _SPACE * em)
    characters[start:end] = ["".join(pieces)] + [""] * (end - start - 1)


def _goes_back(layer: TextLayer, first: int, second: int, em: float) -> bool:
    """Whether a text object has a gap, and the next one starts before its last character."""
    drawn = layer.text[first:second].rstrip()
    return (
        " " in drawn and layer.origin(second)[0] < layer.origin(first + len(drawn) - 1)[0] - em / 4
    )
