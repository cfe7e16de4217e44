"""Hashes of words and of shingles (word 5-grams), which do not depend on a text's batch."""

import hashlib
from zlib import crc32

import numpy as np

from quillprint.arrays import MULTIPLIER, Ints
from quillprint.text.lexicon import Lexicon
from quillprint.text.tokens import Tokens

# The words in a shingle: few enough for shingles to survive light editing of a copy.
SHINGLE = 5


def type_hashes(lexicon: Lexicon) -> Ints:
    """Return a hash of each type in lower case."""

    def of_types(_: Lexicon) -> Ints:
        lower = lexicon.layer("lower")
        return np.fromiter(map(crc32, map(str.encode, lower.labels)), "<u4")[lower.ids]

    return lexicon.memo("word hashes", of_types)


def word_hashes(text: Tokens) -> Ints:
    """Return a hash of each word of the text in lower case."""
    return type_hashes(text.lexicon).take(text.ids.compress(text.is_word))


def shingles(text: Tokens, length: int = SHINGLE) -> Ints:
    """Hash the n-gram of `length` words at each position. The high bits are the most uniform."""
    words = word_hashes(text).astype(np.uint64)
    size = max(len(words) - length + 1, 0)
    keys = words[:size] * MULTIPLIER
    for step in range(1, length):
        keys += words[step : step + size]
        keys *= MULTIPLIER
    return keys


def sorted_shingles(text: Tokens) -> Ints:
    """Return the sorted shingles of the text's whole document."""
    return text.memo("sorted shingles", lambda whole: np.sort(shingles(whole)))


def fingerprint(text: Tokens) -> str:
    """Return a hash that is equal for documents with the same words, however they are typeset."""
    return text.memo("fingerprint", lambda t: hashlib.sha256(word_hashes(t).tobytes()).hexdigest())
