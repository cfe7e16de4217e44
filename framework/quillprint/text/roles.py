"""The role of each token in finding sentences and paragraphs: a full stop, a quote, a capital."""

import unicodedata
from functools import cache

import numpy as np

from quillprint.arrays import Bools, Ints
from quillprint.text.lexicon import Lexicon
from quillprint.text.tokens import Tokens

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


def token_roles(tokens: Tokens) -> Ints:
    """Return each token's role. In a Greek text the semicolon is the question mark."""
    lexicon = tokens.lexicon
    roles = type_roles(lexicon).take(tokens.ids)
    greek = lexicon.memo("greek", _greek_types)
    if greek is not None and 2 * np.count_nonzero(greek.take(tokens.ids)) > tokens.word_count:
        questions = np.flatnonzero(tokens.ids == lexicon.forms.index(";"))
        # Editions of ancient Greek begin sentences in lower case.
        following = roles.take(questions + 1, mode="clip")
        roles[questions] = np.where(following == LOWER, FINAL, EXCLAMATION)
    return roles


def _greek_types(lexicon: Lexicon) -> Bools | None:
    """Mark the Greek words, or return None if no semicolon can be a question mark."""
    if lexicon.tokenizer.edition == 1 or ";" not in lexicon.forms:
        return None
    initials = np.array(lexicon.forms, "U1").view(np.uint32)
    greek: Bools = (initials >> 8 == 0x1F) | (initials >= 0x370) & (initials < 0x400)
    return greek if greek.any() else None


def type_roles(lexicon: Lexicon) -> Ints:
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
