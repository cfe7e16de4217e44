"""A document: the text as it was decoded, and where it came from."""

import hashlib
from functools import cached_property
from typing import TYPE_CHECKING

import attrs

from quillprint.text.gutenberg import own_ranges

if TYPE_CHECKING:
    from quillprint.text.annotation import Annotation

_GUTENBERG = "Project Gutenberg's header and licence are not counted."


@attrs.frozen
class Document:
    """One text. Every offset in a result counts code points in `text`."""

    id: str
    text: str = attrs.field(repr=lambda text: repr(text[:60] + "…" * (len(text) > 60)))
    author: str | None = None
    # What the reader has to say about this text; every result about it repeats them.
    warnings: tuple[str, ...] = ()
    # The tokens, lemmas and syntax that the file came with, as CoNLL-U does.
    annotation: "Annotation | None" = attrs.field(default=None, eq=False, repr=False, kw_only=True)
    # The (start, end) of each stretch that is the author's; the rest gives no tokens.
    own_ranges: tuple[tuple[int, int], ...] = attrs.field(init=False, eq=False, repr=False)

    def __attrs_post_init__(self) -> None:
        object.__setattr__(self, "own_ranges", own_ranges(self.text))
        if self.own_ranges != ((0, len(self.text)),):
            others = (note for note in self.warnings if not note.endswith(_GUTENBERG))
            object.__setattr__(self, "warnings", (*others, f"{self.id}: {_GUTENBERG}"))

    @cached_property
    def sha256(self) -> str:
        """The hash of the text in UTF-8."""
        return hashlib.sha256(self.text.encode("utf-8", "surrogatepass")).hexdigest()
