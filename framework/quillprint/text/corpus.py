"""Texts by named authors, as a fitted recipe keeps them: a reference, or the candidates' works."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any, Self, TypeVar, overload

import attrs
import numpy as np

from quillprint.annotation import Annotation, Syntax
from quillprint.arrays import Bools, Ints
from quillprint.documents import Document
from quillprint.errors import listed
from quillprint.storage import stored
from quillprint.symbols import Symbols
from quillprint.text.tokenizer import Tokenizer
from quillprint.text.tokens import Tokens

T = TypeVar("T")

# How many results of `Corpus.without` are cached. Each may grow as large as the whole corpus.
_MOST_REDUCED = 2
# An update keeps statistics of the whole corpus, such as each feature's variance. They stand for
# the rest while at most this share of the authors lose texts, and at least so many lose none.
_MOST_AFFECTED, _FEWEST_OTHERS = 1 / 3, 4


@stored("kept annotation")
@attrs.frozen(eq=False)
class StoredAnnotation:
    """An annotation as plain arrays and lists."""

    arrays: tuple[Ints, ...]
    columns: tuple[tuple[Ints, Sequence[str]], ...]

    @classmethod
    def of(cls, given: Annotation | None) -> "StoredAnnotation | None":
        if given is None:
            return None
        syntax = given.syntax
        columns = given.lemmas, syntax.relations, syntax.classes, syntax.morphology
        arrays = given.starts, given.ends, given.sentences, syntax.heads
        return cls(arrays, tuple((column.ids, column.labels) for column in columns))

    def annotation(self) -> Annotation:
        starts, ends, sentences, heads = self.arrays
        lemmas, *rest = (Symbols(*column) for column in self.columns)
        return Annotation(starts, ends, sentences, lemmas, Syntax(heads, *rest))


@stored("corpus")
@attrs.frozen(eq=False, repr=False)
class Corpus(Sequence[Tokens]):
    """A sequence of `Tokens` that can be saved. Once loaded, it tokenizes its texts on demand."""

    tokenizer: Tokenizer | None
    # Each of these five has one entry for each text.
    ids: tuple[str, ...]
    texts: tuple[str, ...]
    authors: tuple[str | None, ...]
    word_counts: tuple[int, ...]
    annotations: tuple[StoredAnnotation | None, ...]
    learnt: dict[Hashable, Any] = attrs.Factory(dict)
    _unsaved: dict[Hashable, Any] = attrs.field(factory=dict, init=False)
    _tokens: dict[None, Sequence[Tokens]] = attrs.field(factory=dict, init=False)
    _reduced: dict[frozenset[int], Any] = attrs.field(factory=dict, init=False)

    @classmethod
    def of(cls, texts: Sequence[Tokens]) -> Self:
        """Make a corpus of texts that were tokenized together."""
        if isinstance(texts, cls):
            return texts
        whole = all(text.whole is text for text in texts)
        corpus = cls(
            texts[0].lexicon.tokenizer if texts else None,
            tuple(text.document.id for text in texts),
            tuple(text.document.text if whole else text.text for text in texts),
            tuple(text.document.author for text in texts),
            tuple(text.word_count for text in texts),
            tuple(StoredAnnotation.of(text.annotation) if whole else None for text in texts),
        )
        corpus._tokens[None] = texts
        return corpus

    @classmethod
    def retokenized(
        cls,
        tokenizer: Tokenizer | None,
        ids: Sequence[str],
        texts: Sequence[str],
        authors: Sequence[str | None],
        annotations: Sequence[StoredAnnotation | None],
    ) -> Self:
        """Make a corpus from the stored fields of another, with nothing that it had learnt."""
        bare = cls(tokenizer, tuple(ids), tuple(texts), tuple(authors), (), tuple(annotations))
        return cls.of(bare[:])

    def __len__(self) -> int:
        return len(self.ids)

    @overload
    def __getitem__(self, where: int) -> Tokens: ...
    @overload
    def __getitem__(self, where: slice) -> Sequence[Tokens]: ...
    def __getitem__(self, where: int | slice) -> Tokens | Sequence[Tokens]:
        if None not in self._tokens:
            self._tokens.setdefault(None, self._tokenize())
        return self._tokens[None][where]

    def _tokenize(self) -> list[Tokens]:
        if not (self.tokenizer and self):
            return []
        # A library's analysis is slow, so the stored one is used again.
        annotations = [kept.annotation() for kept in self.annotations if kept]
        if self.tokenizer.analyzes and len(annotations) == len(self):
            return self.tokenizer.from_annotations(self.documents, annotations)
        return self.tokenizer.tokenize(self.documents)

    @cached_property
    def documents(self) -> list[Document]:
        """The texts as documents, with the annotation of those that were read from CoNLL-U."""
        from_files = self.tokenizer and self.tokenizer.annotated
        annotations = (a.annotation() if a and from_files else None for a in self.annotations)
        parts = zip(self.ids, self.texts, self.authors, annotations, strict=True)
        return [Document(name, text, who, annotation=given) for name, text, who, given in parts]

    @cached_property
    def by_author(self) -> dict[str | int, list[int]]:
        """The positions of each author's texts. A text without an author is keyed by position."""
        places: dict[str | int, list[int]] = {}
        for place, author in enumerate(self.authors):
            places.setdefault(place if author is None else author, []).append(place)
        return places

    @cached_property
    def author_numbers(self) -> Ints:
        """Each text's author, numbered in the order of `by_author`."""
        numbers = np.zeros(len(self), np.intp)
        for number, places in enumerate(self.by_author.values()):
            numbers[places] = number
        return numbers

    def authors_of(self, places: Collection[int]) -> Bools:
        """Mark the authors who wrote any of the texts at these positions."""
        marked = np.zeros(len(self.by_author), bool)
        marked[self.author_numbers[list(places)]] = True
        return marked

    def changes_little_without(self, places: Collection[int]) -> bool:
        """Whether what was learnt from all texts can be updated to leave these out.

        Otherwise it must be learnt again, from `without(places)`.
        """
        if not places:
            return True
        affected, authors = np.count_nonzero(self.authors_of(places)), len(self.by_author)
        return bool(affected <= _MOST_AFFECTED * authors and authors - affected >= _FEWEST_OTHERS)

    def memo(self, key: Hashable, work: Callable[[Self], T], *, save: bool = True) -> T:
        """Compute `work(self)` once for a key. With `save`, fitted folders store the result."""
        table = self.learnt if save else self._unsaved
        if key not in table:
            table.setdefault(key, work(self))
        found: T = table[key]
        return found

    def without(self, places: Collection[int]) -> Self:
        """Return the corpus without the texts at these positions."""
        if not (key := frozenset(places)):
            return self
        if (rest := self._reduced.get(key)) is None:
            kept = [place for place in range(len(self)) if place not in key]

            def pick(column: Sequence[Any]) -> Any:
                return tuple(map(column.__getitem__, kept))

            columns = self.ids, self.texts, self.authors, self.word_counts, self.annotations
            rest = type(self)(self.tokenizer, *map(pick, columns))
            if None in self._tokens:
                rest._tokens[None] = pick(self._tokens[None])
            if len(self._reduced) >= _MOST_REDUCED:
                self._reduced.clear()
            self._reduced[key] = rest
        reduced: Self = rest
        return reduced


def named_works(corpus: Corpus, places: Iterable[int]) -> str:
    """List the texts at these positions, each with its author, for a message."""
    return listed(f"{corpus.ids[place]} ({corpus.authors[place]})" for place in places)
