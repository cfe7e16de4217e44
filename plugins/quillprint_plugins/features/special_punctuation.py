"""The eleven kinds of punctuation that Liu and others count: all but commas and full stops."""

import unicodedata
from collections.abc import Sequence

import attrs
import numpy as np

from quillprint.arrays import Ints
from quillprint.features.extractor import FeatureExtractor
from quillprint.features.matrix import Features
from quillprint.text.tokens import Lexicon, Tokens
from quillprint_plugins.features.token_stream import TokenStream

# The marks of each kind, after typography and full-width forms are normalized.
_MARKS = {
    "colon": ":",
    "semicolon": ";؛",
    "per cent": "%‰‱٪",
    "unit sign": "°",
    "quote": "\"'",
    "bracket": "()[]{}〈〉《》【】〔〕〖〗",
    "exclamation mark": "!¡",
    "ellipsis": "…⋯",
    "dash": "-",
    "question mark": "?¿؟",
    "enumeration comma": "、",
}
_KINDS = list(_MARKS)
_KIND_OF = {mark: kind for kind, marks in enumerate(_MARKS.values()) for mark in marks}
_UNIT_SIGN, _DASH, _OTHER = _KINDS.index("unit sign"), _KINDS.index("dash"), len(_KINDS)
# Units that Chinese type sets in one square, such as ㎡ and ㎏.
_SQUARED_UNITS = range(0x3371, 0x33E0)
_HYPHENS = "-‐‑"


@attrs.frozen
class SpecialPunctuation(FeatureExtractor):
    """Counts of eleven kinds of mark, out of all tokens. Those that the corpus lacks are dropped.

    They are the colon, semicolon, per cent and per mille, unit and currency signs, quotes,
    brackets, exclamation mark, ellipsis, dash, question mark and enumeration comma.
    """

    def measure(self, texts: Sequence[Tokens]) -> Features:
        stream = TokenStream.of(texts)
        cells = stream.owners * (_OTHER + 1) + stream.gather(_kinds)
        counts = np.bincount(cells, minlength=len(texts) * (_OTHER + 1)).reshape(-1, _OTHER + 1)
        return Features(counts[:, :_OTHER].astype(float), _KINDS, stream.sizes.astype(float))

    def select(self, measured: Features) -> Ints:
        return np.flatnonzero(measured.column_sums())


def _kinds(tokens: Tokens) -> Ints:
    kinds = tokens.lexicon.memo("special punctuation", _kinds_of_types).take(tokens.ids)
    # Hyphens and dashes share one type. A hyphen is a single short one directly after a word.
    text, dashes = tokens.document.text, np.flatnonzero(kinds == _DASH)
    spans = zip(tokens.starts[dashes].tolist(), tokens.ends[dashes].tolist(), strict=True)
    hyphens = [text[a:b] in _HYPHENS and text[a - 1 : a].isalnum() for a, b in spans]
    kinds[dashes[np.array(hyphens, bool)]] = _OTHER
    return kinds


def _kinds_of_types(lexicon: Lexicon) -> Ints:
    kinds = np.full(len(lexicon.forms), _OTHER, np.int8)
    for number in np.flatnonzero(lexicon.is_punctuation & (lexicon.lengths > 0)).tolist():
        mark = lexicon.forms[number][0]
        if unicodedata.category(mark) == "Sc" or ord(mark) in _SQUARED_UNITS:
            kinds[number] = _UNIT_SIGN
        else:
            narrow = unicodedata.normalize("NFKC", mark)[0]
            kinds[number] = _KIND_OF.get(mark, _KIND_OF.get(narrow, _OTHER))
    return kinds
