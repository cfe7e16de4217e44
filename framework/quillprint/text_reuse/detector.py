"""The contract of a reuse detector, with the comparison that it gets and the findings it yields."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar, Protocol, TypeAlias

import attrs

from quillprint.arrays import Floats, Ints
from quillprint.components import Component
from quillprint.documents import Document
from quillprint.text.tokenizer import Tokenizer
from quillprint.text.tokens import Tokens
from quillprint.text_reuse.postings import Postings as Postings
from quillprint.text_reuse.postings import distinct as distinct
from quillprint.text_reuse.postings import shards as shards
from quillprint.text_reuse.result import CommonText as CommonText
from quillprint.text_reuse.result import Passage as Passage
from quillprint.text_reuse.result import SentencePair as SentencePair
from quillprint.text_reuse.result import Span as Span
from quillprint.text_reuse.result import covered as covered
from quillprint.text_reuse.result import is_common_text as is_common_text
from quillprint.workers import Workers


class EmbeddedArchive(Protocol):
    """The vectors that a detector's `embed` gave for the sentences of an archive's documents."""

    def without_vectors(self) -> list[int]:
        """Return the numbers of the documents that were added by a recipe that embeds nothing."""

    def vectors(self, number: int) -> Floats:
        """Return a document's vectors, each of length 1, to about two decimal places."""

    def nearest(self, vectors: Floats, count: int) -> tuple[Ints, Ints, Ints, Floats]:
        """Find, approximately, up to `count` stored sentences for each vector.

        The arrays have an entry for each: the vector's row, the document's number, the sentence's
        number in it, and a distance.
        """


class Archive(Protocol):
    """A store of numbered sources, too many to load, that is searched by a detector's keys."""

    def __len__(self) -> int: ...

    def postings(self, keys: Ints) -> Postings:
        """Return the documents that hold these keys, which must be sorted and distinct."""

    def id(self, number: int) -> str:
        """Return the id of the document with this number."""

    def document(self, number: int) -> Document:
        """Load the document with this number."""

    def numbers(self) -> list[int]:
        """Return the numbers of all the documents, in ascending order."""

    def embedded(self, name: str | None) -> EmbeddedArchive | None:
        """Return the archive's vectors, if it has them from a detector with this `embedding`."""


@attrs.frozen(eq=False)
class Comparison:
    """Each of `documents` is compared with each source, or without sources with the others."""

    documents: Sequence[Document]
    tokenizer: Tokenizer
    sources: Sequence[Document] | None = None
    # In place of `sources`, and only for a detector whose `scheme` it was built with.
    archive: Archive | None = None
    # Where given, only these are compared: a number in `documents`, and one in `sources`.
    pairs: Sequence[tuple[int, int]] | None = None
    # Templates and prompts, whose text must make no pair.
    ignore: Sequence[Document] = ()
    workers: Workers = attrs.Factory(Workers)

    @property
    def has_sources(self) -> bool:
        """Whether the documents are compared with sources, and not with one another."""
        return self.sources is not None or self.archive is not None


@attrs.frozen
class Match:
    """Two documents with reuse; `b` is the source where there are sources."""

    a: Document
    b: Document
    score: float
    passages: tuple[Passage, ...] = ()
    # The share of each one's words that are matched; by default, of its characters in passages.
    shares: tuple[float, float] | None = None


@attrs.frozen
class Notice:
    """A warning about the search, such as that a document was too short to be compared."""

    message: str


Finding: TypeAlias = Match | CommonText | Notice


class ReuseDetector(Component):
    """The base class of reuse detectors. A subclass writes `detect`."""

    kind: ClassVar[str] = "reuse_detector"
    # If it does not, a search warns of texts in different languages.
    finds_translations: ClassVar[bool] = False

    @abstractmethod
    def detect(self, comparison: Comparison) -> Iterator[Finding]:
        """Yield each finding as soon as it is known, and each pair once."""

    def rank(self, comparison: Comparison) -> Iterator[Match]:
        """Yield pairs on both sides of the threshold, for a curve of F1. Passages are optional."""
        return (found for found in self.detect(comparison) if isinstance(found, Match))

    def adapt(self, tokenizer: Tokenizer) -> Tokenizer:
        """Return the tokenizer that it searches and indexes with, given the recipe's."""
        return tokenizer

    @property
    def scheme(self) -> str | None:
        """A name for what `fingerprints` computes, to change whenever that does.

        A detector without one cannot build an index, and is given all of one as its sources.
        """
        return None

    def fingerprints(self, texts: Sequence[Tokens]) -> list[Ints]:
        """Return the keys to index each text by, as integers below `2 ** Postings.KEY_BITS`."""
        raise NotImplementedError

    @property
    def embedding(self) -> str | None:
        """The name and revision of what `embed` computes, if an index is to keep its vectors."""
        return None

    def embed(
        self, documents: Sequence[Document], tokenizer: Tokenizer, workers: Workers
    ) -> list[Floats]:
        """Return each document's vectors, a row for each sentence, with signs that tell apart."""
        raise NotImplementedError
