"""Reading groups of synonyms: from Cilin, from a MyThes `.dat` file, or from a plain list."""

import csv
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import attrs

from quillprint import InputError
from quillprint.reading.source import Source

Group = tuple[str, ...]

# The largest published thesaurus, English WordNet as MyThes, has 19 MB.
MOST_THESAURUS_BYTES = 200_000_000

# "=" marks synonyms, "#" related words, and "@" a word that stands alone.
_CILIN_LINE = re.compile(r"\s*[A-Z][a-z]\d\d[A-Z]\d\d\s*([=#@])(.*)")
# Some editions keep the headings of the upper levels.
_CILIN_HEADING = re.compile(r"\s*[A-Z]([a-z](\d\d[A-Z]?)?)?(\s|$)")
_MYTHES_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*([\w-]+)[ \t]*[\r\n]\s*[^|\r\n]*\|\d")
_MYTHES_HEAD = re.compile(r"([^|]*)\|(\d{1,6})")
# MyThes has no field for a relation, so its files name it in brackets, after a word or a line.
_OTHER_RELATION = re.compile(
    r"\((?:(?:generic|similar|related) term|antonym\w*|(?:сходный|связанный) термин|антоним"
    r"|oberbegriff|unterbegriff|gegenteil)\)",
    re.IGNORECASE,
)
_REMARK = re.compile(r"\([^()]*\)")
_LINE_END = re.compile(r"\r\n?|\n")
_SEPARATORS = str.maketrans(dict.fromkeys("\t;，、；", ","))


def user_file(written: str, most_bytes: int) -> Source:
    """Read a word list from the path that a recipe gives, expanding `~`."""
    path = Path(os.path.expanduser(written))  # noqa: PTH111, as `Path`'s raises for an unknown user
    return attrs.evolve(Source.of(path, most_bytes=most_bytes), name=written)


def parse_thesaurus(source: Source) -> list[Group]:
    """Return the groups of two words or more. The format is detected from the content."""
    if start := _MYTHES_START.match(source.data):
        source = attrs.evolve(source, encoding=start[1].decode().removeprefix("microsoft-"))
    lines = _LINE_END.split(source.text())
    filled = [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()]
    if any(_MYTHES_HEAD.fullmatch(line) for _, line in filled[:3]):
        groups = _distinct(_mythes(filled, source.name))
    elif any(_CILIN_LINE.match(line) for _, line in filled):
        groups = _distinct(_cilin(filled, source.name))
    else:
        groups = plain_groups(lines, source.name)
    if not groups:
        raise InputError(
            f"{source.name}: no group of synonyms in it. Give a Cilin file, a MyThes .dat file, "
            "or a list with one group on each line and commas between its words."
        )
    return groups


def plain_groups(lines: Iterable[str], name: str) -> list[Group]:
    """Parse one group from each line. Spaces separate words only if no line has a comma or tab."""
    rows = [line.translate(_SEPARATORS) for line in lines if not line.lstrip().startswith("#")]
    if not any("," in row for row in rows):
        return _distinct(row.split() for row in rows)
    try:
        return _distinct(next(csv.reader([row], skipinitialspace=True)) for row in rows)
    except csv.Error as error:
        raise InputError(f"{name}: not a list of synonyms: {error}.") from None


def _cilin(lines: Sequence[tuple[int, str]], name: str) -> Iterator[list[str]]:
    for number, line in lines:
        if match := _CILIN_LINE.match(line):
            if match[1] == "=":
                yield match[2].translate(_SEPARATORS).replace(",", " ").split()
        elif not (line.startswith("#") or _CILIN_HEADING.match(line)):
            raise InputError(f'{name}, line {number}: a Cilin line starts like "Aa01A01=".')


def _mythes(lines: Sequence[tuple[int, str]], name: str) -> Iterator[list[str]]:
    """Parse MyThes entries: a line "word|senses", then a line "label|word|..." for each sense."""
    place = 0 if "|" in lines[0][1] else 1
    while place < len(lines):
        number, line = lines[place]
        if not (head := _MYTHES_HEAD.fullmatch(line)):
            raise InputError(
                f'{name}, line {number}: a MyThes entry starts with "word|number of senses". '
                "Is this the .dat file, and is the number of the entry before it right?"
            )
        senses = lines[place + 1 : place + 1 + int(head[2])]
        if len(senses) < int(head[2]):
            raise InputError(f"{name}, line {number}: the file ends inside this entry.")
        for _, sense in senses:
            label, *words = sense.split("|")
            if not _OTHER_RELATION.search(label):
                yield [
                    _REMARK.sub("", word) if "(" in word else word
                    for word in (head[1], *words)
                    if "(" not in word or not _OTHER_RELATION.search(word)
                ]
        place += 1 + len(senses)


def _distinct(rows: Iterable[Iterable[str]]) -> list[Group]:
    groups = (tuple(dict.fromkeys(filter(None, map(str.strip, row)))) for row in rows)
    return [group for group in groups if len(group) > 1]
