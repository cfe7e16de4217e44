"""Tokenizing many documents at once, and numbering the tokens by their spelling."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import islice
from typing import TypeVar

import numpy as np

from quillprint.annotation import Annotation
from quillprint.arrays import Ints
from quillprint.documents import Document
from quillprint.documents.line_ends import with_line_feeds
from quillprint.errors import InputError, PluginError
from quillprint.reading.hyphens import soften_hyphens
from quillprint.text.numbering import NumberedTokens, Spans, number_tokens
from quillprint.text.scanning import BETWEEN_TEXTS
from quillprint.text.typography import with_plain_elisions

F = TypeVar("F")

# No token may hold a NUL, which parts the texts of a batch, or half of a surrogate pair.
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def takes_batches(spans: F) -> F:
    """Mark a `spans` method that can be given many texts in one call, which is faster.

    The texts are then joined by NUL characters, which the method must keep out of its tokens, and
    a long text comes in pieces that are cut between words.
    """
    spans.takes_batches = True  # type: ignore[attr-defined]
    return spans


def scanned_tokens(
    documents: Sequence[Document], spans: Spans, compounds: Sequence[str], edition: int
) -> tuple[str, list[NumberedTokens]]:
    """Return the distinct spellings, one on each line, and the tokens of each document's own text.

    `spans` cuts a text, and `compounds` are the words that the language writes with a hyphen.
    """
    texts = [
        soften_hyphens(with_line_feeds(document.text[start:end]), compounds)
        for document in documents
        for start, end in document.own_ranges
    ]
    if edition > 1:
        texts = [text if text.isascii() else with_plain_elisions(text) for text in texts]
    if getattr(spans, "takes_batches", False):
        spellings, numbered = number_tokens(texts, spans)
    else:
        texts = [_NOT_TEXT.sub(" ", text) for text in texts]
        spellings, numbered = number_tokens(texts, partial(_text_by_text, spans), cut_long=False)
    found = iter(numbered)
    return spellings, [
        _placed(list(islice(found, len(document.own_ranges))), document) for document in documents
    ]


def _text_by_text(spans: Spans, batch: str, codes: Ints) -> tuple[Ints, Ints]:
    """Call `spans` on each text of a batch alone, and check what it returns."""
    found, offset = [], 0
    for text in batch.split(BETWEEN_TEXTS):
        if text:
            starts, ends = map(np.asarray, spans(text, codes[offset : offset + len(text)]))
            if not _are_spans(starts, ends, len(text)):
                raise PluginError(
                    f"{spans.__qualname__} must return two integer arrays of one length, with "
                    f"tokens that are in order, within the text and do not overlap: {text!r:.40}"
                )
            found.append(np.stack([starts, ends]).astype(np.intp) + offset)
        offset += len(text) + len(BETWEEN_TEXTS)
    starts, ends = np.concatenate([np.zeros((2, 0), np.intp), *found], axis=1)
    return starts, ends


def _are_spans(starts: Ints, ends: Ints, length: int) -> bool:
    if starts.ndim != 1 or starts.shape != ends.shape:
        return False
    return not len(starts) or bool(
        {starts.dtype.kind, ends.dtype.kind} <= {"i", "u"}
        and starts[0] >= 0
        and ends[-1] <= length
        and (starts < ends).all()
        and (ends[:-1] <= starts[1:]).all()
    )


def _placed(parts: list[NumberedTokens], document: Document) -> NumberedTokens:
    """Join the tokens of a document's ranges, with offsets into its whole text."""
    shifts = [start for start, _ in document.own_ranges]
    if shifts == [0]:
        return parts[0]
    return NumberedTokens(
        np.concatenate([part.numbers for part in parts]),
        np.concatenate([part.starts + shift for part, shift in zip(parts, shifts, strict=True)]),
        np.concatenate([part.ends + shift for part, shift in zip(parts, shifts, strict=True)]),
    )


def file_annotation(document: Document) -> Annotation:
    """Return the annotation that a document's file came with, or refuse plain text."""
    if (given := document.annotation) is None:
        raise InputError(
            f"{document.id}: this is plain text, but the texts that it is compared with were "
            "cut by a parser. Give it as CoNLL-U too, or ignore their annotation with "
            "`tokenizer.use=NAME` and `tokenizer.annotated=false`.",
            file=document.id,
        )
    return given


def annotated_tokens(
    documents: Sequence[Document], annotations: Sequence[Annotation]
) -> tuple[str, list[NumberedTokens]]:
    """Return the same as `scanned_tokens`, for the tokens that the annotations name."""
    numbers: dict[str, int] = {}
    numbered = []
    for document, given in zip(documents, annotations, strict=True):
        text = soften_hyphens(with_line_feeds(document.text))
        text = _NOT_TEXT.sub(" ", text).replace("\n", " ")
        spans = zip(given.starts.tolist(), given.ends.tolist(), strict=True)
        found = [numbers.setdefault(text[start:end], len(numbers)) for start, end in spans]
        numbered.append(NumberedTokens(np.array(found, np.int32), given.starts, given.ends, given))
    return "".join(f"{spelling}\n" for spelling in numbers), numbered
