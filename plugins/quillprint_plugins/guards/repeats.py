"""A guard against texts that repeat themselves."""

from collections.abc import Sequence

import attrs
import numpy as np

from quillprint.text.duplicates import SHINGLE, shingles, sorted_shingles
from quillprint.text.tokens import Tokens
from quillprint.verification.guard import Case, Corpus, Guard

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
        return list(map(_without_repeats, cases))


def _without_repeats(case: Case) -> Case:
    texts = case.questioned, *case.known
    kept = list(map(_once, texts))
    warnings = [
        f"{text.document.id} repeats itself, so {text.word_count - rest.word_count:,} of its words "
        "were not counted again."
        for text, rest in zip(texts, kept, strict=True)
        if rest is not text
    ]
    return case.cut(kept[0], *warnings, known=kept[1:]) if warnings else case


def _once(text: Tokens) -> Tokens:
    ordered = sorted_shingles(text)
    if np.count_nonzero(ordered[1:] == ordered[:-1]) <= _MOST_REPEATED * len(ordered):
        return text
    keys = shingles(text)
    later = np.delete(np.arange(len(keys)), np.unique(keys, return_index=True)[1])
    if not len(later):
        return text
    repeated = np.zeros(text.word_count, bool)
    repeated[later[:, None] + np.arange(SHINGLE)] = True
    # A punctuation mark goes with the word before it.
    return text[~repeated[np.maximum(np.cumsum(text.is_word) - 1, 0)]]
