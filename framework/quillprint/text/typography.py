"""Undoing typesetting, which is not style: quotes, dashes, ligatures, invisible characters."""

import re
import unicodedata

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


def normalize(text: str) -> str:
    """Return the spelling that all ways of typesetting a text have in common."""
    # Looking for a string is many times quicker than trying a pattern, and most are absent.
    if not text.isascii():
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
        if "\u0300" in text or "\u0301" in text:
            text = _STRESS.sub("", text)
    for variant, plain in _VARIANTS.items():
        text = text.replace(variant, plain)
    for start, run, plain in _RUNS:
        if start in text:
            text = run.sub(plain, text)
    return text
