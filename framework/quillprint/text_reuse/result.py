"""What a search for reuse finds: pairs with their passages, and common text."""

from collections.abc import Iterable, Iterator
from typing import Literal, TypeAlias

import attrs

from quillprint.documents import Document
from quillprint.results import NOT_IN_JSON, Result

# Start and end, in code points of a document's text; the end is exclusive.
Span: TypeAlias = tuple[int, int]


@attrs.frozen
class SentencePair:
    """A sentence or two of one document, and those of the other that say the same."""

    a: Span
    b: Span
    # The cosine of their embeddings.
    similarity: float


@attrs.frozen
class Passage:
    """A range of one document, and the range of the other that it matches."""

    a: Span
    b: Span
    # Verbatim: the same words in the same order, whatever their case and punctuation.
    # Paraphrased and translated passages are matched by meaning, sentence by sentence.
    kind: Literal["verbatim", "reworded", "paraphrased", "translated"] = "reworded"
    # The share of its words that are matched, where the detector knows it; or the mean similarity
    # of its `sentences`.
    similarity: float | None = None
    # Whether it stands in quotation marks, in each document.
    a_quoted: bool = False
    b_quoted: bool = False
    # What one side has that could hide a copy, such as "look-alike letters".
    disguises: tuple[str, ...] = ()
    # The sentences that correspond, in order, if it was matched by meaning.
    sentences: tuple[SentencePair, ...] = ()

    def turned(self) -> "Passage":
        """Return the same passage with its two documents exchanged."""
        return attrs.evolve(
            self,
            a=self.b,
            b=self.a,
            a_quoted=self.b_quoted,
            b_quoted=self.a_quoted,
            sentences=tuple(attrs.evolve(s, a=s.b, b=s.a) for s in self.sentences),
        )


@attrs.frozen(kw_only=True)
class Pair(Result):
    """Two documents with reuse. `b` is the source where sources were given."""

    a: str
    b: str
    score: float
    # The share of each document's words that are matched in a passage.
    a_share: float
    b_share: float
    passages: tuple[Passage, ...]
    # Whether both texts have the same author, as a draft and its final version do.
    same_author: bool = False
    # The disguises of all its passages.
    disguises: tuple[str, ...] = ()
    b_is_source: bool = attrs.field(default=False, repr=False, metadata=NOT_IN_JSON)
    documents: tuple[Document, Document] = attrs.field(repr=False, metadata=NOT_IN_JSON)

    def is_quotation(self, passage: Passage) -> bool:
        """Return whether each text that may be the copy has the passage in quotation marks."""
        return passage.a_quoted and (self.b_is_source or passage.b_quoted)

    @property
    def notes(self) -> tuple[str, ...]:
        """What a table of pairs says beside this one."""
        return (f"same author ({self.documents[0].author})",) * self.same_author + self.disguises

    def texts(self, passage: Passage) -> tuple[str, str]:
        """Return the passage's text in `a` and in `b`."""
        a, b = self.documents
        return a.text[slice(*passage.a)], b.text[slice(*passage.b)]


@attrs.frozen
class CommonText:
    """A passage that so many documents hold that it makes no pairs."""

    text: str
    # The id of every document that holds it.
    documents: tuple[str, ...]
    # The document that `text` is taken from, and where.
    id: str
    span: Span


def is_common_text(record: object) -> bool:
    """Whether a JSON value is a line of the file that `reuse --common` writes."""
    return isinstance(record, dict) and record.keys() == attrs.fields_dict(CommonText).keys()


@attrs.frozen(kw_only=True)
class Reuse(Result):
    """All that one search found.

    Iterating over it gives the pairs, the highest score first and those of one author last.
    """

    pairs: tuple[Pair, ...]
    common: tuple[CommonText, ...]
    # How many documents were checked, and against how many sources; None where none were given.
    checked: int
    sources: int | None
    # The checked documents, for the view by text.
    documents: tuple[Document, ...] = attrs.field(default=(), repr=False, metadata=NOT_IN_JSON)

    def __iter__(self) -> Iterator[Pair]:
        return iter(self.pairs)

    def __len__(self) -> int:
        return len(self.pairs)

    def __getitem__(self, number: int) -> Pair:
        return self.pairs[number]


def covered(spans: Iterable[Span]) -> int:
    """Count the positions that lie in at least one of the spans."""
    total = reached = 0
    for start, end in sorted(spans):
        total += max(0, end - max(start, reached))
        reached = max(reached, end)
    return total
