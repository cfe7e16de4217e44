"""Spelling words so that a disguised copy reads as its source, and naming the disguise."""

import re
from functools import cache
from typing import Any

from quillprint.text.typography import unicode_normalize

# Cyrillic and Greek letters, and the Latin ones that they pass for in either case.
_LOOK_ALIKES = dict(
    zip(
        "авгекмнопрстухиіјѕһԁԛԝӏүαβεζηικμνορτυχϲϳıɑɡȷօսհ",
        "abrekmhonpctyxuijshdqwlyabeznikmvoptuxcjiagjouh",
        strict=True,
    )
)
# These capitals pass for other letters than their small forms do.
_GREEK_CAPITALS = {"Η": "H", "Ν": "N", "Υ": "Y"}
_CAPITAL_AMONG_OTHERS = re.compile("[ΗΝΥ](?:(?=[A-Za-zЀ-ӿ])|(?<=[A-Za-zЀ-ӿ].))")
_ACCENTS = re.compile("[\u0300-\u036f\u115f\u1160]")
_HAN = re.compile("[\u3400-\u9fff]")
# Characters that stand for one word in the two scripts, but which OpenCC merges only in context.
_HAN_VARIANTS = str.maketrans("著妳牠祂甚藉瞭覆彷像麽", "着你它他什借了复仿象么")

_LATIN, _OTHER = "A-Za-zÀ-ÖØ-öø-ž", "Α-ωЀ-ԯ"
_DISGUISES = {
    "look-alike letters": re.compile(
        f"[{_OTHER}](?:(?=[{_LATIN}])|(?<=[{_LATIN}].))|[\U0001d400-\U0001d6a3]"
    ),
    "invisible characters": re.compile(
        "[\u034f\u180e\u200b-\u200d\u2060-\u2064\u3164\ufeff\uffa0]"
    ),
    "soft hyphens": re.compile("\u00ad"),
}
# A stray one is a slip of the keyboard or of a converter.
_LEAST_SIGNS = 3

TERMINAL_MARKS = frozenset(".!?…。！？؟।")


def fold(text: str) -> str:
    """Drop case, accents, and the differences between look-alikes and between Han scripts."""
    if text.isascii():
        return text.lower()
    text = _ACCENTS.sub("", unicode_normalize("NFKD", text))
    text = _CAPITAL_AMONG_OTHERS.sub(lambda capital: _GREEK_CAPITALS[capital[0]], text)
    text = unicode_normalize("NFC", text).casefold()
    # This is many times quicker than `translate`, as most letters are absent.
    for letter, latin in _LOOK_ALIKES.items():
        text = text.replace(letter, latin)
    if _HAN.search(text):
        text = _converter().convert(text.encode(errors="replace").decode())
        text = text.translate(_HAN_VARIANTS)
    return text


@cache
def _converter() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


def disguises(one: str, other: str) -> tuple[str, ...]:
    """The tricks that one of two matching passages has and the other has not."""
    if one == other or (one.isascii() and other.isascii()):
        return ()
    return tuple(
        name
        for name, sign in _DISGUISES.items()
        if abs(len(sign.findall(one)) - len(sign.findall(other))) >= _LEAST_SIGNS
    )
