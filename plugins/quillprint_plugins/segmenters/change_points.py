"""Change points: lasting changes in the most frequent words, even where the topic stays.

Punctuation serves only to discount dialogue, so an editor's marks cannot make a change point.
"""

import math
from functools import partial

import numpy as np

from quillprint.features.extractor import count_ngrams
from quillprint.features.similarity import Similarity
from quillprint.segmentation.segmenter import Units
from quillprint_plugins.segmenters.blocks import Blocks
from quillprint_plugins.segmenters.boundaries import eliminate
from quillprint_plugins.segmenters.dialogue import dialogue_marks, without_dialogue
from quillprint_plugins.segmenters.self_similarity import SelfSimilarity

# Smaller blocks hold too few of these words. Blocks grow with the text, so the time stays linear.
_LEAST_WORDS, _MOST_BLOCKS, _FEWEST_BLOCKS = 500, 256, 12
# The number of most frequent words. With many more, topic words would be among them.
_WORDS = 150
_PENALTY, _SHORTEST = 4.0, 4
# The contrast, times the root of the segments' effective size, that a change point needs. It
# is set above the drift within novels by one author.
_THRESHOLD = 5.0
# This factor puts the excess over the threshold on the scale of a boundary's evidence.
_SCALE = 3.0


def find_change_points(
    units: Units, caution: float, measure: Similarity | None
) -> tuple[Blocks, dict[int, float]]:
    """Gather the units into large blocks, and return those and each change point's evidence."""
    blocks = Blocks.of(units, max(_LEAST_WORDS, units.tokens.word_count // _MOST_BLOCKS))
    if len(blocks) < _FEWEST_BLOCKS:
        return blocks, {}
    counts = count_ngrams([text.words() for text in blocks.texts()])
    rows = np.sqrt(counts.columns(counts.most_widespread(_WORDS)).relative().dense())
    rows -= rows.mean(axis=0)
    similarity = SelfSimilarity.of_rows(rows / rows.std(axis=0).clip(min=1e-9), measure)
    similarity = without_dialogue(similarity, dialogue_marks(blocks))
    proposed = similarity.partition(np.ones(len(blocks) + 1, bool), _PENALTY, _SHORTEST)
    kept: dict[int, float] = {}
    # Add cuts while all of them pass. Two are always tried, since an insertion needs both.
    for cuts in reversed(list(eliminate(proposed, partial(_evidence, similarity)))):
        if min(cuts.values()) > caution:
            kept = cuts
        elif len(cuts) > 1:
            break
    return blocks, kept


def _evidence(similarity: SelfSimilarity, start: int, cut: int, end: int) -> float:
    size = (cut - start) * (end - cut) / (end - start)
    return _SCALE * (float(similarity.contrast(start, cut, end)) * math.sqrt(size) - _THRESHOLD)
