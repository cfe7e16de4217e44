"""A guard against texts that repeat themselves."""

from collections.abc import Sequence

import attrs
import numpy as np

from quillprint.text.duplicates import SHINGLE, shingles, sorted_shingles
from quillprint.text.tokens import Tokens
from quillprint.verification.guard import Case, Corpus, Guard
from quillprint_plugins.guards.cutting import cut_each_text

# Prose repeats a twentieth of its shingles at most; forms and quoted replies repeat far more.
_MOST_REPEATED = 0.25


@attrs.frozen
class Repeats(Guard):
    """Counts each passage once in a text that repeats a quarter of itself.

    A paragraph pasted ten times is one paragraph's evidence.
    """

    needs_calibrator = True
    switch = "cut_overlap"
    heeds_left_out = True

    def check(self, cases: Sequence[Case], corpus: Corpus) -> list[Case]:
        warning = "{id} repeats itself, so {words:,} of its words were not counted again."
        return [cut_each_text(case, _once, warning) for case in cases]


def _once(text: Tokens) -> Tokens:
    ordered = sorted_shingles(text)
    if np.count_nonzero(ordered[1:] == ordered[:-1]) <= _MOST_REPEATED * len(ordered):
        return text
    keys = shingles(text)
    later = np.delete(np.arange(len(keys)), np.unique(keys, return_index=True)[1])
    repeated = np.zeros(text.word_count, bool)
    repeated[later[:, None] + np.arange(SHINGLE)] = True
    # A punctuation mark goes with the word before it.
    return text[~repeated[np.maximum(np.cumsum(text.is_word) - 1, 0)]]
