"""Turning the tokens that `Tokenizer.analyze` yields for a document into checked arrays."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from numbers import Integral
from typing import NamedTuple, TypeAlias

import numpy as np

from quillprint.annotation import NOT_GIVEN, Annotation, Syntax
from quillprint.arrays import Bools, Ints, code_points, ranges
from quillprint.documents.line_ends import with_line_feeds
from quillprint.documents.normal_forms import unicode_normalize
from quillprint.errors import PluginError
from quillprint.reading.hyphens import soften_hyphens
from quillprint.symbols import Symbols
from quillprint.text import scanning
from quillprint.text.tokens import Tokens
from quillprint.text.typography import normalize

_NEWLINE, _SPACE = ord("\n"), ord(" ")
# Persian and Indic spelling and emoji depend on the zero-width non-joiner and joiner.
_MEANINGFUL_INVISIBLES = (0x200C, 0x200D)
# The vowels and final consonants that a decomposed Hangul syllable continues with.
_HANGUL_JAMO = (0x1160, 0x11FF)


class Token(NamedTuple):
    """One token that `Tokenizer.analyze` yields: `text[start:end]`, annotated in its context.

    `word_class` and `relation` are those of Universal Dependencies. `head` is the position of the
    governing token among all that are yielded for the text, from 0; it is None for a root.
    """

    start: int
    end: int
    lemma: str | None = None
    word_class: str | None = None
    head: int | None = None
    relation: str | None = None


Analyzer: TypeAlias = Callable[[str], Iterable[Token]]


def analyze_document(analyze: Analyzer, scanned: Tokens) -> Annotation:
    """Return the tokens that `analyze` finds, with offsets into the document.

    `scanned` is the document as the default rules cut it, which shows how it is laid out.
    """
    text, first, after = _plain_text(scanned)
    found = list(analyze(text)) if text.strip() else []
    _check(found, len(text), f"{scanned.document.id}: {type(scanned.lexicon.tokenizer).__name__}")
    written = [text[token.start : token.end] for token in found]
    # Some libraries make tokens of white space or invisible characters, which have no spelling.
    visible = (n for n, w in enumerate(written) if w.isalnum() or normalize(w).strip())
    places = {old: new for new, old in enumerate(visible)}
    kept = [found[old] for old in places]
    starts = np.array([found[old].end - len(written[old].lstrip()) for old in places], np.intp)
    ends = np.array([found[old].start + len(written[old].rstrip()) for old in places], np.intp)
    heads = np.array([-1 if t.head is None else places.get(t.head, -1) for t in kept], np.int32)
    heads[heads == np.arange(len(heads))] = -1

    def column(values: Iterable[str | None]) -> Symbols:
        return Symbols.of([" ".join((value or "").split()) or NOT_GIVEN for value in values])

    syntax = Syntax(
        heads,
        relations=column(token.relation for token in kept),
        classes=column(token.word_class for token in kept),
        morphology=Symbols.of([NOT_GIVEN] * len(kept)),
    )
    lemmas = column(token.lemma for token in kept)
    return Annotation(first[starts], after[ends - 1], np.zeros(0, np.int32), lemmas, syntax)


def _check(tokens: Sequence[Token], length: int, culprit: str) -> None:
    reached = 0
    for token in tokens:
        if not isinstance(token, Token):
            duty = "It must yield instances of quillprint.text.tokenizer.Token"
        elif not (isinstance(token.start, Integral) and isinstance(token.end, Integral)):
            duty = "`start` and `end` must be integers"
        elif not reached <= token.start < token.end <= length:
            duty = f"Tokens must be in order, not overlap, and lie within the {length} characters"
        elif token.head is not None and token.head not in range(-1, len(tokens)):
            duty = f"`head` must be the position of one of the {len(tokens)} tokens, or None"
        elif not all(isinstance(v, str | None) for v in (*token[2:4], token.relation)):
            duty = "`lemma`, `word_class` and `relation` must be strings or None"
        else:
            reached = token.end
            continue
        raise PluginError(f"{culprit}.analyze yielded {token!r:.200}. {duty}.")


def _plain_text(scanned: Tokens) -> tuple[str, Ints, Ints]:
    """Return the author's text without its typesetting, and each character's range in the original.

    Lines are unwrapped, accents are composed, and invisible and control characters are removed.
    """
    document = scanned.document
    text = soften_hyphens(with_line_feeds(document.text))
    codes = code_points(text).copy()
    classes = scanning.character_classes(codes)
    kept = np.zeros(len(codes), bool)
    for start, end in document.own_ranges:
        kept[start:end] = True
        if start:
            codes[start - 1], kept[start - 1] = _NEWLINE, True
    kept &= (classes != scanning.INVISIBLE) | np.isin(codes, _MEANINGFUL_INVISIBLES)
    kept &= codes != ord("\r")
    blank = classes == scanning.SPACE
    unprintable = [c for c in np.unique(codes[blank]).tolist() if not chr(c).isspace()]
    codes[np.isin(codes, unprintable)] = _SPACE
    _unwrap(scanned, codes, blank, kept)
    after = np.arange(1, len(codes) + 1, dtype=np.int32)
    if not unicodedata.is_normalized("NFC", text):
        _compose(codes, classes, kept, after)
    first = np.flatnonzero(kept).astype(np.int32)
    return codes[kept].tobytes().decode("utf-32-le"), first, after[kept]


def _unwrap(scanned: Tokens, codes: Ints, blank: Bools, kept: Bools) -> None:
    """Replace each line end within a paragraph with one space, or with none inside a word."""
    starts, ends = scanned.starts, scanned.ends
    inside = ranges(starts, ends - starts)
    kept[inside[blank[inside]]] = False
    line_ends = np.flatnonzero(kept & (codes == _NEWLINE))
    following = np.setdiff1d(np.searchsorted(starts, line_ends), scanned.paragraphs)
    gaps = ends[following - 1]
    kept[ranges(gaps, starts[following] - gaps)] = False
    spaces = gaps[scanned.spaced[following]]
    codes[spaces], kept[spaces] = _SPACE, True


def _compose(codes: Ints, classes: Ints, kept: Bools, after: Ints) -> None:
    """Compose each letter with its combining marks in place, and extend its range over them."""
    low, high = _HANGUL_JAMO
    combining = (classes == scanning.MARK) | (codes >= low) & (codes <= high)
    edges = np.flatnonzero(np.diff(combining, prepend=False, append=False))
    for first_mark, end in edges.reshape(-1, 2).tolist():
        start = max(first_mark - 1, 0)
        cluster = "".join(map(chr, codes[start:end].tolist()))
        composed = unicode_normalize("NFC", cluster)
        if len(composed) < len(cluster) and kept[start:end].all():
            stop = start + len(composed)
            codes[start:stop], kept[stop:end], after[stop - 1] = code_points(composed), False, end
