"""Inferring the unnamed authors of PAN problems, to make folds that share no text."""

from collections.abc import Iterable, Sequence

import attrs
import numpy as np
from scipy import sparse

from quillprint.arrays import Ints
from quillprint.documents import Document
from quillprint.recipes.language import choose_language
from quillprint.recipes.recipe import Recipe
from quillprint.text.duplicates import DuplicateIndex
from quillprint.text.tokens import Tokens
from quillprint.verification.problems import Problem

# A phrase in more files than this is a stock phrase, and would make the work quadratic.
_MOST_FILES = 50


def tokenized(documents: Sequence[Document]) -> list[Tokens]:
    """Tokenize with the language's own tokenizer, so that every recipe gets the same trials."""
    return choose_language(Recipe(), documents).tokenizer.tokenize(documents)


@attrs.frozen
class Copies:
    """Groups the files that are one text: identical, typeset otherwise, or excerpts."""

    _numbers: dict[str, int]

    @classmethod
    def among(cls, documents: Iterable[Document]) -> "Copies":
        distinct = dict(sorted({d.sha256: d for d in documents}.items()))
        texts = tokenized(list(distinct.values()))
        index = DuplicateIndex.of(texts)
        links = [
            (place, other)
            for place, text in enumerate(texts)
            for other in index.find(text, most_holders=_MOST_FILES)
        ]
        numbers = _linked(len(texts), *np.array(links, np.intp).reshape(-1, 2).T)
        return cls(dict(zip(distinct, numbers.tolist(), strict=True)))

    def text_of(self, document: Document) -> int:
        return self._numbers[document.sha256]

    def once_each(self, documents: Iterable[Document]) -> list[Document]:
        """Keep the longest file of each text."""
        ordered = sorted(documents, key=lambda d: (len(d.text), d.sha256, d.author or "", d.id))
        return list({self.text_of(document): document for document in ordered}.values())

    def authors(self, problems: Sequence[Problem]) -> Ints:
        """Number the author of each text, as far as these problems' truth shows them."""
        links = [
            (self.text_of(problem.known[0]), self.text_of(document))
            for problem in problems
            for document in (problem.documents if problem.same else problem.known)
        ]
        first, second = np.array(links, np.intp).reshape(-1, 2).T
        return _linked(len(self._numbers), first, second)


def authors_behind(problems: Sequence[Problem], copies: Copies | None = None) -> list[Document]:
    """Turn the problems' texts into a reference, with each text once and its inferred author.

    One author stands behind many problems. Texts are grouped by the folders that they are known
    in, by copies across folders, and by the truth.
    """
    documents = [document for problem in problems for document in problem.documents]
    copies = copies or Copies.among(documents)
    authors = copies.authors(problems)
    return [
        attrs.evolve(document, author=f"author {authors[copies.text_of(document)] + 1}")
        for document in copies.once_each(documents)
    ]


def _linked(count: int, first: Ints, second: Ints) -> Ints:
    from scipy.sparse.csgraph import connected_components

    links = sparse.coo_array((np.ones(len(first)), (first, second)), (count, count))
    return connected_components(links, directed=False)[1]
