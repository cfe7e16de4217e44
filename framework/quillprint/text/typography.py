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
_VARIANT = re.compile(f"[{''.join(_VARIANTS)}]")
_INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u206f"
    "\ufe00-\ufe0f\ufeff\U000e0001\U000e0020-\U000e007f]"
)
_STRESS = re.compile("[\u0300\u0301](?<=[\u0400-\u04ff].)")
_ELLIPSIS = re.compile(r"\.\.+|……+")
_DASHES = re.compile("--+")


def normalize(text: str) -> str:
    """Return the spelling that all ways of typesetting a text have in common."""
    if not text.isascii():
        text = _STRESS.sub("", unicodedata.normalize("NFC", _INVISIBLE.sub("", text)))
    text = _VARIANT.sub(lambda match: _VARIANTS[match[0]], text)
    return _DASHES.sub("-", _ELLIPSIS.sub("…", text))
