"""Dialogue against narration: the largest difference within a novel, and no change of style."""

import numpy as np

from quillprint.arrays import Bools, Floats
from quillprint.text.lexicon import Lexicon
from quillprint_plugins.segmenters.blocks import Blocks
from quillprint_plugins.segmenters.likeness import Likeness

# Three sorts of mark that are thick in dialogue and thin in narration.
_SORTS = ("\"'", "?!？！", ".…。")


def speech_marks(blocks: Blocks) -> Floats:
    """(blocks, sorts): the root of each sort's density."""
    tokens = blocks.units.tokens
    marks = tokens.lexicon.memo("speech marks", _sorts)[tokens.ids]
    sums = np.add.reduceat(marks, blocks.bounds[:-1], dtype=np.int32)
    return np.asarray(np.sqrt(sums / np.diff(blocks.bounds)[:, None]))


def without_speech(likeness: Likeness, marks: Floats) -> Likeness:
    """Take out what comes of two blocks both being dialogue, or both narration."""
    centred = marks - marks.mean(axis=0)
    return likeness.without((centred / centred.std(axis=0).clip(min=1e-9)).sum(axis=1))


def _sorts(lexicon: Lexicon) -> Bools:
    marks = np.zeros((len(lexicon.forms), len(_SORTS)), bool)
    for mark in np.flatnonzero(lexicon.is_punctuation).tolist():
        marks[mark] = [lexicon.forms[mark] in sort for sort in _SORTS]
    return marks
