"""What the bundled languages share: a folder of word lists each, and simplemma's dictionaries."""

from collections.abc import Sequence
from pathlib import Path

import attrs

from quillprint.text.tokenizer import Tokenizer

WORDS = Path(__file__).with_name("words")


@attrs.frozen
class DictionaryTokenizer(Tokenizer):
    """A language whose lemmas simplemma knows. Its dictionary loads when lemmas are asked for."""

    @property
    def offers(self) -> frozenset[str]:
        return super().offers | {"lemma"}

    def lemmas(self, forms: Sequence[str]) -> Sequence[str]:
        import simplemma

        # Folded first, so that a capital at the start of a sentence makes no other lemma.
        words = self.fold("\n".join(forms)).split("\n")[: len(forms)]
        code = self.language or ""
        found = {
            word: self.fold(simplemma.lemmatize(word, code)) if word[:1].isalpha() else word
            for word in set(words)
        }
        return [found[word] for word in words]
