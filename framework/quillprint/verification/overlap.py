"""Passages that the questioned and the known texts share. Copying is not style."""

from collections.abc import Sequence
from zlib import crc32

import attrs
import numpy as np

from quillprint.arrays import Bools, Ints, ranges
from quillprint.text.lexicon import Lexicon
from quillprint.text.tokens import Tokens

# Short enough to survive light editing of a copy.
SHINGLE = 5
# Shingles are one passage while they follow within this many words in both texts.
_GAP = 25
# Stock phrases are shorter than this, and they are style.
_FEWEST_WORDS = 12
# A known text is the questioned text itself where each holds this share of the other.
_SAME_TEXT = 0.9
# Prose repeats a twentieth of its shingles at most; forms and quoted replies repeat far more.
_MOST_REPEATED = 0.25
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@attrs.frozen
class SharedPassage:
    known_id: str
    # Offsets in the questioned text.
    start: int
    end: int
    words: int


@attrs.frozen(eq=False)
class Separated:
    """A case without what its sides have in common."""

    questioned: Tokens
    known: tuple[Tokens, ...]
    passages: tuple[SharedPassage, ...] = ()
    warnings: tuple[str, ...] = ()


def type_hashes(lexicon: Lexicon) -> Ints:
    """In lower case; the same in whatever batch a text was tokenized."""

    def of_types(_: Lexicon) -> Ints:
        lower = lexicon.layer("lower")
        return np.fromiter(map(crc32, map(str.encode, lower.labels)), "<u4")[lower.ids]

    return lexicon.memo("word hashes", of_types)


def word_hashes(text: Tokens) -> Ints:
    return type_hashes(text.lexicon).take(text.ids.compress(text.is_word))


def shingles(text: Tokens) -> Ints:
    """A hash of the `SHINGLE` words from each word on."""
    words = word_hashes(text).astype(np.uint64)
    size = max(len(words) - SHINGLE + 1, 0)
    keys = words[:size] * MULTIPLIER
    for step in range(1, SHINGLE):
        keys += words[step : step + size]
        keys *= MULTIPLIER
    return keys


def shared_share(a: Tokens, b: Tokens) -> float:
    """How much of the shorter of two whole texts is in the other."""
    shorter, longer = sorted((sorted_shingles(a), sorted_shingles(b)), key=len)
    return np.count_nonzero(_among(shorter, longer)) / max(len(shorter), 1)


def sorted_shingles(text: Tokens) -> Ints:
    return text.memo("sorted shingles", lambda whole: np.sort(shingles(whole)))


@attrs.frozen(eq=False)
class KnownTexts:
    """With all their shingles in one array, as most cases need only a look at that."""

    texts: tuple[Tokens, ...]
    keys: Ints

    @classmethod
    def of(cls, texts: tuple[Tokens, ...]) -> "KnownTexts":
        return cls(texts, np.sort(np.concatenate(list(map(sorted_shingles, texts)))))

    def apart_from(self, questioned: Tokens) -> Separated:
        """Drop a text that is the questioned one, and cut other passages out of both sides."""
        ours = sorted_shingles(questioned)
        shared = ours[_among(ours, self.keys)]
        if len(shared) * SHINGLE < _FEWEST_WORDS:
            return Separated(questioned, self.texts)
        return _separate(questioned, self.texts, shared)


def _separate(questioned: Tokens, known: Sequence[Tokens], shared: Ints) -> Separated:
    copied, kept = np.zeros(questioned.word_count, bool), []
    passages: list[SharedPassage] = []
    warnings = []
    for text in known:
        both = shared[_among(shared, sorted_shingles(text))]
        if (
            len(both) * SHINGLE < _FEWEST_WORDS
            or not (here := _found_in(questioned, text, both)).any()
        ):
            kept.append(text)
            continue
        there, name = _found_in(text, questioned, both), text.document.id
        if min(here.mean(), there.mean()) >= _SAME_TEXT:
            warnings.append(f"{name} is the questioned text, so it was left out of the known ones.")
            continue
        copied |= here
        passages += _passages(questioned, here, name)
        warnings.append(
            f"{here.sum():,} words of {questioned.document.id} also stand in {name}. Copying is "
            "not style, so this overlap was cut out of both before scoring."
        )
        if (rest := _without(text, there)).word_count:
            kept.append(rest)
    return Separated(_without(questioned, copied), tuple(kept), tuple(passages), tuple(warnings))


def without_repeats(case: Separated) -> Separated:
    """A paragraph pasted ten times is one paragraph's evidence."""
    texts, warnings = [], []
    for text in (case.questioned, *case.known):
        ordered = sorted_shingles(text)
        if np.count_nonzero(ordered[1:] == ordered[:-1]) > _MOST_REPEATED * len(ordered):
            keys = shingles(text)
            later = np.delete(np.arange(len(keys)), np.unique(keys, return_index=True)[1])
            repeated = np.zeros(text.word_count, bool)
            repeated[later[:, None] + np.arange(SHINGLE)] = True
            if repeated.any():
                warnings.append(
                    f"{text.document.id} repeats itself, so {repeated.sum():,} of its words were "
                    "not counted again."
                )
            text = _without(text, repeated)
        texts.append(text)
    return Separated(texts[0], tuple(texts[1:]), case.passages, (*case.warnings, *warnings))


def _among(keys: Ints, ordered: Ints) -> Bools:
    if not len(ordered):
        return np.zeros(len(keys), bool)
    found: Bools = ordered.take(np.searchsorted(ordered, keys), mode="clip") == keys
    return found


def _found_in(text: Tokens, other: Tokens, shared: Ints) -> Bools:
    """Which of a text's words lie in passages that the other has too, given their shingles."""
    ours, theirs = (t.memo("shingles", shingles) for t in (text, other))
    here, there = (np.flatnonzero(_among(keys, shared)) for keys in (ours, theirs))
    # A shingle that the other repeats stands for its first place there.
    keys, firsts = np.unique(theirs[there], return_index=True)
    there = there[firsts][np.searchsorted(keys, ours[here])]

    found = np.zeros(text.word_count, bool)
    steps = np.diff(here)
    breaks = (steps > _GAP) | (np.abs(np.diff(there)) > _GAP)
    chains = np.append(0, np.cumsum(breaks))
    new_words = np.append(SHINGLE, np.where(breaks, SHINGLE, np.minimum(steps, SHINGLE)))
    here = here[(np.bincount(chains, new_words) >= _FEWEST_WORDS)[chains]]
    # The few words between two shingles are the edited part of the same passage.
    steps = np.diff(here, append=len(found) + _GAP)
    found[ranges(here, np.where(steps <= _GAP, steps, SHINGLE))] = True
    return found


def _passages(text: Tokens, found: Bools, known_id: str) -> list[SharedPassage]:
    places = np.flatnonzero(text.is_word)
    edges = np.flatnonzero(np.diff(found, prepend=False, append=False)).reshape(-1, 2)
    return [
        SharedPassage(known_id, int(text.starts[places[a]]), int(text.ends[places[b - 1]]), b - a)
        for a, b in edges.tolist()
    ]


def _without(text: Tokens, words: Bools) -> Tokens:
    """A mark goes with the word before it."""
    if not words.any():
        return text
    return text[~words[np.maximum(np.cumsum(text.is_word) - 1, 0)]]
