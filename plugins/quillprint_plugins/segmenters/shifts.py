"""Shifts: lasting changes in the commonest words, which a long text shows though its story goes on.

Neither punctuation nor names count here, so an editor's marks and a new cast cannot make one.
"""

import math
from functools import partial

import numpy as np

from quillprint.segmentation.segmenter import Units
from quillprint.text.counting import count_ngrams
from quillprint_plugins.segmenters.blocks import Blocks
from quillprint_plugins.segmenters.likeness import Likeness
from quillprint_plugins.segmenters.seams import best, stages

# Smaller blocks hold too few of these words. Blocks grow with the text, so the time stays linear.
_LEAST_WORDS, _MOST_BLOCKS, _FEWEST_BLOCKS = 500, 256, 12
# With many more, words of the subject come in.
_WORDS = 150
_PENALTY, _SHORTEST = 4.0, 4
# The contrast, times the root of the segments' effective size, that a shift must have. The
# strongest within any of Jane Austen's novels stays under 3.5.
_THRESHOLD = 4.6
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
    proposed = likeness.partition(np.ones(len(blocks) + 1, bool), _PENALTY, _SHORTEST)
    return blocks, best(stages(proposed, partial(_evidence, likeness)), max(caution, 0))


def _evidence(likeness: Likeness, start: int, cut: int, end: int) -> float:
    size = (cut - start) * (end - cut) / (end - start)
    return _SCALE * (float(likeness.contrast(start, cut, end)) * math.sqrt(size) - _THRESHOLD)
