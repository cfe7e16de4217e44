"""Undoing typesetting, which is not style: quotes, dashes, ligatures, invisible characters."""

import re
import unicodedata
from functools import cache

from quillprint.documents.normal_forms import unicode_normalize

_LIGATURES = {c: unicodedata.normalize("NFKC", c) for c in "ﬀﬁﬂﬃﬄﬅﬆĲĳ"}
_VARIANTS = {
    **dict.fromkeys("“”„‟«»「」〝〞＂″", '"'),
    **dict.fromkeys("‘’‚‛‹›『』`´ʼ′＇", "'"),
    **dict.fromkeys("‐‑‒–—―−－", "-"),
    **_LIGATURES,
}
_INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u206f"
    "\ufe00-\ufe0f\ufeff\U000e0001\U000e0020-\U000e007f]"
)
_STRESS = re.compile("[\u0300\u0301](?<=[\u0400-\u04ff].)")
_RUNS = (
    ("..", re.compile(r"\.\.+"), "…"),
    ("……", re.compile("……+"), "…"),
    ("--", re.compile("--+"), "-"),
)
# Many PDFs, and text pasted from them, give a Han character as the radical of the same shape.
RADICALS = {
    **{chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0x2F00, 0x2FD6)},
    **dict(
        zip(
            "⺠⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰⻳",
            "民西见角贝车长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙龟",
            strict=True,
        )
    ),
}
_RADICAL = re.compile("[\u2e80-\u2fd5]")
# Arabic stretches a word to fill a line, and Armenian sets its ? and ! on the stressed vowel.
_WITHIN_WORD = re.compile(r"[\u0640՞՜՛](?<=[\w\u064b-\u0652].)(?=\w)")
# Editions of Greek write δ᾽ with any of these. Over a vowel, the combining one is a breathing.
_ELISION_MARKS = "\u1fbd\u1fbf\u02bc\u0384\u0313"
_ELISION = re.compile(
    f"[{_ELISION_MARKS}](?<=[\u0386-\u03ff\u1f00-\u1fbc\u1fc2-\u1ffc].)"
    "(?<![αεηιουωρΑΕΗΙΟΥΩΡ]\u0313)"
)
_ARABIC_VOWEL_SIGNS = ((0x610, 0x61A), (0x64B, 0x65F), (0x670, 0x670), (0x6D6, 0x6ED))
# Arabic letters in their joined shapes, and full-width and half-width letters and digits.
_COMPATIBILITY_FORMS = (0xFB50, 0xFFDC)
_POLYTONIC_GREEK = (0x1F00, 0x1FFF)
_RESPELT_BLOCKS = re.compile("[\u0384\u0610-\u06ed\u1f00-\u1fff\ufb50-\uffdc]")


def without_radicals(text: str) -> str:
    """Replace each Han radical with the character of its shape, keeping all offsets."""
    return _RADICAL.sub(lambda found: RADICALS.get(found[0], found[0]), text)


def with_plain_elisions(text: str) -> str:
    """Replace each mark of Greek elision with an apostrophe, keeping all offsets."""
    return _ELISION.sub("'", text) if any(mark in text for mark in _ELISION_MARKS) else text


def normalize(text: str, edition: int = 2) -> str:
    """Return the spelling that all ways of typesetting a text have in common.

    The first edition of these rules leaves full-width letters, Arabic and Greek as they are.
    """
    # Looking for a string is many times quicker than trying a pattern, and most are absent.
    if not text.isascii():
        text = unicode_normalize("NFC", _INVISIBLE.sub("", without_radicals(text)))
        if "\u0300" in text or "\u0301" in text:
            text = _STRESS.sub("", text)
        if any(mark in text for mark in "\u0640՞՜՛"):
            text = _WITHIN_WORD.sub("", text)
        if edition > 1 and _RESPELT_BLOCKS.search(text):
            text = unicode_normalize("NFC", text.translate(_respellings()))
    for variant, plain in _VARIANTS.items():
        text = text.replace(variant, plain)
    for start, run, plain in _RUNS:
        if start in text:
            text = run.sub(plain, text)
    return text


@cache
def _respellings() -> dict[int, str]:
    """Return the table that folds full-width letters, Arabic vowel signs and Greek accents."""

    def characters(*blocks: tuple[int, int]) -> list[str]:
        return [chr(code) for low, high in blocks for code in range(low, high + 1)]

    table = {"ٱ": "ا"}
    table |= {c: "" for c in characters(*_ARABIC_VOWEL_SIGNS) if unicodedata.category(c) == "Mn"}
    for form in filter(str.isalnum, characters(_COMPATIBILITY_FORMS)):
        if " " not in (plain := unicodedata.normalize("NFKC", form)):
            table[form] = "".join(table.get(character, character) for character in plain)
    # A Greek word's last acute accent is written as a grave when another word follows.
    for letter in filter(str.isalpha, characters(_POLYTONIC_GREEK)):
        table[letter] = unicodedata.normalize("NFD", letter).replace("\u0300", "\u0301")
    table |= dict.fromkeys("\u1fbd\u1fbf\u0384", "'")
    return str.maketrans(table)
