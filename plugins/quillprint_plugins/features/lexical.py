"""Eight measures of vocabulary: the lexical family of Liu and others."""

from collections.abc import Sequence

import attrs
import numpy as np

from quillprint import option
from quillprint.arrays import Floats, Ints
from quillprint.features.extractor import FeatureExtractor
from quillprint.features.matrix import Features
from quillprint.text.tokens import Tokens
from quillprint_plugins.features.token_stream import TokenStream

_LENGTHS = [*(f"{length}-character words" for length in (1, 2, 3, 4)), "longer words"]


@attrs.frozen
class Lexical(FeatureExtractor):
    """The shares of words of 1, 2, 3, 4 and more characters; richness; hapaxes; and density.

    Richness is the type-token ratio, and hapaxes are the words used once. Density, the share
    of words that are not function words, is given where the language lists its function words.
    """

    window: int | None = option(
        50,
        "Average richness and hapaxes over every run of this many words, so that they do not fall "
        'as a text grows; "none" takes the text whole.',
        at_least=2,
    )

    def measure(self, texts: Sequence[Tokens]) -> Features:
        stream = TokenStream.of(texts)
        at = np.flatnonzero(stream.is_word)
        owners, kinds = stream.owners[at], len(_LENGTHS)
        words = np.bincount(owners, minlength=len(texts))
        cells = owners * kinds + np.minimum(stream.lengths[at], kinds) - 1
        by_length = np.bincount(cells, minlength=len(texts) * kinds).reshape(-1, kinds)
        columns = dict(zip(_LENGTHS, by_length.T / np.maximum(words, 1), strict=True))
        types = stream.lower.ids[at]
        columns["richness"], columns["hapaxes"] = self._variety(types, owners, words)
        if all("function_words" in piece.lexicon.tokenizer.offers for piece in stream.pieces):
            listed = stream.gather(lambda p: p.lexicon.listed("function_words").take(p.ids))
            columns["density"] = stream.sums(~listed[at], at) / np.maximum(words, 1)
        return Features(np.column_stack(list(columns.values())), list(columns))

    def _variety(self, types: Ints, owners: Ints, words: Ints) -> tuple[Floats, Floats]:
        """Return each text's type-token ratio and share of hapaxes, averaged over moving windows.

        Instead of visiting each window, it counts for each word the windows in which that word is
        the first of its type, and those in which it is the only one.
        """
        places, ends = np.arange(len(types)), np.cumsum(words)
        widths = np.minimum(words, self.window or words)  # (texts,)
        order = np.argsort(types, kind="stable")
        repeats = types[order[1:]] == types[order[:-1]]
        earlier, later = order[:-1][repeats], order[1:][repeats]
        previous, following = np.full(len(types), -1), np.full(len(types), len(types))
        previous[later], following[earlier] = earlier, later

        # The first and the last place at which such a window can start.
        width = widths[owners]
        first = np.maximum(np.maximum(places - width, previous) + 1, (ends - words)[owners])
        last = np.minimum(places, ends[owners] - width)
        last_alone = np.minimum(last, following - width)
        slots = np.maximum(widths * (words - widths + 1), 1)
        return (
            np.bincount(owners, np.maximum(last - first + 1, 0), len(words)) / slots,
            np.bincount(owners, np.maximum(last_alone - first + 1, 0), len(words)) / slots,
        )
