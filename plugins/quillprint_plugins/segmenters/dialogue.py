"""Discounting the difference between dialogue and narration, the largest within a novel."""

import numpy as np

from quillprint.arrays import Bools, Floats
from quillprint.text.tokens import Lexicon
from quillprint_plugins.segmenters.blocks import Blocks
from quillprint_plugins.segmenters.self_similarity import SelfSimilarity

# Three sorts of mark that are frequent in dialogue and rare in narration.
_SORTS = ("\"'", "?!？！", ".…。")


def dialogue_marks(blocks: Blocks) -> Floats:
    """Return the root of the rate of each sort of mark, in the shape (blocks, sorts)."""
    tokens = blocks.units.tokens
    marks = tokens.lexicon.memo("speech marks", _sorts)[tokens.ids]
    sums = np.add.reduceat(marks, blocks.bounds[:-1], dtype=np.int32)
    return np.asarray(np.sqrt(sums / np.diff(blocks.bounds)[:, None]))


def without_dialogue(similarity: SelfSimilarity, marks: Floats) -> SelfSimilarity:
    """Regress out the similarity of two blocks that are both dialogue, or both narration."""
    centred = marks - marks.mean(axis=0)
    return similarity.without((centred / centred.std(axis=0).clip(min=1e-9)).sum(axis=1))


def _sorts(lexicon: Lexicon) -> Bools:
    marks = np.zeros((len(lexicon.forms), len(_SORTS)), bool)
    for mark in np.flatnonzero(lexicon.is_punctuation).tolist():
        marks[mark] = [lexicon.forms[mark] in sort for sort in _SORTS]
    return marks
