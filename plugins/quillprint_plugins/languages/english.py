"""English."""

import attrs

from quillprint_plugins.languages.dictionary import WORDS, DictionaryTokenizer


@attrs.frozen
class English(DictionaryTokenizer):
    """English, with lemmas from simplemma. A contraction such as "don't" is one word."""

    language = "en"
    alphabet = "abcdefghijklmnopqrstuvwxyzéæœ"
    word_lists = WORDS / "en"
    # Half of English prose is function words, and "a", "in" and "to" occur in many languages.
    least_function_share = 0.2
    ordinal_stop = False
    # English abbreviates little, and is often typed without capitals.
    longest_abbreviation = 1
