"""Finding the tokens of many documents at once, numbered by their spelling."""

from collections.abc import Callable, Sequence
from itertools import islice

import numpy as np

from quillprint.arrays import Ints
from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.text.hyphens import soften_hyphens
from quillprint.text.spellings import Spelt, number_tokens
from quillprint.text.typography import with_line_feeds


def scanned_tokens(
    documents: Sequence[Document],
    spans: Callable[[str, Ints], tuple[Ints, Ints]],
    compounds: Sequence[str],
) -> tuple[str, list[Spelt]]:
    """Return the distinct spellings, one on each line, and the tokens of each document's own text.

    `spans` cuts a text, and `compounds` are the words that the language writes with a hyphen.
    """
    stretches = [
        soften_hyphens(with_line_feeds(document.text[start:end]), compounds)
        for document in documents
        for start, end in document.own_ranges
    ]
    spellings, spelt = number_tokens(stretches, spans)
    found = iter(spelt)
    return spellings, [
        _placed(list(islice(found, len(document.own_ranges))), document) for document in documents
    ]


def _placed(parts: list[Spelt], document: Document) -> Spelt:
    """Join the tokens of a document's ranges, with offsets into its whole text."""
    shifts = [start for start, _ in document.own_ranges]
    if shifts == [0]:
        return parts[0]
    return Spelt(
        np.concatenate([part.numbers for part in parts]),
        np.concatenate([part.starts + shift for part, shift in zip(parts, shifts, strict=True)]),
        np.concatenate([part.ends + shift for part, shift in zip(parts, shifts, strict=True)]),
    )


def given_tokens(documents: Sequence[Document]) -> tuple[str, list[Spelt]]:
    """Return the same as `scanned_tokens`, from the tokens that the files came with."""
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
