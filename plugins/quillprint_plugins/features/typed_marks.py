"""Punctuation as the writer typed it, between masked words."""

from itertools import chain
from typing import ClassVar

import attrs
import numpy as np

from quillprint import option
from quillprint.features.extractor import NgramExtractor
from quillprint.text.tokens import Symbols, Tokens
from quillprint_plugins.features.frames import MASKS, shapes_of

# The marks that the tokenizer normalizes, so that their typed form must be read from the text.
_FOLDED = frozenset("\"'-…")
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
        typed = text.memo("typed marks", _typed)
        return Symbols(typed.ids.take(text.positions) + text.spaced, typed.labels)


def _typed(whole: Tokens) -> Symbols:
    """Return each token's symbol. Adding 1 to an id gives the same symbol after a space."""
    shapes = shapes_of(whole.lexicon)
    ids = shapes.ids.take(whole.ids)
    places = np.flatnonzero(np.array([label in _FOLDED for label in shapes.labels]).take(ids))
    spans = map(slice, whole.starts[places].tolist(), whole.ends[places].tolist())
    typed = Symbols.of(list(map(whole.document.text.__getitem__, spans)))
    kinds = Symbols.of([*shapes.labels, *(mark.translate(_STRAIGHT) for mark in typed.labels)])
    ids[places] = kinds.ids[len(shapes.labels) :][typed.ids]
    spaced = (f" {label}" if label in MASKS else f"␣{label}" for label in kinds.labels)
    return Symbols(2 * ids, [*chain.from_iterable(zip(kinds.labels, spaced, strict=True))])
