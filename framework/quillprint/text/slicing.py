"""Cutting and joining texts to slices of equal length, since most measures depend on length."""

import math
from collections.abc import Sequence

import numpy as np

from quillprint.annotation import Annotation, Syntax
from quillprint.arrays import Ints
from quillprint.documents import Document
from quillprint.symbols import Symbols
from quillprint.text.tokens import Tokens

_BETWEEN = "\n\n"


def join(texts: Sequence[Tokens]) -> Tokens:
    """Join texts that were tokenized together as the paragraphs of one, without tokenizing."""
    texts = [text for text in texts if len(text)] or texts[:1]
    return texts[0] if len(texts) == 1 else _as_one_document(texts)


def detached(text: Tokens) -> Tokens:
    """Make a part of a document a document of its own, from which the rest cannot be reached."""
    return text if text.whole is text else _as_one_document([text])


def _as_one_document(texts: Sequence[Tokens]) -> Tokens:
    first = texts[0]
    if any(text.lexicon is not first.lexicon for text in texts):
        raise ValueError("only texts from one call of `tokenize` can be joined")
    strings, own_starts = zip(*(text.excerpt() for text in texts), strict=True)
    offsets = np.cumsum([0, *(len(string) + len(_BETWEEN) for string in strings[:-1])])
    starts = np.concatenate(own_starts) + np.repeat(offsets, list(map(len, texts)))
    ends = starts + np.concatenate([text.ends - text.starts for text in texts])
    given = joined_annotation(texts, starts, ends) if first.whole.annotation else None
    whole = Document(first.document.id, _BETWEEN.join(strings), first.document.author)
    ids = np.concatenate([text.ids for text in texts])
    return Tokens(whole, first.lexicon, ids, starts, ends, given)


def pack(texts: Sequence[Tokens], words: int) -> list[Tokens]:
    """Join short texts, in order, into parts of at least `words` words. Longer texts stay whole."""
    parts = packing([text.word_count for text in texts], words)
    return [join([texts[place] for place in part]) for part in parts]


def packing(word_counts: Sequence[int], words: float, joined: float = 0) -> list[list[int]]:
    """Return the positions of the texts in each part that `pack` makes of texts this long.

    With `joined`, short texts go on being joined until they have that many words, or run out.
    """
    parts = [[place] for place, count in enumerate(word_counts) if count >= words]
    rest: list[int] = []
    filled = 0
    for place, count in enumerate(word_counts):
        if count < words:
            rest.append(place)
            filled += count
        if filled >= max(words, joined):
            parts.append(rest)
            rest, filled = [], 0
    if filled >= words or not parts:
        parts.append([])
    parts[-1] += rest
    return [part for part in parts if part]


def stretches(text: Tokens, firsts: Sequence[int], words: int) -> list[Tokens]:
    """Return the slices of `words` words that begin at the word positions `firsts`."""
    bounds = np.append(np.flatnonzero(text.is_word), len(text))
    bounds[0] = 0
    return [text[bounds[first] : bounds[min(first + words, len(bounds) - 1)]] for first in firsts]


def windows(text: Tokens, words: int, most: int | None = None) -> list[Tokens]:
    """Cover a text with slices of exactly `words` words, overlapping where needed.

    With `most`, a long text is sampled at even steps. A shorter text is its own only window.
    """
    count = min(math.ceil(text.word_count / words), most or text.word_count)
    if (spare := text.word_count - words) <= 0:
        return [text]
    firsts = [i * spare // (count - 1) for i in range(count)] if count > 1 else [spare // 2]
    return stretches(text, firsts, words)


def joined_annotation(texts: Sequence[Tokens], starts: Ints, ends: Ints) -> Annotation:
    """Join the annotations of texts, given their tokens' new offsets.

    A token whose head is cut off becomes a root.
    """
    columns, heads, sentences, done = [], [], [], 0
    for text in texts:
        given, places = text.whole.annotation, text.positions
        assert given is not None
        syntax = given.syntax[places]
        columns.append((given.lemmas[places], syntax.relations, syntax.classes, syntax.morphology))
        kept = np.isin(syntax.heads, places)
        heads.append(np.where(kept, done + np.searchsorted(places, syntax.heads), -1))
        sentences.append(done + text.sentences[:-1])
        done += len(text)
    lemmas, *rest = map(Symbols.concatenate, zip(*columns, strict=True))
    bounds = np.append(np.concatenate(sentences), done)
    return Annotation(starts, ends, bounds, lemmas, Syntax(np.concatenate(heads), *rest))
