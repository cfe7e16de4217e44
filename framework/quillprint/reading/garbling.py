"""What quotes, dashes and frequent letters turn into when UTF-8 has passed through a code page."""

from functools import cache

_LATIN_PAGES = ("cp1252", "mac-roman", "cp1250", "cp852", "iso8859-2")
# Characters, and the code pages in which their first two bytes spell nothing that people write.
_SOURCES = (
    ("’", (*_LATIN_PAGES, "latin-1", "cp1251", "cp1253", "cp1257")),  # with all quotes and dashes
    ("äöüßéèêáíóúñçãěřšžłę«»", _LATIN_PAGES),
    ("рст", ("iso8859-5",)),
    ("一了，", ("cp866",)),
)
# Except these, as in Romanian "Ăştia" and "PĂŞUNI", and in German "‚Ärger‘".
_WRITTEN = {"Ăş", "ĂŞ", "‚Ä"}
# The last is also how these marks begin in Mac Roman, so they are known by all three bytes.
_WHOLE = {mark.encode().decode("mac-roman") for mark in "‘’“”„–—…"}
_LEAST_SIGNS = 3
# A file in a code page with so many times more of its own characters only quotes garbled text.
_TIMES_THE_UTF8 = 20


def garbled_example(text: str) -> str | None:
    """The words around the first sign, if the text has enough signs to rule out chance."""
    if text.isascii():
        return None
    # One character is looked for many times as quickly as two.
    signs = [
        sign
        for start, possible in _signs_by_start().items()
        if start in text
        for sign in possible
        if sign[1] in text and sign in text
    ]
    if not signs:
        return None
    # Fewer will do where they are half of all that the text has beyond ASCII.
    if sum(map(text.count, signs)) < min(_LEAST_SIGNS, _beyond_ascii(text) / 4):
        return None
    place = min(map(text.index, signs))
    return " ".join(text[max(place - 10, 0) : place + 10].split())


def stray_line(data: bytes) -> int | None:
    """The first line that is not UTF-8, unless next to none of the file is."""
    text = data.decode(errors="replace")
    strays = text.count("\ufffd")
    if strays > _TIMES_THE_UTF8 * (_beyond_ascii(text) - strays):
        return None
    return text.partition("\ufffd")[0].count("\n") + 1


def _beyond_ascii(text: str) -> int:
    return len(text) - len(text.encode("ascii", "ignore"))


@cache
def _signs_by_start() -> dict[str, set[str]]:
    signs = {
        character.encode()[:2].decode(page)
        for characters, pages in _SOURCES
        for character in characters
        for page in pages
    } - _WRITTEN | _WHOLE
    return {start: {sign for sign in signs if sign[0] == start} for start in {s[0] for s in signs}}
