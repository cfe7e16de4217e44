"""Finding paragraphs, whether a text is hard-wrapped or has a paragraph on each line."""

import numpy as np

from quillprint.arrays import Bools, Ints
from quillprint.text.roles import CASELESS, LOWER, PAUSE, QUOTE, token_roles
from quillprint.text.tokens import Tokens

# Wrapping fills a line to within a word of the margin, or of a ragged one in proportional type.
# A line under this share of the usual width was ended on purpose.
_FULL_LINE = 0.6
# Nobody wraps text at more characters than this.
_WIDEST_WRAP = 250
# A text is double-spaced if this many blank lines, and this share of them, fall inside a sentence,
# and the lines before them are this even in width.
_LEAST_CUTS, _LEAST_SHARE_CUT, _EVEN_MARGIN = 8, 0.25, 0.8


def paragraph_bounds(tokens: Tokens) -> Ints:
    """Find paragraphs at blank lines and, if those are rare, at unwrapped line ends."""
    lengths = np.fromiter(map(len, tokens.document.text.splitlines(keepends=True)), np.int64)
    offsets = np.append(0, np.cumsum(lengths))
    bounds = np.searchsorted(tokens.starts, offsets)
    lines = np.flatnonzero(np.diff(bounds))  # those on which a token starts
    firsts, lasts = bounds[lines], bounds[lines + 1] - 1
    # (lines - 1,): a word broken over two lines may leave no token to start on the second.
    last_lines = np.searchsorted(offsets, tokens.ends[lasts[:-1]] - 1, "right") - 1
    steps, margins = lines[1:] - last_lines, offsets[lines]
    breaks = steps > (2 if _is_double_spaced(tokens, firsts, lasts, margins, steps) else 1)
    if not breaks.all():
        meant = ~breaks & _meant(tokens, firsts, lasts, margins, breaks)
        meant &= last_lines < lines[1:]
        if meant.sum() > breaks.sum():
            breaks |= meant
    return np.concatenate([firsts[:1], firsts[1:][breaks], [len(tokens)]])


def _is_double_spaced(
    tokens: Tokens, firsts: Ints, lasts: Ints, margins: Ints, steps: Ints
) -> bool:
    """Whether a blank line follows each wrapped line, as a careless conversion leaves it."""
    if 2 * np.count_nonzero(steps == 2) < max(len(steps), 2 * _LEAST_CUTS):
        return False
    roles = token_roles(tokens)
    before, after = roles[lasts[:-1]], roles[firsts[1:]]
    cuts = (steps == 2) & (before > QUOTE) & ((after == LOWER) | (after == CASELESS))
    if np.count_nonzero(cuts) < max(_LEAST_CUTS, _LEAST_SHARE_CUT * len(steps)):
        return False
    # Messages without capitals or stops look the same, but are not all of one width.
    narrow, wide = np.percentile((tokens.ends[lasts] - margins)[:-1][cuts], [20, 80])
    return bool(narrow >= _EVEN_MARGIN * wide)


def _meant(tokens: Tokens, firsts: Ints, lasts: Ints, margins: Ints, blank: Bools) -> Bools:
    """Decide for each line but the last whether the writer ended it, or wrapping did."""
    roles = token_roles(tokens)
    before, after = roles[lasts[:-1]], roles[firsts[1:]]
    widths, indents = tokens.ends[lasts] - margins, tokens.starts[firsts] - margins
    # The width of the line that the median character stands on.
    ordered = np.sort(widths)
    usual = ordered[np.searchsorted(np.cumsum(ordered), ordered.sum() / 2)]
    next_word = tokens.ends[firsts[1:]] - tokens.starts[firsts[1:]]
    full = widths[:-1] + next_word >= _FULL_LINE * usual
    closed = before <= QUOTE
    runs_on = ~closed & ((after == LOWER) | (before == PAUSE) & full)
    if usual > _WIDEST_WRAP:
        return ~_pasted_wraps(widths[:-1], next_word, ~closed & ~blank)
    telling = full & ~blank
    wrapped = 2 * np.count_nonzero(telling & ~closed) >= np.count_nonzero(telling)
    # After a paragraph of one line, the next is indented no further than that line.
    carried_on = indents[1:][telling & ~closed]
    flush = np.median(carried_on) if len(carried_on) else np.inf
    indented = (np.diff(indents) > 0) | (indents[1:] > flush)
    meant: Bools = ~runs_on & (~full | closed & indented | (not wrapped))
    return meant


def _pasted_wraps(widths: Ints, next_word: Ints, cuts: Bools) -> Bools:
    """Find the wrapped lines of a pasted passage in a text that is otherwise not wrapped."""
    cut = widths[cuts & (widths <= _WIDEST_WRAP)]
    if len(cut) < _LEAST_CUTS:
        return np.zeros(len(widths), bool)
    narrow, wide = np.percentile(cut, [20, 80])
    at_margin = (widths + next_word >= narrow) & (_EVEN_MARGIN * widths <= wide)
    # Headings may be of one width too, but do not follow one another.
    in_a_row = np.count_nonzero((at_margin & cuts)[1:] & (at_margin & cuts)[:-1])
    wraps: Bools = at_margin & (narrow >= _EVEN_MARGIN * wide) & (2 * in_a_row >= len(cut))
    return wraps
