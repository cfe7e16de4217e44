"""A document: the text as it was decoded, and where it came from."""

import hashlib
from functools import cached_property
from typing import TYPE_CHECKING

import attrs

from quillprint.documents.gutenberg import own_ranges
from quillprint.errors import counted

if TYPE_CHECKING:
    from quillprint.annotation import Annotation

_GUTENBERG = "Project Gutenberg's header and licence are not counted."
_HIDDEN = "Hidden text can be a disguise, so look at the file itself."
_CHARACTERS_OF_EXAMPLE = 40


@attrs.frozen(kw_only=True)
class FileInfo:
    """The file that a document was read from, and what that file says of itself.

    A reader gives the facts that its format records, and the framework adds `name` and `sha256`.
    Anyone can edit such facts, so `author` is never taken for the author of the text.
    """

    name: str = ""
    # The hash of the file's own bytes, as `sha256sum` prints it.
    sha256: str = ""
    author: str | None = None
    last_editor: str | None = None
    # Dates are in ISO 8601, with a time zone only where the file gives one.
    created: str | None = None
    modified: str | None = None
    program: str | None = None
    editing_seconds: int | None = None


@attrs.frozen
class Sender:
    """Who sent a message, as a chat or an e-mail names them. Either part may be empty."""

    name: str
    # An e-mail address in lower case, or the id of an account.
    address: str = ""

    @property
    def label(self) -> str:
        """The name, or the address where there is none."""
        return self.name or self.address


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
    # The passages that the reader left out of `text` because a person cannot see them.
    hidden: tuple[str, ...] = attrs.field(default=(), repr=False, kw_only=True)
    # The names of any other tricks by which the file could keep its text from being checked.
    disguises: tuple[str, ...] = attrs.field(default=(), repr=False, kw_only=True)
    # None for a text that was not read from a file.
    file: FileInfo | None = attrs.field(default=None, eq=False, repr=False, kw_only=True)
    # None unless the text is a message of a chat or an e-mail.
    sender: Sender | None = attrs.field(default=None, eq=False, repr=False, kw_only=True)
    # Whether Project Gutenberg's header and licence count as the author's.
    keep_gutenberg: bool = attrs.field(default=False, repr=False, kw_only=True)
    # The (start, end) of each stretch that is the author's; the rest gives no tokens.
    own_ranges: tuple[tuple[int, int], ...] = attrs.field(init=False, eq=False, repr=False)

    def __attrs_post_init__(self) -> None:
        whole = ((0, len(self.text)),)
        ranges = whole if self.keep_gutenberg else own_ranges(self.text)
        object.__setattr__(self, "own_ranges", ranges)
        if ranges != whole:
            self._warn_once(_GUTENBERG)
        if self.hidden:
            self._warn_once(_HIDDEN, _describe_hidden(self.hidden))

    def with_gutenberg(self) -> "Document":
        """This document with Project Gutenberg's header and licence counted, if it has them."""
        if self.own_ranges == ((0, len(self.text)),):
            return self
        others = tuple(note for note in self.warnings if not note.endswith(_GUTENBERG))
        return attrs.evolve(self, warnings=others, keep_gutenberg=True)

    def _warn_once(self, ending: str, beginning: str = "") -> None:
        """Replace the warning with this ending, which a copy of a document already has."""
        others = (note for note in self.warnings if not note.endswith(ending))
        object.__setattr__(self, "warnings", (*others, f"{self.id}: {beginning}{ending}"))

    @cached_property
    def sha256(self) -> str:
        """The hash of the text in UTF-8."""
        return hashlib.sha256(self.text.encode("utf-8", "surrogatepass")).hexdigest()


def _describe_hidden(passages: tuple[str, ...]) -> str:
    words = " ".join(passages).split()
    example = " ".join(words[:_CHARACTERS_OF_EXAMPLE])
    if len(example) > _CHARACTERS_OF_EXAMPLE:
        example = example[:_CHARACTERS_OF_EXAMPLE] + "…"
    amount, places = counted(len(words), "word"), counted(len(passages), "place")
    return f'has hidden text, which is left out: {amount} in {places} ("{example}"). '
