"""Interpolated Kneser-Ney probabilities of one text under many small models at once.

Chen and Goodman 1999, with one discount. No model is ever built: order by order, only those
training positions are kept whose context also occurs in the text that is being scored, so the work
shrinks quickly as contexts grow.
"""

from collections.abc import Iterator, Sequence
from typing import Self

import attrs
import numpy as np

from quillprint import InputError
from quillprint.arrays import Floats, Ints, ranges

START, END = 0, 1
RESERVED = 2  # symbols of the text follow the two marks

# Positions handled at once: enough to spread NumPy's overhead, and memory does not grow with the
# number of models.
_BATCH = 1 << 18
# A table from (context, symbol) to the longer context is dense up to this many cells, and is
# searched above it: a larger one takes longer to fill than its few look-ups save.
_DENSE_CELLS = 1 << 17


@attrs.frozen(eq=False)
class Sentences:
    """Sentences as one stream of symbols, each between a start mark and an end mark."""

    stream: Ints
    bounds: Ints  # (sentences + 1,) where each start mark stands, then the length of the stream

    @classmethod
    def of(cls, symbols: Ints, lengths: Ints) -> Self:
        """Mark off `symbols`, which count from 0, into sentences of the given lengths."""
        bounds = np.append(0, np.cumsum(lengths + 2))
        stream = np.full(bounds[-1], END)
        stream[bounds[:-1]] = START
        sentence = np.repeat(np.arange(len(lengths)), lengths)
        stream[np.arange(len(symbols)) + 2 * sentence + 1] = symbols + RESERVED
        return cls(stream, bounds)

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def positions(self, chosen: Ints) -> Ints:
        """Where the predicted symbols of the chosen sentences stand: all but the start marks."""
        first = self.bounds[chosen] + 1
        return ranges(first, self.bounds[chosen + 1] - first)


class _Index:
    """Numbers the distinct keys of the scored text; any other key gets -1."""

    def __init__(self, keys: Ints, limit: int) -> None:
        self.keys, self.numbers = np.unique(keys, return_inverse=True)
        self.table = None
        if limit <= _DENSE_CELLS:
            self.table = np.full(limit, -1, dtype=np.int32)
            self.table[self.keys] = np.arange(len(self.keys))

    def find(self, keys: Ints) -> Ints:
        if self.table is not None:
            return self.table[keys].astype(np.int64)
        at = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return np.where(self.keys[at] == keys, at, -1)


class Query:
    """The n-grams of one text, ready to be looked up in any training sentences."""

    def __init__(self, text: Sentences, symbols: int, order: int, discount: float) -> None:
        self.discount = discount
        self.bits = (symbols + RESERVED - 1).bit_length()
        back = text.positions(np.arange(len(text)))
        word = text.stream[back]
        self.size = len(word)
        # A model, a context and two symbols are packed into one integer.
        if (self.size + _BATCH) << 2 * self.bits >= 2**63:
            raise InputError(f"{symbols:,} distinct symbols are too many. Mask more of the words.")
        self.levels: list[tuple[_Index, _Index]] = []  # (contexts, n-grams) for orders 1, 2, ...
        contexts = _Index(np.zeros_like(word), 1)
        for _ in range(order):
            cells = len(contexts.keys) << self.bits
            self.levels.append((contexts, _Index(contexts.numbers << self.bits | word, cells)))
            back = _step_back(back, text.stream[back])
            contexts = _Index(contexts.numbers << self.bits | text.stream[back], cells)

    def log10_probabilities(self, training: Sentences, models: Sequence[Ints]) -> Iterator[Floats]:
        """For each model, given as numbers of `training` sentences, a value for each position."""
        batch: list[Ints] = []
        held = 0
        for number, model in enumerate(models, 1):
            batch.append(training.positions(model))
            held += len(batch[-1]) + self.size
            if held >= _BATCH or number == len(models):
                yield from np.log10(self._probabilities(training, batch))
                batch, held = [], 0

    def _probabilities(self, training: Sentences, batch: list[Ints]) -> Floats:
        bits, count = self.bits, len(batch)
        back = np.concatenate(batch)
        model: Ints = np.repeat(np.arange(count), [len(positions) for positions in batch])
        word = before = training.stream.take(back)
        context: Ints = np.zeros_like(back)
        chance = np.empty(0)  # (models, positions), from the first order on
        for order, (contexts, grams) in enumerate(self.levels, 1):
            width = len(contexts.keys)
            events = (model * width + context) << bits | word
            if order == len(self.levels):
                events.sort()
            else:
                # Below the top order an n-gram counts once for each distinct symbol before it.
                back = _step_back(back, before)
                before = training.stream.take(back)
                events = np.sort(events << bits | before)
                events = events[_run_starts(events)] >> bits
                context = self.levels[order][0].find(context << bits | before)
                live = np.flatnonzero(context >= 0)
                back, before, model, word, context = (
                    column.take(live) for column in (back, before, model, word, context)
                )

            starts = _run_starts(events)
            counts, events = np.diff(starts, append=len(events)), events[starts]
            cells = events >> bits
            total = np.bincount(cells, counts, count * width).reshape(count, width)
            kinds = np.bincount(cells, minlength=count * width).reshape(count, width)
            owner, key = np.divmod(events, width << bits)
            seen = np.zeros((count, len(grams.keys) + 1))  # the last column takes foreign n-grams
            seen[owner, grams.find(key)] = counts - self.discount

            if order == 1:
                chance = 1 / (kinds + 1)  # uniform over the model's symbols and one unknown
            # A context that a model never saw leaves the lower order's probability as it is.
            spare = np.where(total > 0, self.discount * kinds, 1).take(contexts.numbers, axis=1)
            total = np.maximum(total, 1).take(contexts.numbers, axis=1)
            chance = (seen.take(grams.numbers, axis=1) + spare * chance) / total
        return chance


def _step_back(positions: Ints, symbols: Ints) -> Ints:
    """One position to the left; a start mark repeats, as if each sentence were padded with it."""
    return np.where(symbols == START, positions, positions - 1)


def _run_starts(ordered: Ints) -> Ints:
    is_new = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_new[1:])
    return np.flatnonzero(is_new)
