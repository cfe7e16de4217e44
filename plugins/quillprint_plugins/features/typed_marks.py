"""Punctuation as the writer typed it, between masked words."""

from typing import ClassVar

import attrs
import numpy as np

from quillprint import option
from quillprint.features.extractor import NgramExtractor
from quillprint.symbols import Symbols
from quillprint.text.tokens import Tokens
from quillprint_plugins.features.frames import MASKS, shapes_of

# Word processors curl quotation marks unasked, so that says nothing of the writer.
_STRAIGHT = str.maketrans(dict.fromkeys("“”„‟", '"') | dict.fromkeys("‘’‚‛", "'"))


@attrs.frozen
class TypedMarks(NgramExtractor):
    """Counts of n-grams of punctuation marks as typed, with their spacing and every word masked.

    Unlike the other features it tells "--" from "—", and "..." from "…". That identifies people
    who type their own texts; in edited texts it identifies the edition. Line ends, and whether
    quotation marks are straight or curly, make no difference.
    """

    separator: ClassVar[str] = ""

    n: int | tuple[int, ...] = option(
        (1, 2, 3), "The n-gram's size, or several.", at_least=1, at_most=32
    )

    def symbols(self, text: Tokens) -> Symbols:
        places = np.flatnonzero(text.lexicon.is_punctuation.take(text.ids))
        spans = map(slice, text.starts[places].tolist(), text.ends[places].tolist())
        typed = Symbols.of(list(map(text.document.text.__getitem__, spans)))
        kinds = Symbols.of([*MASKS, *(mark.translate(_STRAIGHT) for mark in typed.labels)])
        ids = shapes_of(text.lexicon).ids.take(text.ids)
        ids[places] = kinds.ids[len(MASKS) :][typed.ids]
        spaces = [" "] * len(MASKS) + ["␣"] * (len(kinds.labels) - len(MASKS))
        pairs = zip(kinds.labels, spaces, strict=True)
        labels = [spelt for label, space in pairs for spelt in (label, space + label)]
        return Symbols(2 * ids + text.spaced, labels)
