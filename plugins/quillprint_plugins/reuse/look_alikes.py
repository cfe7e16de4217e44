"""Letters that look alike, from Unicode's table of confusables (Technical Standard 39)."""

import json
import unicodedata
from functools import cache
from importlib.resources import files

import attrs

# Letters that copyists swap although the table does not list them together.
_UNLISTED = {"п": "n", "π": "n", "η": "n", "и": "u", "ȷ": "j"}
# Only look-alikes of Latin, Greek and Cyrillic letters are merged. Those end here.
_LAST_CYRILLIC = "\u052f"


@attrs.frozen
class LookAlikes:
    """Tables from a character to the letter that stands for all of its look-alikes."""

    # For text whose case is folded.
    letters: dict[str, str]
    # Letters that change their look when folded: a Greek "Ν" passes for N, but "ν" for v.
    before_folding: dict[str, str]
    # Symbols such as "℮", at which a tokenizer would split the word.
    symbols: dict[str, str]


@cache
def look_alikes() -> LookAlikes:
    """Read the table. "I" passes for "l" and case is ignored, so "i" stands for both."""
    data = files("confusable_homoglyphs").joinpath("confusables.json").read_bytes()
    shapes: dict[str, str] = {}
    for character, listed in json.loads(data).items():
        group = [c for c in (character, *(entry["c"] for entry in listed)) if len(c) == 1]
        first = min(filter(str.isalpha, group), default="\uffff")
        if first <= _LAST_CYRILLIC and len(character) == 1 and not character.isascii():
            shapes[character] = first.casefold()[0].replace("l", "i")
    del shapes["ſ"]  # The long s of old prints is an s, though it looks like an f.
    letters = dict(_UNLISTED)
    # Both cases of a letter need one shape: a Latin one if either has it, else the small form's.
    for character in sorted(shapes, key=lambda c: (not shapes[c].isascii(), c != c.casefold(), c)):
        small, shape = character.casefold(), shapes[character]
        if len(small) == 1 and not small.isascii() and small != shape:
            chosen = letters.setdefault(small, shape)
            if chosen.isascii() and not shape.isascii():
                letters.setdefault(shape, chosen)
    letters = {letter: letters.get(shape, shape) for letter, shape in letters.items()}
    before_folding, symbols = {}, {}
    for character, shape in shapes.items():
        plain = unicodedata.normalize("NFKC", character).casefold().replace("l", "i")
        if shape.isascii() and letters.get(plain, plain) != shape:
            before_folding[character] = shape
        if shape.isascii() and unicodedata.category(character)[0] in "SP":
            symbols[character] = shape
    return LookAlikes(letters, before_folding, symbols)
