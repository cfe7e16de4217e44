"""Word prefixes, which approximate stems in any language that inflects by endings."""

import attrs

from quillprint import option
from quillprint.features.extractor import NgramExtractor
from quillprint.text.tokens import Lexicon, Symbols, Tokens


@attrs.frozen
class Prefixes(NgramExtractor):
    """Counts of tokens in lower case, each cut to its first letters."""

    letters: int = option(4, "The letters kept of each token.", at_least=1)

    def symbols(self, text: Tokens) -> Symbols:
        types = text.lexicon.memo(("prefixes", self.letters), self._cut)
        return Symbols(types.ids.take(text.ids), types.labels)

    def _cut(self, lexicon: Lexicon) -> Symbols:
        lower = lexicon.layer("lower")
        return Symbols.of([label[: self.letters] for label in lower.labels])[lower.ids]
