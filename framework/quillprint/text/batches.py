"""Tokenizing many documents at once, into arrays over one lexicon."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.symbols import Symbols
from quillprint.text.hyphens import soften_hyphens
from quillprint.text.lexicon import Lexicon
from quillprint.text.spellings import Spelt, number_tokens
from quillprint.text.tokens import Tokens
from quillprint.text.typography import with_line_feeds

if TYPE_CHECKING:
    from quillprint.text.tokenizer import Tokenizer

_INNER_SPACE = re.compile(r"[^\S\n]+")


def tokenize_together(tokenizer: "Tokenizer", documents: Sequence[Document]) -> list[Tokens]:
    spellings, spelt = _given(documents) if tokenizer.annotated else _scan(tokenizer, documents)
    if " " in spellings:  # in a word that was broken over two lines
        spellings = _INNER_SPACE.sub("", spellings)
    types = Symbols.of(tokenizer.normalize(spellings).split("\n")[:-1])
    lexicon = Lexicon(tokenizer, types.labels)
    return [
        Tokens(document, lexicon, types.ids.take(found.numbers), found.starts, found.ends)
        for document, found in zip(documents, spelt, strict=True)
    ]


def _scan(tokenizer: "Tokenizer", documents: Sequence[Document]) -> tuple[str, list[Spelt]]:
    """The tokens in the authors' own stretches of the texts."""
    listed = tokenizer.word_list("function_words") if "function_words" in tokenizer.offers else ()
    compounds = [word for word in listed if "-" in word]
    stretches = [
        soften_hyphens(with_line_feeds(document.text[start:end]), compounds)
        for document in documents
        for start, end in document.own_ranges
    ]
    spellings, spelt = number_tokens(stretches, tokenizer.spans)
    found = iter(spelt)
    return spellings, [
        _placed(list(islice(found, len(document.own_ranges))), document) for document in documents
    ]


def _placed(parts: list[Spelt], document: Document) -> Spelt:
    """The tokens of a document's stretches, with offsets into its whole text."""
    shifts = [start for start, _ in document.own_ranges]
    if shifts == [0]:
        return parts[0]
    return Spelt(
        np.concatenate([part.numbers for part in parts]),
        np.concatenate([part.starts + shift for part, shift in zip(parts, shifts, strict=True)]),
        np.concatenate([part.ends + shift for part, shift in zip(parts, shifts, strict=True)]),
    )


def _given(documents: Sequence[Document]) -> tuple[str, list[Spelt]]:
    """The tokens that the files came with."""
    numbers: dict[str, int] = {}
    spelt = []
    for document in documents:
        if (given := document.annotation) is None:
            raise InputError(
                f"{document.id}: this is plain text, but the texts that it is compared with were "
                "cut by a parser. Give it as CoNLL-U too, or ignore their annotation with "
                "--set tokenizer.use=NAME --set tokenizer.annotated=false."
            )
        spans = zip(given.starts.tolist(), given.ends.tolist(), strict=True)
        found = [numbers.setdefault(document.text[a:b], len(numbers)) for a, b in spans]
        spelt.append(Spelt(np.array(found, np.int32), given.starts, given.ends))
    return "".join(f"{spelling}\n" for spelling in numbers), spelt
