"""The tokenizer kind. Its methods suit any script; a language overrides what it knows better."""

import re
from collections.abc import Iterator, Sequence
from typing import ClassVar

import numpy as np

from quillprint.arrays import Ints
from quillprint.components import Component
from quillprint.documents import Document
from quillprint.errors import RecipeError
from quillprint.text import scanning, typography
from quillprint.text.lexicon import Lexicon
from quillprint.text.symbols import Symbols
from quillprint.text.tokens import Tokens

# Texts are scanned together in blocks of about this many characters: enough to spread the cost
# of each NumPy call over many short texts, few enough to keep a long one's arrays small.
_BLOCK = 2**21
_BREAK = re.compile(r"[ \n]")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n\s*")
_SENTENCE_END = re.compile(r"""[.!?…]+["'”’»)\]]*\s|[。！？]+[”’」』）]*""")


class Tokenizer(Component):
    """A language: how its text is cut, and what is known about its words."""

    kind: ClassVar[str] = "tokenizer"
    # The ISO 639-1 code, or None for a tokenizer that serves any language.
    language: ClassVar[str | None] = None
    # The characters that belong to a word when they stand between two of its letters.
    joiners: ClassVar[str] = "'’"

    @property
    def offers(self) -> frozenset[str]:
        """Which of "lemma", "class" and "syntax" it has, and the names of its word lists."""
        return frozenset()

    def tokenize(self, documents: Sequence[Document]) -> list[Tokens]:
        """Tokenize documents together, so that they share one lexicon. Prefer one call to many."""
        spellings: list[str] = []
        pieces: list[list[tuple[Ints, Ints, Ints]]] = [[] for _ in documents]
        for block in _blocks(documents):
            text = "\n".join(documents[index].text[start:end] for index, start, end in block)
            codes = scanning.code_points(text)
            starts, ends = self.spans(text, codes)
            numbers, found = scanning.number_spellings(text, codes, starts, ends)
            numbers += len(spellings)
            spellings += found
            offsets = np.cumsum([0, *(end - start + 1 for _, start, end in block)])
            cuts = np.searchsorted(starts, offsets)
            shifts = np.repeat(offsets[:-1] - [start for _, start, _ in block], np.diff(cuts))
            starts, ends = (starts - shifts).astype(np.int32), (ends - shifts).astype(np.int32)
            for (index, _, _), a, b in zip(block, cuts.tolist(), cuts[1:].tolist(), strict=False):
                pieces[index].append((numbers[a:b], starts[a:b], ends[a:b]))
        types = Symbols.of(self.normalize("\n".join(spellings)).split("\n")[: len(spellings)])
        lexicon = Lexicon(self, types.labels)
        tokenized = []
        for document, parts in zip(documents, pieces, strict=True):
            columns = zip(*parts, strict=True)
            numbers, starts, ends = parts[0] if len(parts) == 1 else map(np.concatenate, columns)
            tokenized.append(Tokens(document, lexicon, types.ids.take(numbers), starts, ends))
        return tokenized

    def spans(self, text: str, codes: Ints) -> tuple[Ints, Ints]:
        """The start and end of each token, given a text and its code points."""
        return scanning.scan(codes, self.joiners)

    def normalize(self, text: str) -> str:
        """Undo typesetting. It is given many types at once, one on each line."""
        return typography.normalize(text)

    def fold(self, text: str) -> str:
        """Fold case. It is given many types at once, one on each line."""
        return text.lower()

    def paragraphs(self, tokens: Tokens) -> Ints:
        """The bounds of a document's paragraphs, in tokens."""
        return _bounds(tokens, _BLANK_LINE)

    def sentences(self, tokens: Tokens) -> Ints:
        """The bounds of a document's sentences, in tokens."""
        return np.union1d(_bounds(tokens, _SENTENCE_END), tokens.paragraphs)

    def word_list(self, name: str) -> Sequence[str]:
        """The case-folded entries of a list that `offers` names, such as "function_words"."""
        raise RecipeError(f'this language has no word list "{name}".')

    def lemmas(self, forms: Sequence[str]) -> Sequence[str]:
        raise RecipeError("this language has no lemmas.")

    def word_classes(self, forms: Sequence[str]) -> Sequence[str]:
        """Each form's Universal Dependencies class."""
        raise RecipeError("this language has no word classes.")


def _bounds(tokens: Tokens, boundary: re.Pattern[str]) -> Ints:
    ends = [match.end() for match in boundary.finditer(tokens.document.text)]
    return np.union1d(np.searchsorted(tokens.starts, ends), [0, len(tokens)])


def _blocks(documents: Sequence[Document]) -> Iterator[list[tuple[int, int, int]]]:
    """Yield lists of (document, start, end); a long document is cut at white space."""
    block: list[tuple[int, int, int]] = []
    size = 0
    for index, document in enumerate(documents):
        start, length = 0, len(document.text)
        while True:
            space = _BREAK.search(document.text, start + _BLOCK)
            end = space.start() if space else length
            block.append((index, start, end))
            size += end - start + 1
            if size >= _BLOCK:
                yield block
                block, size = [], 0
            if (start := end) == length:
                break
    if block:
        yield block
