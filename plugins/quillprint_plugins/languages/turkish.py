"""Turkish."""

import attrs

from quillprint_plugins.languages.dictionary import WORDS, DictionaryTokenizer


@attrs.frozen
class Turkish(DictionaryTokenizer):
    """Turkish, with its dotted and dotless i, and lemmas from simplemma."""

    language = "tr"
    alphabet = "abcçdefgğhıijklmnoöprsştuüvyzâîû"
    own_letters = "ığş"
    word_lists = WORDS / "tr"

    def fold(self, text: str) -> str:
        return super().fold(text.replace("I", "ı"))
