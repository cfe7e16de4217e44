"""The authors behind PAN problems, which name none, and folds that share no text."""

from collections.abc import Iterable, Sequence

import attrs
import numpy as np
from scipy import sparse

from quillprint.arrays import Ints, rank
from quillprint.documents import Document
from quillprint.recipes.recipe import Recipe
from quillprint.text.language import choose_language
from quillprint.text.tokens import Tokens
from quillprint.verification.overlap import shingles
from quillprint.verification.problems import Problem

# Two files are one text where the shorter has this share of its phrases in the other. Unrelated
# texts, even answers to one essay question, stay far below it.
_SHARED = 0.3
# A phrase in more files than this is a stock phrase, and would make the work quadratic.
_MOST_FILES = 50


def tokenized(documents: Sequence[Document]) -> list[Tokens]:
    """By the language's own tokenizer, so that every recipe is given the very same trials."""
    return choose_language(Recipe(), documents).tokenizer.tokenize(documents)


@attrs.frozen
class Copies:
    """Which files are one text: the same, typeset otherwise, or cut from one another."""

    _numbers: dict[str, int]

    @classmethod
    def among(cls, documents: Iterable[Document]) -> "Copies":
        distinct = dict(sorted({d.sha256: d for d in documents}.items()))
        phrases = [np.unique(shingles(text)) for text in tokenized(list(distinct.values()))]
        sizes = np.array(list(map(len, phrases)))
        columns, examples = rank(np.concatenate(phrases))
        files = np.bincount(columns)[columns]
        telling = (files > 1) & (files <= _MOST_FILES)
        places = np.repeat(np.arange(len(sizes)), sizes)[telling], columns[telling]
        having = sparse.csr_array((np.ones(telling.sum()), places), (len(sizes), len(examples)))
        shared = (having @ having.T).tocoo()
        close = shared.data >= _SHARED * np.minimum(sizes[shared.row], sizes[shared.col])
        numbers = _linked(len(sizes), shared.row[close], shared.col[close])
        return cls(dict(zip(distinct, numbers.tolist(), strict=True)))

    def text_of(self, document: Document) -> int:
        return self._numbers[document.sha256]

    def once_each(self, documents: Iterable[Document]) -> list[Document]:
        """The longest file of each text."""
        ordered = sorted(documents, key=lambda d: (len(d.text), d.sha256, d.author or "", d.id))
        return list({self.text_of(document): document for document in ordered}.values())

    def authors(self, problems: Sequence[Problem]) -> Ints:
        """A number for the author of each text, as far as these problems show who is who."""
        links = [
            (self.text_of(problem.known[0]), self.text_of(document))
            for problem in problems
            for document in (problem.documents if problem.same else problem.known)
        ]
        first, second = np.array(links, np.intp).reshape(-1, 2).T
        return _linked(len(self._numbers), first, second)


def authors_behind(problems: Sequence[Problem], copies: Copies | None = None) -> list[Document]:
    """The problems' texts as a reference: each once, with an author.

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
