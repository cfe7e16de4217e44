"""Russian."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from typing import Any

import attrs

from quillprint.text.tokenizer import TextSample, Tokenizer
from quillprint.text.tokens import Syntax, Tokens
from quillprint_plugins.languages.dictionary import WORDS

# From OpenCorpora's parts of speech to those of Universal Dependencies.
_CLASSES = {
    **dict.fromkeys(["ADJF", "ADJS", "COMP"], "ADJ"),
    **dict.fromkeys(["VERB", "INFN", "PRTF", "PRTS", "GRND"], "VERB"),
    **dict.fromkeys(["ADVB", "PRED"], "ADV"),
    "NOUN": "NOUN",
    "NUMR": "NUM",
    "NPRO": "PRON",
    "PREP": "ADP",
    "CONJ": "SCONJ",
    "PRCL": "PART",
    "INTJ": "INTJ",
}
# Bulgarian has no letter that Russian lacks, but writes ъ as a vowel in every tenth word.
_VOWEL_YER = re.compile("ъ[бвгджзклмнпрстфхцчшщ]")
_MOST_YERS = 0.01
_RESPELT = tuple(zip("ёѣѳѵѐѝЁѢѲѴЀЍ", "еефиеиЕЕФИЕИ", strict=True))
_RESPELT_IN_PLACES = (
    ("ъ", re.compile(r"ъ(?<=\w.)\b"), ""),
    ("Ъ", re.compile(r"Ъ(?<=\w.)\b"), ""),
    ("і", re.compile("і(?=[аеиойуэюя])|і(?<=[мМ].)(?=р)"), "и"),
    ("І", re.compile("І(?=[аеиойуэюяАЕИОЙУЭЮЯ])"), "И"),
    # Keyboards have no stressed Cyrillic vowels, so Latin ones stand in: бóльшая.
    *(
        (latin, re.compile(f"{latin}(?:(?=[а-я])|(?<=[А-я].))"), vowel)
        for latin, vowel in zip("áéóýÁÉÓ", "аеоуАЕО", strict=True)
    ),
)
_NAMES = frozenset({"Name", "Surn", "Patr", "Geox", "Orgn"})
# Lemmas and classes share one analysis. This holds the vocabulary of a shelf of novels.
_CACHED_WORDS = 2**18


@attrs.frozen
class Russian(Tokenizer):
    """Russian, with lemmas and word classes from pymorphy3, and syntax from natasha's models.

    Syntax needs the extra: pip install ".[syntax]".
    """

    language = "ru"
    alphabet = "абвгдеёжзийклмнопрстуфхцчшщъыьэюя"
    own_letters = "ыэ"
    word_lists = WORDS / "ru"
    joiners = Tokenizer.joiners + "-‐‑"
    ordinal_stop = False

    @property
    def offers(self) -> frozenset[str]:
        return super().offers | {"lemma"} | ({"syntax"} if _has_parser() else set())

    def advice(self, missing: str) -> str:
        if missing == "syntax":
            return 'Install the parser, from quillprint\'s folder: pip install ".[syntax]"'
        return super().advice(missing)

    def recognize(self, sample: TextSample) -> float:
        bulgarian = len(_VOWEL_YER.findall(sample.text)) > _MOST_YERS * len(sample.words)
        return 0.0 if bulgarian else super().recognize(sample)

    def normalize(self, text: str) -> str:
        """Also fold ё and the letters dropped in 1918, since editions differ in printing them."""
        text = super().normalize(text)
        for old, new in _RESPELT:
            text = text.replace(old, new)
        for letter, place, new in _RESPELT_IN_PLACES:
            if letter in text:
                text = place.sub(new, text)
        return text

    def lemmas(self, forms: Sequence[str]) -> Sequence[str]:
        return [_analyse(form.lower())[0] for form in forms]

    def open_class(self, word: str) -> str:
        return _analyse(word)[1]

    def parse(self, tokens: Tokens) -> Syntax:
        from quillprint_plugins.languages.russian_syntax import parse

        return parse(tokens)


@cache
def _has_parser() -> bool:
    return find_spec("natasha") is not None


@cache
def _analyzer() -> Any:
    import pymorphy3

    return pymorphy3.MorphAnalyzer(result_type=None)


@lru_cache(_CACHED_WORDS)
def _analyse(word: str) -> tuple[str, str]:
    """Return the likeliest lemma and class of a word out of context."""
    if not any("а" <= letter <= "я" for letter in word):
        return word, "X"
    _, tag, lemma, *_ = _analyzer().parse(word)[0]
    word_class = "PROPN" if tag.grammemes & _NAMES else _CLASSES.get(str(tag.POS), "X")
    return lemma.replace("ё", "е"), word_class
