"""Cutting a document into the units between which its style may change."""

import re
from functools import cached_property
from typing import Literal, TypeAlias, get_args

import attrs
import numpy as np

from quillprint.arrays import Ints
from quillprint.errors import InputError, suggest
from quillprint.segmentation.segmenter import Units
from quillprint.text.tokens import Tokens

Unit: TypeAlias = Literal["paragraph", "sentence", "line", "file"]

_LINE_END = re.compile("\r?\n")


@attrs.frozen(eq=False)
class UnitLayout:
    """A document's units as the user counts them, including those without words."""

    tokens: Tokens
    unit: Unit
    bounds: Ints  # (units + 1,), in tokens
    spans: Ints  # (units, 2), in code points
    names: tuple[str, ...] = ()  # of the files, where they are the units

    def __len__(self) -> int:
        return len(self.spans)

    @cached_property
    def words(self) -> Ints:
        """The number of words in each unit."""
        return np.diff(np.append(0, np.cumsum(self.tokens.is_word))[self.bounds])

    @cached_property
    def worded(self) -> Ints:
        """The units that have a word in them."""
        return np.flatnonzero(self.words)

    @cached_property
    def units(self) -> Units:
        """The units that a segmenter sees. A unit without words joins the one before it."""
        inner = self.bounds[self.worded[1:]]
        return Units(self.tokens, np.concatenate([[0], inner, [len(self.tokens)]]))


def check_unit(unit: str) -> None:
    if unit not in get_args(Unit):
        raise InputError(f'unit: there is no unit "{unit}".{suggest(str(unit), get_args(Unit))}')


def lay_out(tokens: Tokens, unit: Unit) -> UnitLayout:
    """Cut a document into paragraphs, sentences or lines."""
    if not len(tokens):
        return UnitLayout(tokens, unit, np.zeros(2, int), np.zeros((1, 2), int))
    if unit == "line":
        # Line feeds at the very end close the last line and open none.
        text = tokens.document.text.rstrip()
        ends = [offset for match in _LINE_END.finditer(text) for offset in match.span()]
        spans = np.array([0, *ends, len(text)]).reshape(-1, 2)
        bounds = np.append(np.searchsorted(tokens.starts, spans[:, 0]), len(tokens))
        return UnitLayout(tokens, unit, bounds, spans)
    bounds = tokens.paragraphs if unit == "paragraph" else tokens.sentences
    spans = np.c_[tokens.starts[bounds[:-1]], tokens.ends[bounds[1:] - 1]]
    return UnitLayout(tokens, unit, bounds, spans)
