"""From the pieces that a reader finds to the text that a person sees, and the hidden passages."""

import enum
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple, TypeAlias

from quillprint import Document
from quillprint.reading.source import FileInfo
from quillprint_plugins.readers.extraction.generated_lists import is_entry
from quillprint_plugins.readers.extraction.paragraphs import LINE, PARAGRAPH, UNSPACED, lay_out
from quillprint_plugins.readers.extraction.visibility import is_invisible


class Hidden(NamedTuple):
    """Text that cannot be seen, and the size in points at which it takes room; 0 if none."""

    text: str
    points: float


class Generated(enum.Enum):
    """The bounds of a list that the program is said to have written."""

    START = 1
    END = -1


Piece: TypeAlias = str | Hidden | Generated

# A letter is about half as wide as its size, and a space in ordinary type 2.5 points or more.
_POINTS_OF_A_GAP = 5
# Stands where hidden text left no gap. No markup can hold this character.
_JOINT = "\0"
# No word is this long, so the hidden letters in it stood for spaces, however small they were.
_LONGEST_WORD = 30
_JOINED = re.compile(r"(?<!\S)[^\s\0]*+\0\S*")
# A real list may have a note, or a few entries of an odd shape.
_STRAY_WORDS_IN_LISTS = 100
# Slow to compile, so left to `re` until it is needed.
_UNSPACED = f"[{UNSPACED}]"


def document_of(
    name: str,
    pieces: Iterable[Piece],
    file: FileInfo | None = None,
    *,
    collapse: bool = False,
    warnings: Iterable[str] = (),
) -> Document:
    """The document that these pieces make. `collapse` is as for `lay_out`."""
    listed: Counter[bool] = Counter()
    text, hidden = separate(_without_entries(pieces, listed), collapse=collapse)
    disguises: tuple[str, ...] = ()
    if listed[False] > max(listed[True], _STRAY_WORDS_IN_LISTS):
        disguises = ("prose marked as a bibliography or table of contents",)
        warnings = (
            *warnings,
            f"{name}: {listed[False]:,} words of prose stand inside a table of contents or a "
            "bibliography, where checks do not look. They are read. This can be a disguise.",
        )
    return Document(
        name, text, warnings=tuple(warnings), hidden=hidden, disguises=disguises, file=file
    )


def separate(pieces: Iterable[Piece], *, collapse: bool = False) -> tuple[str, tuple[str, ...]]:
    """The visible text, laid out, and the hidden passages.

    Words stay apart where the hidden text between them looks like a space, and are joined where
    it takes no room.
    """
    shown, hidden = [""], []
    passage: list[Hidden] = []
    for kind, group in groupby(pieces, type):
        if kind is Hidden:
            passage = list(group)  # type: ignore[arg-type]
            if words := " ".join("".join(piece.text for piece in passage).split()):
                hidden.append(words)
        elif kind is str and (text := "".join(group)):  # type: ignore[arg-type]
            if passage:
                gap = _gap(passage, shown[-1][-1:], text[0])
                text = gap + (text.removeprefix(" ") if shown[-1].endswith(" ") else text)
            shown += filter(None, [text])
            passage = []
    marked = "".join(shown)
    if _JOINT in marked:
        marked = _JOINED.sub(_without_joints, marked)
    return lay_out(marked, collapse=collapse), tuple(hidden)


def _gap(passage: list[Hidden], before: str, after: str) -> str:
    """What stands in place of a hidden passage between two visible characters."""
    drawn = "".join(piece.text for piece in passage if piece.points)
    if LINE in drawn:
        return LINE
    if not before.strip() or not after.strip() or after in ".,;:!?)":
        return ""
    is_wide = (
        sum(len(piece.text) * piece.points for piece in passage) >= _POINTS_OF_A_GAP
        or any(not is_invisible(None, None, piece.points) for piece in passage)
        or (" " in drawn and not drawn.isspace())
    )
    if re.match(_UNSPACED, before) and re.match(_UNSPACED, after) and not drawn.isspace():
        return ""
    return " " if is_wide else _JOINT


def _without_joints(word: re.Match[str]) -> str:
    joined = word[0].replace(_JOINT, "")
    is_phrase = len(joined) > _LONGEST_WORD and not re.search(_UNSPACED, joined)
    return word[0].replace(_JOINT, " ") if is_phrase else joined


def _without_entries(pieces: Iterable[Piece], words: Counter[bool]) -> Iterator[str | Hidden]:
    """Leave out a generated list's entries. Prose is kept, or it could be hidden from us there.

    `words` counts the words in lists, by whether their paragraph is an entry.
    """
    depth = 0
    paragraph: list[str | Hidden] = []
    for piece in pieces:
        if isinstance(piece, Generated):
            depth = max(depth + piece.value, 0)
        elif not depth:
            yield piece
            continue
        elif piece != PARAGRAPH:
            paragraph.append(piece)
            continue
        text = "".join(part if isinstance(part, str) else part.text for part in paragraph)
        words[is_left_out := is_entry(text)] += len(text.split())
        if not is_left_out:
            yield from paragraph
        paragraph = []
        if piece == PARAGRAPH:
            yield PARAGRAPH
    yield from paragraph
