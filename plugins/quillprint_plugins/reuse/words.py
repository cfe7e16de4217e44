"""The words of a document as they are matched, each with the hash of its stem and its place."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import attrs
import numpy as np

from quillprint.arrays import Bools, Ints, code_points
from quillprint.reading.source import with_line_feeds
from quillprint.text.tokenizer import Tokenizer
from quillprint.text.tokens import Lexicon, Tokens
from quillprint.text_reuse.detector import Postings
from quillprint_plugins.reuse.disguises import as_seen
from quillprint_plugins.reuse.folding import TERMINAL_MARKS, fold
from quillprint_plugins.reuse.hashing import hash_ngrams, hash_ranges, scramble

# Words of a phrase, the unit that is looked up. Three are often shared by chance; five seldom
# survive rewording.
PHRASE = 4
# Cutting words to this many letters matches their inflections as well as lemmas do.
_STEM = 5
# Shorter words are mostly function words.
_CONTENT = 4
_FIRST_HAN = 0x3400
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")

CONTENT, OPENS_SENTENCE, ASIDE = 1, 2, 4


@attrs.frozen(eq=False)
class Words:
    """The words and numbers of one document. Each array has one entry for each of them."""

    stems: Ints
    spellings: Ints  # a short hash of the whole word, to tell apart the words of one stem
    flags: Ints
    starts: Ints
    ends: Ints

    def __len__(self) -> int:
        return len(self.stems)

    def phrases(self) -> Ints:
        """Return the key of the phrase that starts at each word."""
        return phrase_keys(self.stems)

    def within(self, spans: Sequence[tuple[int, int]]) -> Bools:
        """Return a mask of the words that start inside any of these ranges of characters."""
        inside = np.zeros(len(self), bool)
        for first, last in np.searchsorted(self.starts, spans).tolist():
            inside[first:last] = True
        return inside

    def without(self, runs: Sequence[tuple[int, int]], salt: int) -> "Words":
        """Put ranges of words aside, by giving them stems that match no other document's."""
        stems, flags = self.stems.copy(), self.flags.copy()
        for start, end in runs:
            stems[start:end] = scramble(np.arange(start, end) + (salt + 1 << 32)) >> np.uint64(32)
            flags[start:end] |= ASIDE
        return attrs.evolve(self, stems=stems, flags=flags)


@attrs.frozen(eq=False)
class WordBatch:
    """Several documents' words in one set of arrays, which is quick to send between processes."""

    words: Words
    bounds: Ints

    def __iter__(self) -> Iterator[Words]:
        stems, spellings, flags, starts, ends = attrs.astuple(self.words, recurse=False)
        for a, b in pairwise(self.bounds.tolist()):
            yield Words(stems[a:b], spellings[a:b], flags[a:b], starts[a:b], ends[a:b])


def phrase_keys(stems: Ints) -> Ints:
    keys = hash_ngrams(scramble(stems), PHRASE) >> np.uint64(64 - Postings.KEY_BITS)
    return keys.view(np.int64)


def words_of(batch: Sequence[Tokens], *, groups_han: bool = True) -> WordBatch:
    """Return the words of one or more documents that were tokenized together.

    Without `groups_han`, each Han character that is a token is a content word of its own.
    """
    batch = _undisguised(batch)
    types = _Types.of(batch[0].lexicon)
    ids = np.concatenate([tokens.ids for tokens in batch])
    bounds = np.cumsum([0, *map(len, batch)])
    opens = np.zeros(len(ids) + 1, bool)
    opens[1:] = types.is_terminal.take(ids)
    opens[bounds] = True
    for tokens, first in zip(batch, bounds.tolist(), strict=False):
        text = with_line_feeds(tokens.document.text)
        if blanks := [blank.end() for blank in _BLANK_LINE.finditer(text)]:
            opens[first + tokens.starts.searchsorted(blanks)] = True

    firsts = lasts = np.flatnonzero(types.is_word.take(ids))
    kept = ids.take(firsts)
    stems, spellings = types.stems.take(kept), types.spellings.take(kept)
    content = types.is_content.take(kept)
    if types.is_letter.any():
        letter, han = types.is_letter.take(kept), types.is_han.take(kept)
        if not groups_han:
            letter, content = letter & ~han, content | han
        adjacent = letter[:-1] & letter[1:] & (np.diff(firsts) == 1) & ~opens[firsts[1:]]
        groups = _group_letters(stems, adjacent, han)
        sizes = np.diff(groups, append=len(stems))
        stems = np.where(sizes > 1, hash_ranges(stems, groups, sizes), stems[groups])
        spellings, content = spellings[groups], content[groups] | (sizes > 1)
        firsts, lasts = firsts[groups], firsts[groups + sizes - 1]

    flags = content.astype(np.uint8)
    opening = firsts.searchsorted(np.flatnonzero(opens))
    flags[opening[opening < len(flags)]] |= OPENS_SENTENCE
    starts = np.concatenate([tokens.starts for tokens in batch]).take(firsts)
    ends = np.concatenate([tokens.ends for tokens in batch]).take(lasts)
    return WordBatch(Words(stems, spellings, flags, starts, ends), np.searchsorted(firsts, bounds))


def _undisguised(batch: Sequence[Tokens]) -> Sequence[Tokens]:
    """Tokenize a batch again where a disguise has split or reversed the words of a document."""
    documents = [tokens.document for tokens in batch]
    seen = [as_seen(document.text) for document in documents]
    if seen == [document.text for document in documents]:
        return batch
    tokenizer: Tokenizer = batch[0].lexicon.tokenizer
    return tokenizer.tokenize(
        [attrs.evolve(document, text=text) for document, text in zip(documents, seen, strict=True)]
    )


def _group_letters(hashes: Ints, adjacent: Bools, is_han: Bools) -> Ints:
    """Group the letters of scripts without spaces into words, and return where each starts.

    A group ends where the letters' hashes fall, so a copy is cut as its source is, without a
    dictionary. That gives two Han characters on average. Other letters say less, and are cut
    only at the first fall after a rise, which gives three.
    """
    falls = hashes[:-1] >= hashes[1:]
    falls[1:] &= is_han[1:-1] | (hashes[:-2] <= hashes[1:-1]) & adjacent[:-1]
    return np.flatnonzero(np.append(True, falls | ~adjacent)[: len(hashes)])


@attrs.frozen(eq=False)
class _Types:
    """The properties of each distinct word form in a lexicon."""

    stems: Ints
    spellings: Ints
    is_word: Bools
    is_content: Bools
    is_terminal: Bools
    is_letter: Bools  # one letter, with its marks, of a script without spaces
    is_han: Bools

    @classmethod
    def of(cls, lexicon: Lexicon) -> "_Types":
        forms = lexicon.forms
        codes = code_points(fold("\n".join([*forms, ""]).replace("\0", " ")))
        ends = np.flatnonzero(codes == ord("\n"))
        lengths = np.diff(ends, prepend=-1) - 1
        starts = ends - lengths
        is_han = lexicon.is_unspaced & (codes[starts] >= _FIRST_HAN)
        # A number or a code has no ending to drop.
        has_digit = np.zeros(len(forms), bool)
        digits = np.flatnonzero((codes >= ord("0")) & (codes <= ord("9")))
        has_digit[ends.searchsorted(digits)] = True
        return cls(
            stems=hash_ranges(
                codes, starts, np.where(has_digit, lengths, np.minimum(lengths, _STEM))
            ),
            spellings=hash_ranges(codes, starts, lengths).astype(np.uint16),
            is_word=~lexicon.is_punctuation,
            is_content=lengths >= np.where(is_han, 2, _CONTENT),
            is_terminal=np.fromiter(map(TERMINAL_MARKS.__contains__, forms), bool, len(forms)),
            is_letter=lexicon.is_unspaced & (lengths < np.where(is_han, 2, _CONTENT)),
            is_han=is_han,
        )
