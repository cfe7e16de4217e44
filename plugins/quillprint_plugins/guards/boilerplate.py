"""Lines that recur: greetings, signatures, running heads, time stamps, line numbers; and links.

They are too short to be cut as shared passages, yet "Sent from my phone" under every message
makes two strangers look like one author.
"""

import math
import re
from collections.abc import Sequence
from functools import cache, partial
from itertools import accumulate, pairwise

import attrs
import numpy as np

from quillprint.arrays import MULTIPLIER, Bools, Ints
from quillprint.text.duplicates import type_hashes
from quillprint.text.tokens import Lexicon, Tokens
from quillprint.verification.guard import Case, Corpus, Guard
from quillprint.verification.verifier import Reference
from quillprint_plugins.guards.cutting import rewritten
from quillprint_plugins.guards.lines import line_starts

# Such a line stands so many times, and once in so many words at least. Lines of under three words
# must do more, as the last lines of wrapped paragraphs recur by chance.
_TIMES, _WORDS_APART = 2, 1000
_SHORT, _TIMES_IF_SHORT, _WORDS_APART_IF_SHORT = 3, 3, 300
# Longer lines are copied passages.
_MOST_WORDS = 20
# Lines that a text shares with a candidate's work need so many words together, unlike "Yes, sir."
_SHARED_WORDS = 4
# A time stamp, a name or a line number opens or closes this share of the lines, and this many.
_OPENING_SHARE, _FEWEST_OPENINGS = 1 / 3, 5
_ENDS_A_LABEL = frozenset(":：])>|")
_ADDRESS = re.compile(r"https?://[!-~]+", re.IGNORECASE)


@attrs.frozen
class Boilerplate(Guard):
    """Cuts links, and lines that recur: greetings, signatures, running heads and time stamps.

    Each author's texts in the corpus lose theirs too. In attribution, a text also loses the lines
    that stand in a candidate's work.
    """

    needs_calibrator = True
    switch = "cut_overlap"
    heeds_left_out = True

    def clean(self, corpus: Corpus) -> tuple[Sequence[Tokens], list[str]]:
        rest = corpus.of(_corpus_without_boilerplate(corpus))
        if not isinstance(corpus, Reference):
            # A footer that the candidates lose must still be known when a questioned text has it.
            rest.memo("line keys", lambda _: _line_keys(corpus))
        return rest, []

    def check(self, cases: Sequence[Case], corpus: Corpus) -> list[Case]:
        in_known, keys = cache(_boilerplate_in), cache(partial(_keys_in, corpus))
        return [
            _without_boilerplate(
                case,
                in_known(case.known),
                keys(case.left_out) if case.task == "attribute" else None,
            )
            for case in cases
        ]

    def prepare(self, corpus: Corpus) -> None:
        if not isinstance(corpus, Reference):
            _keys_in(corpus, frozenset())


def _keys_in(corpus: Corpus, left_out: frozenset[int]) -> Ints:
    keys, holders = corpus.memo("line keys", _line_keys)
    return keys[~np.isin(holders, list(left_out))] if left_out else keys


def _line_keys(corpus: Corpus) -> tuple[Ints, Ints]:
    """Return the sorted keys of the short lines in the corpus, and the text that has each."""
    own = [lines.keys[lines.words <= _MOST_WORDS] for lines in map(_Lines.of, corpus)]
    keys = np.concatenate([np.zeros(0, np.uint64), *own])
    order = keys.argsort(kind="stable")
    return keys[order], np.repeat(np.arange(len(own)), list(map(len, own)))[order]


def _boilerplate_in(texts: tuple[Tokens, ...]) -> list[Bools]:
    """For each of one author's texts, mark the tokens that are boilerplate."""
    return _boilerplate(list(map(_Lines.of, texts)))


def _without_boilerplate(case: Case, in_known: Sequence[Bools], keys: Ints | None) -> Case:
    """Cut the lines that recur on either side, or on both together, or that have one of `keys`.

    `in_known` is `_boilerplate_in(case.known)`, which many cases may share.
    """
    texts = [case.questioned, *case.known]
    lines = list(map(_Lines.of, texts))
    apart = [*_boilerplate(lines[:1]), *in_known]
    cuts = [own | both for own, both in zip(apart, _recurring(lines), strict=True)]
    if keys is not None:
        cuts[0] |= lines[0].among(keys)
    if not any(cut.any() for cut in cuts):
        return case
    example = min(own.first_of(cut) for own, cut in zip(lines, cuts, strict=True) if cut.any())
    warning = (
        f'Links, and lines or ends of lines that recur, such as "{example}", were cut out before '
        "scoring: a signature, a heading or a template is not style."
    )
    questioned, *known = (t[~cut] if cut.any() else t for t, cut in zip(texts, cuts, strict=True))
    return case.cut(questioned, warning, known=known)


def _corpus_without_boilerplate(corpus: Corpus) -> Sequence[Tokens]:
    """Blank each author's boilerplate, which would make same-author trials too easy."""
    texts = list(corpus.texts)
    for places in corpus.by_author.values():
        cuts = _boilerplate_in(tuple(corpus[place] for place in places))
        for place, cut in zip(places, cuts, strict=True):
            if cut.any() and corpus[place].is_word[~cut].any():
                texts[place] = _blanked(corpus[place], cut)
    return rewritten(corpus, texts)


@attrs.frozen(eq=False)
class _Lines:
    text: Tokens
    bounds: Ints  # (lines + 1,), in tokens
    # The same for lines that differ only in case, spacing or numbers.
    keys: Ints
    words: Ints  # with the numbers, of which a telephone number has several

    @classmethod
    def of(cls, text: Tokens) -> "_Lines":
        return text.memo("lines", cls._of) if text.whole is text else cls._of(text)

    @classmethod
    def _of(cls, text: Tokens) -> "_Lines":
        firsts = np.flatnonzero(line_starts(text))
        bounds = np.append(firsts, len(text))
        places = np.arange(len(text)) - np.repeat(firsts, np.diff(bounds))
        terms = _hashes(text.lexicon).take(text.ids) + places.astype(np.uint64)
        terms *= MULTIPLIER
        terms ^= terms >> np.uint64(29)
        words = np.add.reduceat(~text.lexicon.is_punctuation.take(text.ids), firsts, dtype=np.intp)
        return cls(text, bounds, np.add.reduceat(terms, firsts), words)

    def among(self, keys: Ints) -> Bools:
        """Mark the tokens of each run of lines that have one of these sorted keys."""
        found = keys.searchsorted(self.keys, "right") > keys.searchsorted(self.keys)
        runs = np.cumsum(~found)
        found &= np.bincount(runs, self.words * found)[runs] >= _SHARED_WORDS
        return np.repeat(found, np.diff(self.bounds))

    def first_of(self, cut: Bools) -> str:
        """Return the first stretch that is cut, as an example for a warning."""
        first = int(cut.argmax())
        end = self.bounds[self.bounds.searchsorted(first, "right")]
        return self.text[first : first + int(np.append(cut[first:end], False).argmin())].text


def _boilerplate(texts: Sequence[_Lines]) -> list[Bools]:
    if not texts:
        return []
    lexicon = texts[0].text.lexicon
    ids = np.concatenate([lines.text.ids for lines in texts])
    sizes = np.concatenate([np.diff(lines.bounds) for lines in texts])
    cut = np.concatenate([_addresses(lines.text) for lines in texts])
    cut |= _openings(ids, sizes, lexicon) | _openings(ids[::-1], sizes[::-1], lexicon)[::-1]
    return [a | b for a, b in zip(_recurring(texts), _by_text(cut, texts), strict=True)]


def _recurring(texts: Sequence[_Lines]) -> list[Bools]:
    keys = np.concatenate([lines.keys for lines in texts])
    if not _has_repeats(keys, _TIMES):
        return [np.zeros(len(lines.text), bool) for lines in texts]
    words = np.concatenate([lines.words for lines in texts])
    _, places, times = np.unique(keys, return_inverse=True, return_counts=True)
    often = times[places] >= np.where(
        words < _SHORT,
        max(_TIMES_IF_SHORT, words.sum() / _WORDS_APART_IF_SHORT),
        max(_TIMES, words.sum() / _WORDS_APART),
    )
    sizes = np.concatenate([np.diff(lines.bounds) for lines in texts])
    return _by_text(np.repeat(often & (words <= _MOST_WORDS), sizes), texts)


def _openings(ids: Ints, sizes: Ints, lexicon: Lexicon) -> Bools:
    """Mark the prefixes that many lines share: two words or more, or a number or a label."""
    firsts, cut = np.cumsum(sizes) - sizes, np.zeros(len(ids), bool)
    needed, words = max(math.ceil(_OPENING_SHARE * len(sizes)), _FEWEST_OPENINGS), 0
    for place in range(_MOST_WORDS):
        firsts, sizes = firsts[sizes > place], sizes[sizes > place]
        keys = _hashes(lexicon).take(ids[firsts + place])
        if not _has_repeats(keys, needed):
            break
        _, kinds, times = np.unique(keys, return_inverse=True, return_counts=True)
        firsts, sizes = (column[kinds == times.argmax()] for column in (firsts, sizes))
        token = ids[firsts[0] + place]
        words += int(lexicon.is_word[token])
        if words > 1 or lexicon.is_number[token] or lexicon.forms[token] in _ENDS_A_LABEL:
            cut[firsts[:, None] + np.arange(place + 1)] = True
    return cut


def _has_repeats(keys: Ints, times: int) -> bool:
    """Whether any key stands so many times, which is quicker to tell than to count them all."""
    ordered = np.sort(keys)
    return bool((ordered[times - 1 :] == ordered[: 1 - times]).any())


def _addresses(text: Tokens) -> Bools:
    whole = text.document.text
    return text.within(map(re.Match.span, _ADDRESS.finditer(whole)) if "://" in whole else ())


def _by_text(tokens: Bools, texts: Sequence[_Lines]) -> list[Bools]:
    bounds = accumulate((len(lines.text) for lines in texts), initial=0)
    return [tokens[start:end] for start, end in pairwise(bounds)]


def _hashes(lexicon: Lexicon) -> Ints:
    """Hash each type, all numbers alike, leaving the low bits for a token's place in its line."""

    def of_types(_: Lexicon) -> Ints:
        hashes = np.where(lexicon.is_number, 0, type_hashes(lexicon))
        return hashes.astype(np.uint64) << np.uint64(16)

    return lexicon.memo("line hashes", of_types)


def _blanked(text: Tokens, cut: Bools) -> str:
    parts, done, whole = [], 0, text.document.text
    for start, end in zip(text.starts[cut].tolist(), text.ends[cut].tolist(), strict=True):
        parts.append(whole[done:start])
        done = end
    return "".join(parts) + whole[done:]
