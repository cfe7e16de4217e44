"""Chinese, simplified and traditional."""

import re
from functools import cache
from typing import Any

import attrs
import numpy as np

from quillprint import option
from quillprint.arrays import Ints, code_points
from quillprint.text.tokenizer import TextSample, Tokenizer, takes_batches, without_radicals
from quillprint_plugins.languages.dictionary import WORDS
from quillprint_plugins.languages.unspaced import join_letters, letter_runs

_HAN = ((0x2E80, 0x2FD5), (0x3400, 0x9FFF), (0xF900, 0xFAFF), (0x20000, 0x323AF))
_COUNTING = code_points("一二两三四五六七八九十几这那哪每各某该此多兩幾這該")
_MEASURE_WORDS = code_points("个种位件条张项座支次名本句场批份颗辆個種條張項場顆輛")
# Taiwan writes the particle 着 as 著, which OpenCC leaves, as it also means "work" or "notable".
_PARTICLE_ZHE = re.compile("著(?<![显名原巨专编土昭卓论译合所遗新].)(?![名作称者述书录有])")
# By the first letters of jieba's tags.
_CLASSES = {
    **dict.fromkeys(["nr", "ns", "nt", "nz"], "PROPN"),
    **dict.fromkeys(["n", "t", "s", "f", "q", "j", "vn", "an"], "NOUN"),
    **dict.fromkeys(["a", "b", "z"], "ADJ"),
    **dict.fromkeys(["u", "y", "k", "h"], "PART"),
    **dict.fromkeys(["e", "o"], "INTJ"),
    "v": "VERB",
    "d": "ADV",
    "m": "NUM",
    "r": "PRON",
    "p": "ADP",
    "c": "CCONJ",
}


@attrs.frozen
class Chinese(Tokenizer):
    """Chinese, cut into words by jieba. Traditional characters count as simplified ones."""

    language = "zh"
    word_lists = WORDS / "zh"
    ordinal_stop = False
    writes_spaces = False

    segment: bool = option(True, "Find words. Without it each character is one, as suits 文言.")
    guess_words: bool = option(False, "Also join characters that no dictionary word holds.")

    def recognize(self, sample: TextSample) -> float:
        return float(sample.script == "HAN")

    @takes_batches
    def spans(self, text: str, codes: Ints) -> tuple[Ints, Ints]:
        """Join single characters into words. Letters, numbers and marks stay as they are cut."""
        starts, ends = super().spans(text, codes)
        first = codes.take(starts)
        han = np.zeros(len(first), bool)
        for low, high in _HAN:
            han |= (first >= low) & (first <= high)
        if not self.segment or not han.any():
            return starts, ends
        plain = without_radicals(letter_runs(codes, starts, ends, han, np.ones(han.sum(), np.intp)))
        runs, words = code_points(plain), _jieba().cut(_simplify(plain), self.guess_words)
        begins = np.zeros(len(runs) + 1, bool)
        begins[np.cumsum(np.fromiter(map(len, words), np.int32, len(words)))] = begins[0] = True
        # jieba's dictionary has 一个 and 这种, but not 五个; the measure word is a word in all.
        pairs = np.flatnonzero(begins[:-2] & begins[2:])
        pairs = pairs[np.isin(runs[pairs], _COUNTING) & np.isin(runs[pairs + 1], _MEASURE_WORDS)]
        begins[pairs + 1] = True
        return join_letters(starts, ends, han, begins[:-1][runs != ord(" ")])

    def fold(self, text: str) -> str:
        return _simplify(super().fold(text))

    def open_class(self, word: str) -> str:
        tagged = _jieba().tag(word, False)
        tag = tagged[0][1] if len(tagged) == 1 else "x"
        return _CLASSES.get(tag[:2]) or _CLASSES.get(tag[:1], "X")


def _simplify(text: str) -> str:
    """Convert to simplified characters, one for one, so that offsets hold."""
    simple: str = _converter().convert(text)
    if len(simple) != len(text):
        simple = "".join(_converter().convert(character)[:1] or character for character in text)
    return _PARTICLE_ZHE.sub("着", simple).replace("妳", "你").replace("牠", "它")


@cache
def _converter() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


def _jieba() -> Any:
    import rjieba

    return rjieba
