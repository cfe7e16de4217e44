"""Finding the gaps between words that are too narrow for PDFium to take them for spaces."""

import re
from itertools import pairwise
from statistics import median

from quillprint_plugins.readers.pdf.runs import TextRun
from quillprint_plugins.readers.pdf.text_layer import TextLayer

# Scripts that are written without spaces, or in which letters are not set one after another.
_OTHER_SCRIPTS = re.compile("[\u0590-\u1cff\u2e80-\uabff\uf900-\ufaff\ufb1d-\ufffd]")
_LEAST_GAP = 0.055  # ems; kerning and rounding seldom move letters farther apart
_SHARE_OF_USUAL = 0.6  # the spaces of one line are nearly equal
_HOOK = 0.05  # ems
_LONG_RUN = 20  # characters
_LEAST_MISSED = 2


def add_missed_spaces(layer: TextLayer, runs: list[TextRun], characters: list[str]) -> None:
    """Add a space to each character that a word gap follows.

    Measuring every letter is slow, so it is done only if the run with the fewest spaces lacks some.
    """
    text = layer.text
    long_runs = [run for run in runs if run.end - run.start >= _LONG_RUN] or runs
    sample = min(
        long_runs,
        key=lambda run: text.count(" ", run.start, run.end) / (run.end - run.start),
        default=None,
    )
    if sample and len(_missed_gaps(layer, sample)) >= _LEAST_MISSED:
        for run in runs:
            for index in _missed_gaps(layer, run):
                characters[index] += " "


def _missed_gaps(layer: TextLayer, run: TextRun) -> list[int]:
    text, em = layer.text, run.style.width
    space = text.find(" ", run.start, run.end)
    # A program that writes one space as a character writes them all.
    if (space >= 0 and layer.is_typed(space)) or _OTHER_SCRIPTS.search(text, run.start, run.end):
        return []
    letters = [index for index in range(run.start, run.end) if text[index] != " "]
    places = [(layer.origin(index)[0], layer.sides(index)[1]) for index in letters]
    gaps = []
    for number, ((left, right), (following, _)) in enumerate(pairwise(places)):
        # The room of an f includes the hook that hangs over the gap.
        if (
            text[letters[number]] == "f"
            and left != following
            and text[letters[number + 1]].isalpha()
        ):
            if left == places[number - 1][0]:  # the end of a ligature, which no font names
                right -= _HOOK * em
            else:
                right = min(right, left + (layer.advance(letters[number], em) or right - left))
        gaps.append(following - right)
    if not gaps:
        return []
    tracking = max(0.0, median(gaps))
    wide = [gap - tracking for gap in gaps if gap - tracking > _LEAST_GAP * em]
    if not wide:
        return []
    least = tracking + max(_LEAST_GAP * em, _SHARE_OF_USUAL * median(wide))
    return [
        index
        for index, gap in zip(letters, gaps, strict=False)
        if gap > least and text[index + 1] != " "
    ]
