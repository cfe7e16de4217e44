"""What quotes, dashes and frequent accents turn into when UTF-8 has passed through a code page."""

_CODE_PAGES = ("cp1252", "mac-roman", "latin-1", "cp852", "cp1251", "cp1253", "cp1257")
_SIGNS = (
    *(b"\xe2\x80".decode(page) for page in _CODE_PAGES),
    *(letter.encode().decode(page) for letter in "äöüéèáóñç" for page in _CODE_PAGES[:2]),
)
_FIRST_LETTERS = {sign[0] for sign in _SIGNS}
_LEAST_SIGNS = 3


def garbled_example(text: str) -> str | None:
    """The words around the first sign, if the text has enough signs to rule out chance."""
    if text.isascii():
        return None
    # One letter is looked for many times as quickly as two.
    present = [letter for letter in _FIRST_LETTERS if letter in text]
    signs = [s for s in _SIGNS if s[0] in present and s[1] in text and s in text] if present else []
    if sum(map(text.count, signs)) < _LEAST_SIGNS:
        return None
    place = min(map(text.index, signs))
    return " ".join(text[max(place - 10, 0) : place + 10].split())
