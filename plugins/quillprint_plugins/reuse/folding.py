"""Folding: one spelling for all the ways to write a word, so that a copy matches its source."""

import re
from functools import cache
from typing import Any

from quillprint.arrays import code_points
from quillprint.text.tokenizer import unicode_normalize
from quillprint.text_reuse.detector import distinct
from quillprint_plugins.reuse.look_alikes import look_alikes

_ACCENTS = re.compile("[\u0300-\u036f\u115f\u1160\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20f0]")
# One or two digits that stand for letters in a word, as in "g00d".
_DIGITS = re.compile(r"[0136](?<!\d.)(?:(?<=[^\W\d].)[0136]?(?!\d)|[0136]?(?=[^\W\d]))")
_AS_LETTERS = str.maketrans("0136", "oiɜб")
_HAN = re.compile("[\u3400-\u9fff]")
# Characters that stand for one word in the two scripts, but which OpenCC merges only in context.
_HAN_VARIANTS = str.maketrans("著妳牠祂甚藉瞭覆彷像麽", "着你它他什借了复仿象么")

TERMINAL_MARKS = frozenset(".!?…。！？؟।")


def fold(text: str) -> str:
    """Drop case, accents, and the differences between look-alikes and between Han scripts."""
    text = skeleton(text)
    if not text.isascii() and _HAN.search(text):
        text = _converter().convert(text.encode(errors="replace").decode())
        text = text.translate(_HAN_VARIANTS)
    return text


@cache
def _converter() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


def without_accents(text: str) -> str:
    return _ACCENTS.sub("", unicode_normalize("NFD", text))


def skeleton(text: str) -> str:
    """Drop case and accents, and write the same letter for all that look alike."""
    if text.isascii():
        text = text.lower()
    else:
        table = look_alikes()
        for letter in _present(table.before_folding, text):
            beside_others = f"{letter}(?:(?=[A-Za-zЀ-ӿ])|(?<=[A-Za-zЀ-ӿ].))"
            text = re.sub(beside_others, table.before_folding[letter], text)
        text = _ACCENTS.sub("", unicode_normalize("NFKD", text))
        text = unicode_normalize("NFC", text).casefold()
        # This is many times quicker than `translate`, as most letters are absent.
        for letter in _present(table.letters, text):
            text = text.replace(letter, table.letters[letter])
    text = _DIGITS.sub(lambda digits: digits[0].translate(_AS_LETTERS), text)
    return text.replace("l", "i").replace("rn", "m")


def _present(table: dict[str, str], text: str) -> list[str]:
    """Return the table's letters that stand in the text, in order."""
    return sorted(table.keys() & map(chr, distinct(code_points(text).copy()).tolist()))
