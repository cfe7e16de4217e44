"""Tricks that hide a copy from a program but not from a reader: undoing and naming them."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from quillprint.text.tokenizer import normalize
from quillprint.text_reuse.detector import Span
from quillprint_plugins.reuse.folding import skeleton, without_accents
from quillprint_plugins.reuse.look_alikes import look_alikes

_LEFT_TO_RIGHT, _RIGHT_TO_LEFT = "\u202d", "\u202e"
_OVERRIDE = re.compile("([\u202d\u202e])([^\u202c-\u202e\r\n]+)")
_HAIR_SPACES, _THIN_SPACES = "\u200a\u2006", "\u2009\u202f\u205f"
_NARROW = re.compile(rf"[{_HAIR_SPACES}{_THIN_SPACES}](?<=\w.)(?=\w)")
# Narrow spaces stand between words if a line's words would otherwise average more letters.
_LONGEST_MEAN_WORD = 14
# Thin spaces have honest uses, so they must also leave pieces with fewer letters on average.
_SHORTEST_MEAN_WORD = 3.5

_SIGNS = {
    "invisible characters": re.compile(
        "[\u034f\u180e\u200b-\u200d\u2060-\u2064\u206a-\u206f\u2800\u3164\ufeff\uffa0"
        "\U000e0001-\U000e007f]|[\u200e\u200f\ufe00-\ufe0f](?<=\\w.)(?=\\w)"
    ),
    "soft hyphens": re.compile("\u00ad"),
}
# A stray one is a slip of the keyboard or of a converter.
_LEAST_SIGNS = 3
_WORD = re.compile(r"\w+")
_ASCII_SWAP = re.compile(r"[I01](?:(?<=[a-z].)|(?=[a-z]))")


def as_seen(text: str) -> str:
    """Return the text as a reader sees it, with the same length.

    Text that a direction override reverses is turned around, a narrow space inside a word becomes
    a zero-width one, and a symbol that stands for a letter becomes that letter.
    """
    if text.isascii():
        return text
    pieces: list[str] = []
    done = 0
    for start, end in _reversed_runs(text):
        pieces += text[done:start], text[start:end][::-1]
        done = end
    text = "".join([*pieces, text[done:]])
    if any(space in text for space in _HAIR_SPACES + _THIN_SPACES):
        text = "\n".join(map(_with_whole_words, text.split("\n")))
    for symbol, letter in look_alikes().symbols.items():
        if symbol in text:
            text = re.sub(rf"{symbol}(?:(?=[^\W\d])|(?<=[^\W\d].))", letter, text)
    return text


def stored_span(text: str, span: Span) -> Span:
    """Return the range of a text that holds this range of `as_seen(text)`."""
    start, end = span
    for first, last in _reversed_runs(text):
        if first <= start and end <= last:
            return first + last - end, first + last - start
        if first < end and start < last:
            span = min(span[0], first), max(span[1], last)
    return span


def disguises(one: str, other: str, seen: tuple[str, str]) -> tuple[str, ...]:
    """Name the tricks that only one of two matching passages has. `seen` has both as seen."""
    if one == other:
        return ()
    is_unusual = any(not text.isascii() and _unusual().search(text) for text in (one, other))
    may_be_swapped = is_unusual or _has_ascii_swaps(*seen)
    found = ["look-alike letters"] * (may_be_swapped and _swapped_words(*seen) >= _LEAST_SIGNS)
    if is_unusual:
        for name, sign in _SIGNS.items():
            if abs(len(sign.findall(one)) - len(sign.findall(other))) >= _LEAST_SIGNS:
                found.append(name)
        for name, marks in (
            ("narrow spaces", _HAIR_SPACES + _THIN_SPACES),
            ("look-alike letters", "".join(look_alikes().symbols)),
        ):
            undone = [
                sum(stored.count(mark) - shown.count(mark) for mark in marks if mark in stored)
                for stored, shown in zip((one, other), seen, strict=True)
            ]
            found += [name] * (abs(undone[0] - undone[1]) >= _LEAST_SIGNS)
    return tuple(dict.fromkeys(found))


def is_reversed(text: str, span: Span) -> bool:
    """Return whether any of this range is stored backwards."""
    return any(first < span[1] and span[0] < last for first, last in _reversed_runs(text))


def _reversed_runs(text: str) -> Iterator[Span]:
    """Yield the ranges that an override shows against the direction of their script."""
    if _RIGHT_TO_LEFT in text or _LEFT_TO_RIGHT in text:
        for run in _OVERRIDE.finditer(text):
            directions = set(map(unicodedata.bidirectional, set(run[2])))
            if directions.isdisjoint(("R", "AL")) == (run[1] == _RIGHT_TO_LEFT):
                yield run.span(2)


def _with_whole_words(line: str) -> str:
    joined, count = _NARROW.subn("\u200b", line)
    if not count:
        return line
    letters = sum(map(str.isalnum, line))
    has_hair_spaces = any(space in line for space in _HAIR_SPACES)
    is_split = has_hair_spaces or letters < _SHORTEST_MEAN_WORD * len(line.split())
    return joined if is_split and letters <= _LONGEST_MEAN_WORD * len(joined.split()) else line


@cache
def _unusual() -> re.Pattern[str]:
    """Return a pattern for all but the Latin letters and the punctuation that no disguise uses."""
    table = look_alikes()
    usual = set(map(chr, [*range(0x180), *range(0x2010, 0x2028)]))
    swapped = {"\u00ad", *table.letters, *table.before_folding, *table.symbols}
    usual = {character for character in usual if without_accents(character) not in swapped}
    return re.compile(f"[^{re.escape(''.join(sorted(usual)))}]")


def _has_ascii_swaps(one: str, other: str) -> bool:
    """Return whether "I", a digit or "rn" may stand for another letter in either passage."""
    signs = abs(one.count("rn") - other.count("rn")), len(_ASCII_SWAP.findall(f"{one} {other}"))
    return max(signs) >= _LEAST_SIGNS


def _swapped_words(one: str, other: str) -> int:
    """Count the words that look like one of the other passage, but have other letters."""
    # Most words are spelt alike in both, and need not be normalized.
    ours, theirs = set(one.split()), set(other.split())
    ours, theirs = (
        set(_WORD.findall(without_accents(normalize(" ".join(own)))))
        for own in (ours - theirs, theirs - ours)
    )
    words = sorted(ours ^ theirs)
    shapes: dict[str, dict[bool, str]] = {}
    for word, shape in zip(words, skeleton(" \n".join(words)).split(" \n"), strict=False):
        shapes.setdefault(shape, {})[word in ours] = word
    return sum(_is_swap(*sides.values()) for sides in shapes.values() if len(sides) == 2)


def _is_swap(one: str, other: str) -> bool:
    if one.upper() == other.upper() or one.casefold() == other.casefold():
        return False
    # "fail" and "fall" fold alike, but nobody would take one for the other.
    both = one + other
    return not (both.isascii() and both.isalpha() and both.islower() and len(one) == len(other))
