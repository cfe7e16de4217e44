"""Numbering the tokens of many texts by their spelling, with no Python object for a token."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import TypeAlias

import attrs
import numpy as np

from quillprint.annotation import Annotation
from quillprint.arrays import Ints, code_points, factorize, ranges
from quillprint.text.scanning import BETWEEN_TEXTS

# From a text and its code points to the starts and the ends of its tokens.
Spans: TypeAlias = Callable[[str, Ints], tuple[Ints, Ints]]

# Texts are scanned together in blocks of about this many characters: enough to spread the cost
# of each NumPy call over many short texts, few enough to stay in the processor's cache.
_BLOCK = 2**18
# Where no token can go on: a word may, over one line end or after a hyphen.
_BREAK = re.compile(r" (?<=[^\s\xad-] )|\n\r?\n|(?<=。)(?=\w)")
_NEWLINE = ord("\n")


@attrs.frozen(eq=False)
class NumberedTokens:
    """One text's tokens, as the number of each one's spelling and its offsets."""

    numbers: Ints
    starts: Ints
    ends: Ints
    annotation: Annotation | None = None


def number_tokens(
    texts: Sequence[str], spans: Spans, *, cut_long: bool = True
) -> tuple[str, list[NumberedTokens]]:
    """Return the distinct spellings, each ended by a newline, and each text's tokens."""
    pieces: list[list[tuple[Ints, Ints, Ints]]] = [[] for _ in texts]
    spellings: list[Ints] = [np.zeros(0, np.uint32)]
    found = 0
    for block in _blocks(texts, cut_long):
        text = BETWEEN_TEXTS.join([texts[index][start:end] for index, start, end in block])
        codes = code_points(text + "\n")
        starts, ends = spans(text, codes[:-1])
        numbers, examples = _number(codes, starts, ends)
        spellings.append(_lines(codes, starts[examples], ends[examples]))
        numbers += found
        found += len(examples)
        offsets = np.cumsum([0, *(end - start + 1 for _, start, end in block)])
        cuts = np.searchsorted(starts, offsets)
        shifts = np.repeat(offsets[:-1] - [start for _, start, _ in block], np.diff(cuts))
        starts, ends = (starts - shifts).astype(np.int32), (ends - shifts).astype(np.int32)
        for (index, _, _), (a, b) in zip(block, pairwise(cuts.tolist()), strict=True):
            pieces[index].append((numbers[a:b], starts[a:b], ends[a:b]))

    # The blocks' own spellings are tokens too, and are numbered in the same way.
    codes = np.concatenate(spellings)
    ends = np.flatnonzero(codes == _NEWLINE)
    starts = np.append(0, ends + 1)[:-1]
    merged, examples = _number(codes, starts, ends)
    lines = _lines(codes, starts[examples], ends[examples]).tobytes()
    numbered = []
    while pieces:
        parts = pieces.pop()
        columns = parts[0] if len(parts) == 1 else map(np.concatenate, zip(*parts, strict=True))
        numbers, starts, ends = columns
        numbered.append(NumberedTokens(merged.take(numbers), starts, ends))
    return lines.decode("utf-32-le", "surrogatepass"), numbered[::-1]


def _blocks(texts: Sequence[str], cut_long: bool) -> Iterator[list[tuple[int, int, int]]]:
    """Yield lists of (text, start, end). With `cut_long`, long texts are cut between tokens."""
    block: list[tuple[int, int, int]] = []
    size = 0
    for index, text in enumerate(texts):
        start = 0
        while True:
            space = _BREAK.search(text, start + _BLOCK) if cut_long else None
            end = space.start() if space else len(text)
            block.append((index, start, end))
            size += end - start + 1
            if size >= _BLOCK:
                yield block
                block, size = [], 0
            if (start := end) == len(text):
                break
    if block:
        yield block


def _lines(codes: Ints, starts: Ints, ends: Ints) -> Ints:
    """Return the characters of these tokens, each followed by a newline."""
    sizes = ends - starts + 1
    lines = codes.take(ranges(starts, sizes))
    lines[lines == _NEWLINE] = ord(" ")
    lines[np.cumsum(sizes) - 1] = _NEWLINE
    return lines


def _number(codes: Ints, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Give tokens that are spelt alike one number; return the numbers and a token for each."""
    packed = _narrow(codes)
    per_key = 8 // packed.itemsize
    padded = np.concatenate([packed, np.zeros(2 * per_key, packed.dtype)])
    # Eight bytes from every character on, so that two look-ups read nearly any token whole.
    windows = np.ndarray((len(codes) + per_key,), "<u8", padded.data, 0, (packed.itemsize,))
    masks = np.array([(1 << 8 * packed.itemsize * n) - 1 for n in range(per_key + 1)], np.uint64)
    lengths = ends - starts
    keys = windows[starts] & masks.take(lengths, mode="clip")

    # A longer token's key is a number in the high half. The low half is zero, which no token's
    # first character is, so it cannot be taken for a short token's key.
    long = np.flatnonzero(lengths > per_key)
    tails = windows[starts[long] + per_key] & masks.take(lengths[long] - per_key, mode="clip")
    longest = np.flatnonzero(lengths[long] > 2 * per_key)
    seen: dict[bytes, int] = {}
    bounds = zip(starts[long[longest]].tolist(), ends[long[longest]].tolist(), strict=True)
    tails[longest] = [seen.setdefault(packed[a:b].tobytes(), len(seen)) << 32 for a, b in bounds]
    keys[long] = factorize(keys[long], tails)[0].astype(np.uint64) << 32
    return factorize(keys)


def _narrow(codes: Ints) -> Ints:
    """Recode characters in as few bytes as tell them apart; only U+0000 becomes zero."""
    highest = int(codes.max(initial=0))
    if highest < 2**8:
        return codes.astype(np.uint8)
    indices = codes.astype(np.intp)
    present = np.zeros(highest + 1, bool)
    present[indices] = present[0] = True
    alphabet = np.flatnonzero(present)
    table = np.zeros(highest + 1, np.min_scalar_type(len(alphabet) - 1))
    table[alphabet] = np.arange(len(alphabet))
    return table.take(indices)
