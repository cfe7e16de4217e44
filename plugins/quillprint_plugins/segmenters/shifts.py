"""Shifts: lasting changes in the commonest words, while the story may well go on.

Punctuation serves only to discount dialogue, so an editor's marks cannot make a shift.
"""

import math
from functools import partial

import numpy as np

from quillprint.features.counting import count_ngrams
from quillprint.segmentation.segmenter import Units
from quillprint_plugins.segmenters.blocks import Blocks
from quillprint_plugins.segmenters.likeness import Likeness
from quillprint_plugins.segmenters.seams import stages
from quillprint_plugins.segmenters.speech import speech_marks, without_speech

# Smaller blocks hold too few of these words. Blocks grow with the text, so the time stays linear.
_LEAST_WORDS, _MOST_BLOCKS, _FEWEST_BLOCKS = 500, 256, 12
# With many more, words of the subject come in.
_WORDS = 150
_PENALTY, _SHORTEST = 4.0, 4
# The contrast, times the root of the segments' effective size, that a shift must have. It is
# set above the drift within novels by one author.
_THRESHOLD = 5.0
# Brings the excess over the threshold to the scale of a seam's evidence.
_SCALE = 3.0


def find_shifts(units: Units, caution: float) -> tuple[Blocks, dict[int, float]]:
    """Large blocks, and the shifts among their bounds with their evidence."""
    blocks = Blocks.of(units, max(_LEAST_WORDS, units.tokens.word_count // _MOST_BLOCKS))
    if len(blocks) < _FEWEST_BLOCKS:
        return blocks, {}
    counts = count_ngrams([text.words() for text in blocks.texts()])
    columns = np.lexsort((-counts.column_sums(), -counts.document_frequencies()))[:_WORDS]
    rows = np.sqrt(counts.columns(columns).relative().dense())
    rows -= rows.mean(axis=0)
    likeness = Likeness.of_rows(rows / rows.std(axis=0).clip(min=1e-9))
    likeness = without_speech(likeness, speech_marks(blocks))
    proposed = likeness.partition(np.ones(len(blocks) + 1, bool), _PENALTY, _SHORTEST)
    kept: dict[int, float] = {}
    # From one cut upwards, while all hold. Two are always tried, as an insertion needs both.
    for cuts in reversed(list(stages(proposed, partial(_evidence, likeness)))):
        if min(cuts.values()) > caution:
            kept = cuts
        elif len(cuts) > 1:
            break
    return blocks, kept


def _evidence(likeness: Likeness, start: int, cut: int, end: int) -> float:
    size = (cut - start) * (end - cut) / (end - start)
    return _SCALE * (float(likeness.contrast(start, cut, end)) * math.sqrt(size) - _THRESHOLD)
