"""Cutting a text into the units that are embedded: sentences, and pieces of overlong ones."""

from itertools import pairwise
from typing import Any

import numpy as np

from quillprint.arrays import Floats, Ints
from quillprint.text.tokens import Lexicon, Tokens

# A Chinese, Japanese or Korean character says as much as about three letters.
_FIRST_SYLLABLE, _LAST_SYLLABLE, _LETTERS_IN_SYLLABLE = "\u3040", "\ufaff", 3
# A model reads about 128 tokens, and a text without full stops, as in Thai, is one sentence. So a
# sentence of more letters than `_LONGEST` is cut into pieces of about `_PIECE`.
_LONGEST, _PIECE = 360, 150


def units_of(tokens: Tokens) -> tuple[Ints, Ints]:
    """Return the bounds of the units among the tokens, and each unit's size in letters."""
    sizes = tokens.lexicon.memo("sizes in letters", _sizes)[tokens.ids] + tokens.spaced
    reached = np.append(0, np.cumsum(sizes))
    bounds = tokens.sentences
    cuts = [
        _cuts(tokens, reached, bounds[sentence], bounds[sentence + 1])
        for sentence in np.flatnonzero(np.diff(reached[bounds]) > _LONGEST)
    ]
    bounds = np.unique(np.concatenate([bounds, *cuts]))
    return bounds, np.diff(reached[bounds])


def spelt_out(tokens: Tokens, bounds: Ints) -> list[str]:
    """Return the wording of each unit, with typesetting and line breaks undone."""
    forms = tokens.lexicon.memo("forms with and without a space", _forms)
    pieces = forms[tokens.spaced.astype(int), tokens.ids].tolist()
    return ["".join(pieces[start:end]).lstrip() for start, end in pairwise(bounds.tolist())]


def unit_rows(vectors: Floats) -> Floats:
    """Scale each row to length 1. A row of zeros stays as it is."""
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    return scaled


def _sizes(lexicon: Lexicon) -> Ints:
    is_syllabic = [_FIRST_SYLLABLE <= form[:1] <= _LAST_SYLLABLE for form in lexicon.forms]
    sizes: Ints = lexicon.lengths * np.where(is_syllabic, _LETTERS_IN_SYLLABLE, 1)
    return sizes


def _forms(lexicon: Lexicon) -> Any:
    # A model's tokenizer refuses lone surrogates.
    forms = [form.encode("utf-8", "replace").decode() for form in lexicon.forms]
    return np.array([forms, [f" {form}" for form in forms]], object)


def _cuts(tokens: Tokens, reached: Ints, start: int, end: int) -> Ints:
    """Cut near even steps: after punctuation if there is any, else at white space."""
    places = np.arange(start + 1, end)
    after_mark = tokens.lexicon.is_punctuation[tokens.ids[places - 1]]
    after_space = tokens.starts[places] > tokens.ends[places - 1]
    cost = (2 - after_mark.astype(int) - after_space) * _PIECE / 2
    offsets = reached[places]
    pieces = round((reached[end] - reached[start]) / _PIECE)
    cuts = []
    for goal in np.linspace(reached[start], reached[end], pieces + 1)[1:-1]:
        first, last = offsets.searchsorted([goal - _PIECE / 2, goal + _PIECE / 2])
        if first < last:
            near = slice(first, last)
            cuts.append(places[near][np.argmin(cost[near] + np.abs(offsets[near] - goal))])
    return np.array(cuts, np.int64)
