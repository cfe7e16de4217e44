"""What each type means for the layout of a text: a full stop, a quote, a capital letter."""

import unicodedata
from functools import cache

import numpy as np

from quillprint.arrays import Ints
from quillprint.text.lexicon import Lexicon

# The roles up to FINAL can end a sentence. FINAL always does, with or without a space after it.
STOP, ELLIPSIS, EXCLAMATION, FINAL, CLOSING, QUOTE, OPENING, DASH, PAUSE = range(9)
LOWER, UPPER, CASELESS, NUMBER, OTHER = range(9, 14)

_ROLES = {
    ".": STOP,
    "…": ELLIPSIS,
    **dict.fromkeys("?!‼⁇⁈⁉‽", EXCLAMATION),
    **dict.fromkeys("。！？｡．؟۔।॥։።፧။។།", FINAL),
    **dict.fromkeys("\"'", QUOTE),
    **dict.fromkeys("¿¡", OPENING),
    **dict.fromkeys(",;:，；：、،؛", PAUSE),
}
_CATEGORIES = {"Pe": CLOSING, "Ps": OPENING, "Pd": DASH}


def roles_of(lexicon: Lexicon) -> Ints:
    """Return each type's role, which its first character decides."""
    return lexicon.memo("roles", _roles)


def _roles(lexicon: Lexicon) -> Ints:
    return np.fromiter((_role(form[:1]) for form in lexicon.forms), np.uint8, len(lexicon.forms))


@cache
def _role(character: str) -> int:
    if character in _ROLES:
        return _ROLES[character]
    if character.isalpha():
        # Georgian counts as lower case, but has no capitals to begin a sentence with.
        has_capital = character.title() != character
        return UPPER if character.istitle() else LOWER if has_capital else CASELESS
    if character.isnumeric():
        return NUMBER
    return _CATEGORIES.get(unicodedata.category(character or " "), OTHER)
