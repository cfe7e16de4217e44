"""Cutting a document into the units between which its style may change."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import takewhile
from pathlib import PurePath
from typing import Literal, TypeAlias, get_args

import attrs
import numpy as np

from quillprint.arrays import Ints
from quillprint.documents import Document
from quillprint.errors import InputError, suggest
from quillprint.segmentation.segmenter import Units
from quillprint.text.tokens import Tokens

Unit: TypeAlias = Literal["paragraph", "sentence", "line", "file"]

_LINE_END = re.compile("\n")
_BETWEEN_FILES = "\n\n"


@attrs.frozen(eq=False)
class Layout:
    """A document's units as the user counts them: blank lines and rows of asterisks too."""

    tokens: Tokens
    unit: Unit
    bounds: Ints  # (units + 1,), in tokens
    spans: Ints  # (units, 2), in code points
    names: tuple[str, ...] = ()  # of the files, where they are the units

    def __len__(self) -> int:
        return len(self.spans)

    @cached_property
    def worded(self) -> Ints:
        """The units that have a word in them."""
        words = np.append(0, np.cumsum(self.tokens.is_word))
        return np.flatnonzero(np.diff(words[self.bounds]))

    @cached_property
    def units(self) -> Units:
        """What a segmenter sees: a unit without words is part of the one before it."""
        inner = self.bounds[self.worded[1:]]
        return Units(self.tokens, np.concatenate([[0], inner, [len(self.tokens)]]))


def check_unit(unit: str) -> None:
    if unit not in get_args(Unit):
        raise InputError(f'unit: there is no unit "{unit}".{suggest(str(unit), get_args(Unit))}')


def lay_out(tokens: Tokens, unit: Unit) -> Layout:
    """Cut a document into paragraphs, sentences or lines."""
    if not len(tokens):
        return Layout(tokens, unit, np.zeros(2, int), np.zeros((1, 2), int))
    if unit == "line":
        text = tokens.document.text
        # A line feed at the very end closes the last line and opens none.
        feeds = [match.start() for match in _LINE_END.finditer(text, 0, len(text.rstrip()))]
        starts = np.array([-1, *feeds]) + 1
        bounds = np.append(np.searchsorted(tokens.starts, starts), len(tokens))
        return Layout(tokens, unit, bounds, np.c_[starts, [*feeds, len(text.rstrip())]])
    bounds = tokens.paragraphs if unit == "paragraph" else tokens.sentences
    spans = np.c_[tokens.starts[bounds[:-1]], tokens.ends[bounds[1:] - 1]]
    return Layout(tokens, unit, bounds, spans)


def join(files: Sequence[Tokens], warnings: Iterable[str] = ()) -> Layout:
    """Make texts that were tokenized together the units of one document."""
    documents = [file.document for file in files]
    names = tuple(document.id for document in documents)
    whole = Document(
        _shared_name(names),
        _BETWEEN_FILES.join(document.text for document in documents),
        warnings=(*(note for document in documents for note in document.warnings), *warnings),
    )
    lengths = np.array([len(document.text) for document in documents])
    starts = np.cumsum(lengths + len(_BETWEEN_FILES)) - (lengths + len(_BETWEEN_FILES))
    sizes = [len(file) for file in files]
    shifts = np.repeat(starts, sizes)
    tokens = Tokens(
        whole,
        files[0].lexicon,
        np.concatenate([file.ids for file in files]),
        np.concatenate([file.starts for file in files]) + shifts,
        np.concatenate([file.ends for file in files]) + shifts,
    )
    return Layout(tokens, "file", np.cumsum([0, *sizes]), np.c_[starts, starts + lengths], names)


def _shared_name(names: Sequence[str]) -> str:
    """The folder that the files are in, or else the first and the last of them."""
    if len(names) == 1:
        return names[0]
    folders = zip(*(PurePath(name).parts[:-1] for name in names), strict=False)
    shared = [parts[0] for parts in takewhile(lambda parts: len(set(parts)) == 1, folders)]
    return str(PurePath(*shared)) if shared else f"{names[0]} to {names[-1]}"
