"""Finding sentences by punctuation, capitals and a language's abbreviations.

The rules see tokens with typesetting undone, and no line ends other than a paragraph's.
"""

import re

import attrs
import numpy as np

from quillprint.arrays import Bools, Ints
from quillprint.text.lexicon import Lexicon
from quillprint.text.roles import (
    CLOSING,
    DASH,
    ELLIPSIS,
    FINAL,
    LOWER,
    NUMBER,
    OPENING,
    OTHER,
    PAUSE,
    QUOTE,
    STOP,
    UPPER,
    token_roles,
    type_roles,
)
from quillprint.text.tokens import Tokens

_ROMAN_NUMERAL = re.compile("[IVX]+")
# Dr, Mme and St are titles in any language that has no list to say so.
_TITLE = re.compile("[B-DF-HJ-NP-TV-XZ][b-df-hj-np-tv-xz]{1,3}")
# A longer number before a full stop is a year or a sum, and seldom an ordinal.
_LONGEST_ORDINAL = 2
# Quotes, brackets and dashes that may stand before a sentence's first word.
_MOST_OPENERS = 3
# Whether a writer begins sentences in lower case is judged from this many sentence ends on either
# side.
_HABIT_REACH = 4


@attrs.frozen(eq=False)
class _StopClues:
    """What a full stop after a type may mean. Each array has one entry for each type."""

    leads_on: Bools  # Mr.
    before_number: Bools  # No. 5
    abbreviated: Bools  # etc.
    letter: Bools  # J. Smith
    numeral: Bools  # 5. or IV.
    whole_word: Bools  # too long for an abbreviation that no list has
    function_word: Bools


def sentence_bounds(tokens: Tokens) -> Ints:
    """Find sentence ends: at each paragraph's end, and at marks that close a sentence."""
    paragraphs, size = tokens.paragraphs, len(tokens)
    # Padded, so that looking a few tokens past either end finds nothing special.
    roles = np.full(size + _MOST_OPENERS + 2, OTHER, np.uint8)
    roles[:size] = token_roles(tokens)
    spaced = np.ones(len(roles), bool)
    spaced[:size] = tokens.spaced
    begins = np.zeros(len(roles), bool)
    begins[paragraphs] = spaced[paragraphs] = True
    # A smiley closes a sentence as an ellipsis does.
    eyes = np.flatnonzero((roles[:-1] == PAUSE) & spaced[:-1] & (roles[1:] == CLOSING))
    roles[eyes[~spaced[eyes + 1]]] = ELLIPSIS

    mark, after = _closing_runs(tokens, roles, spaced)
    word = after.copy()  # the next sentence's first word, if there is one
    for _ in range(_MOST_OPENERS):
        word += (roles[word] >= QUOTE) & (roles[word] <= DASH)
    role, following = roles[mark], roles[word]
    bare = after == mark + 1

    types = tokens.lexicon.memo("sentence types", _types)
    previous = tokens.ids.take(mark - 1, mode="clip")
    next_type = tokens.ids.take(word, mode="clip")
    unspaced = tokens.lexicon.is_unspaced[next_type] & ((role != ELLIPSIS) | ~bare)
    ends = (spaced[after] | unspaced | (role == FINAL)) & (following != PAUSE)

    # A full stop right after a word may belong to that word.
    dotted = (role == STOP) & bare & ~spaced[mark]
    capital = (following == UPPER) & (roles[word + 1] != STOP)
    opens = capital & types.function_word[next_type]  # "The" begins a sentence; "Smith" may not
    letter = types.letter[previous]
    initial = letter & ((roles[mark - 1] == UPPER) | (roles[mark - 2] == STOP))
    abbreviated = letter | types.abbreviated[previous]
    numeral = types.numeral[previous]
    belongs = types.leads_on[previous] | types.before_number[previous] & (following == NUMBER)
    belongs |= initial & ~opens
    belongs |= abbreviated & ~(opens | capital & (roles[after] != OPENING))
    if tokens.lexicon.tokenizer.ordinal_stop:
        belongs |= numeral & ~opens
    # "1." at the head of a paragraph or a sentence numbers it.
    heads = begins.copy()
    heads[after[ends & ~(dotted & belongs)]] = True
    belongs |= numeral & heads[mark - 1]
    ends &= ~(dotted & belongs)

    # Before lower case a plain full stop ends a sentence, and ? or ! only where that is a habit.
    lower = (following == LOWER) & (role != FINAL)
    plain = ends & lower & bare & (word == after)
    stops = plain & (role == STOP) & (types.whole_word[previous] | ~dotted)
    ends &= ~lower | stops | plain & (role != STOP) & _near(stops)
    begins[after[ends]] = True
    return np.flatnonzero(begins)


def _closing_runs(tokens: Tokens, roles: Ints, spaced: Bools) -> tuple[Ints, Ints]:
    """Find each run such as `?!")`, its last sentence-ending mark, and what follows it."""
    closing = roles <= CLOSING
    quotes = np.flatnonzero(roles == QUOTE)
    if len(quotes):
        closing[quotes] = _closes(tokens, quotes, spaced)
    ending = np.flatnonzero(roles <= FINAL)
    closing[tokens.paragraphs] = False
    others = np.flatnonzero(~closing)
    after = others[np.searchsorted(others, ending, "right")]
    last = np.ones(len(after), bool)
    last[:-1] = after[:-1] != after[1:]
    return ending[last], after[last]


def _closes(tokens: Tokens, quotes: Ints, spaced: Bools) -> Bools:
    """Tell which quotes close: those attached to the token before, or alternate ones if unclear."""
    closes: Bools = spaced[quotes + 1]
    unclear = np.flatnonzero(spaced[quotes] == closes)
    if len(unclear):
        # Sorted by kind and place, a quote's turn is its distance from its paragraph's first.
        kinds = tokens.ids[quotes].astype(np.int64) * len(tokens)
        keys, places = np.sort(kinds + quotes), quotes[unclear]
        starts = tokens.paragraphs[np.searchsorted(tokens.paragraphs, places, "right") - 1]
        first, own = np.searchsorted(keys, kinds[unclear] + np.stack([starts, places]))
        closes[unclear] = (own - first) % 2 == 1
    return closes


def _near(found: Bools) -> Bools:
    """Mark the entries that lie within `_HABIT_REACH` of a true one."""
    if not found.any():
        return found
    sums = np.append(0, np.cumsum(found))
    places = np.arange(len(found))
    near: Bools = sums.take(places + _HABIT_REACH + 1, mode="clip") > sums.take(
        places - _HABIT_REACH, mode="clip"
    )
    return near


def _types(lexicon: Lexicon) -> _StopClues:
    tokenizer, lengths, roles = lexicon.tokenizer, lexicon.lengths, type_roles(lexicon)

    def listed(name: str) -> Bools:
        return lexicon.listed(name) if name in tokenizer.offers else np.zeros(len(lengths), bool)

    def matching(pattern: re.Pattern[str]) -> Bools:
        found = np.zeros(len(lengths), bool)
        short = np.flatnonzero((roles == UPPER) & (lengths <= len("XVIII")))
        found[short] = [bool(pattern.fullmatch(lexicon.forms[i])) for i in short.tolist()]
        return found

    has_list = "abbreviations" in tokenizer.offers
    function_word = listed("function_words")
    return _StopClues(
        leads_on=listed("abbreviations") if has_list else matching(_TITLE),
        before_number=listed("number_abbreviations"),
        abbreviated=listed("final_abbreviations"),
        letter=(lengths == 1) & ((roles == UPPER) | (roles == LOWER)),
        numeral=lexicon.is_number & (lengths <= _LONGEST_ORDINAL) | matching(_ROMAN_NUMERAL),
        whole_word=(lengths > tokenizer.longest_abbreviation) & lexicon.is_word
        | function_word
        | lexicon.is_punctuation
        | lexicon.is_number & (not tokenizer.ordinal_stop),
        function_word=function_word,
    )
