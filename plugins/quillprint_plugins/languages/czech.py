"""Czech."""

import attrs

from quillprint_plugins.languages.dictionary import WORDS, DictionaryTokenizer


@attrs.frozen
class Czech(DictionaryTokenizer):
    """Czech, with lemmas from simplemma. A negated verb has the lemma of the plain one."""

    language = "cs"
    alphabet = "aábcčdďeéěfghiíjklmnňoópqrřsštťuúůvwxyýzž"
    own_letters = "řěů"
    word_lists = WORDS / "cs"
