"""A document: the text as it was decoded, and where it came from."""

import hashlib
from functools import cached_property

import attrs


@attrs.frozen
class Document:
    """One text. Every offset in a result counts code points in `text`."""

    id: str
    text: str = attrs.field(repr=lambda text: repr(text[:60] + "…" * (len(text) > 60)))
    author: str | None = None
    # What the reader has to say about this text; every result about it repeats them.
    warnings: tuple[str, ...] = ()

    @cached_property
    def sha256(self) -> str:
        """The hash of the text in UTF-8."""
        return hashlib.sha256(self.text.encode("utf-8", "surrogatepass")).hexdigest()
