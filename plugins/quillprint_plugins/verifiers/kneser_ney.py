"""Interpolated Kneser-Ney probabilities of one text under many small language models at once.

It follows Chen and Goodman 1999, with a single discount. The models are never built. Their training
sentences are read once, each with a bit mask of the models that include it. At each order only the
positions whose context also occurs in the scored text are kept, so the work shrinks as contexts
grow.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Self

import attrs
import numpy as np
from scipy import sparse

from quillprint.arrays import Bools, Floats, Ints, ranges
from quillprint.workers import batched

START, END = 0, 1
RESERVED = 2  # symbols of the text follow the two marks

# The most models in one pass: one for each bit of a mask.
_MODELS = 32
# The most symbols in one pass, counting each model's sentences and the scored text once for each
# model.
_BATCH = 1 << 21
# Sorting a key and a position as one integer is several times quicker than an argsort.
_PACKED_BITS = 63
# Single precision is twice as quick to add, and counts exactly up to here.
_EXACT_COUNT = 1 << 24


@attrs.frozen(eq=False)
class SentenceStream:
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

    def __getitem__(self, chosen: Ints) -> "SentenceStream":
        first = self.bounds[chosen]
        sizes = self.bounds[chosen + 1] - first
        return SentenceStream(self.stream[ranges(first, sizes)], np.append(0, np.cumsum(sizes)))

    def __add__(self, other: "SentenceStream") -> "SentenceStream":
        bounds = np.append(self.bounds[:-1], other.bounds + len(self.stream))
        return SentenceStream(np.append(self.stream, other.stream), bounds)

    @property
    def predicted(self) -> Ints:
        """The positions of the symbols that a model predicts: all but the start marks."""
        return np.flatnonzero(self.stream != START)


def log10_probabilities(
    text: SentenceStream,
    training: SentenceStream,
    models: Sequence[Ints],
    order: int,
    discount: float,
) -> Iterator[Floats]:
    """Yield each model's log10 probability of every predicted symbol of the text.

    A model is given as the distinct numbers of its sentences in `training`.
    """

    def weight(model: Ints) -> int:
        symbols = int((training.bounds[model + 1] - training.bounds[model]).sum())
        return max(symbols + len(text.stream), -(-_BATCH // _MODELS))

    for batch in batched(models, weight, _BATCH):
        drawn = np.unique(np.concatenate(batch))
        both = text + training[drawn]
        holders = np.zeros(len(both), "<u4")
        for bit, model in enumerate(batch):
            holders[len(text) + np.searchsorted(drawn, model)] |= 1 << bit
        levels = _levels(both, len(text.stream), np.repeat(holders, np.diff(both.bounds)), order)
        yield from np.log10(_interpolate(text, levels, len(batch), discount)).T


@attrs.frozen(eq=False)
class _Runs:
    """Groups of positions. Each is sorted, so that positions in the scored text come first."""

    at: Ints
    bounds: Ints  # (groups + 1,) into `at`

    @cached_property
    def sizes(self) -> Ints:
        return np.diff(self.bounds)

    @cached_property
    def first(self) -> Ints:
        return self.at.take(self.bounds[:-1])

    @cached_property
    def numbers(self) -> Ints:
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    def only(self, kept: Bools) -> "_Runs":
        return _Runs(self.at[np.repeat(kept, self.sizes)], np.append(0, self.sizes[kept].cumsum()))

    def split(self, symbols: Ints) -> "_Runs":
        """Split each group by the symbol that `symbols` has at each position."""
        keys = self.numbers * (int(symbols.max()) + 1) + symbols.take(self.at)
        bits = len(symbols).bit_length()
        if int(keys.max()).bit_length() + bits <= _PACKED_BITS:
            packed = np.sort(keys << bits | self.at)
            keys, at = packed >> bits, packed & ((1 << bits) - 1)
        else:
            order = np.argsort(keys, kind="stable")
            keys, at = keys[order], self.at[order].astype(np.int64)
        return _Runs(at, np.flatnonzero(np.r_[True, keys[1:] != keys[:-1], True]))


@attrs.frozen(eq=False)
class _Level:
    """The n-grams of one order whose context occurs both in the text and in the training."""

    grams: _Runs
    contexts: Ints  # (n-grams,)
    # The events that are counted for the n-grams, each as a bit mask of the models that have it.
    events: Ints
    event_bounds: Ints  # (n-grams + 1,)


def _levels(both: SentenceStream, boundary: int, holders: Ints, order: int) -> Iterator[_Level]:
    """Yield the n-grams of each order, from unigrams up.

    `both` is the scored text followed, from `boundary` on, by the training sentences. `holders` has
    the bit mask of the models for each position.
    """
    starts, predicted = both.bounds[:-1], both.predicted
    before = both.stream.astype(np.int32)
    grams = _Runs(predicted, np.array([0, len(predicted)])).split(before)
    contexts: Ints = np.zeros(len(grams.sizes), np.intp)
    for _ in range(order - 1):
        # One step to the left; a start mark repeats, as if each sentence were padded with it.
        before = np.roll(before, 1)
        before[starts] = START
        # Below the top order an n-gram counts once for each distinct symbol before it.
        longer = grams.split(before)
        events = np.bitwise_or.reduceat(holders.take(longer.at), longer.bounds[:-1])
        yield _Level(grams, contexts, events, np.searchsorted(longer.bounds, grams.bounds))

        # The context of a longer n-gram is the n-gram that ends one position earlier.
        shared = (grams.first < boundary) & (grams.at.take(grams.bounds[1:] - 1) >= boundary)
        ending = np.full(len(before), -1, np.int32)
        ending[grams.at] = np.repeat(np.where(shared, shared.cumsum(), -1), grams.sizes)
        ending[starts] = 0
        contexts = ending.take(longer.first - 1)
        grams, contexts = longer.only(contexts >= 0), contexts[contexts >= 0]
    yield _Level(grams, contexts, holders.take(grams.at), grams.bounds)


def _interpolate(
    text: SentenceStream, levels: Iterator[_Level], models: int, discount: float
) -> Floats:
    """Return the probabilities (positions, models), computed once for each distinct n-gram."""
    tables: list[Floats] = []  # for each order: (n-grams of the text, models)
    rows = np.zeros(len(text.stream), np.intp)  # each position's longest n-gram in all the tables
    done = 0
    for level in levels:
        counts = _counts(level, models)
        by_context = sparse.csc_array(
            (np.ones(len(counts), counts.dtype), level.contexts, np.arange(len(counts) + 1))
        )
        total, kinds = by_context @ counts, (by_context @ np.sign(counts)).astype(np.float64)
        is_asked = level.grams.first < len(rows)
        contexts = level.contexts[is_asked]
        if tables:
            lower = tables[-1].take(rows[level.grams.first[is_asked]] - done, axis=0)
            done += len(tables[-1])
        else:
            lower = 1 / (kinds + 1)  # uniform over the model's symbols and one unknown
        # A context that a model never saw leaves the lower order's probability as it is.
        chance = (discount * kinds + (total == 0)).take(contexts, axis=0)
        chance *= lower
        chance += np.maximum(counts[is_asked], discount, dtype=np.float64) - discount
        chance /= np.maximum(total, 1).take(contexts, axis=0)
        tables.append(chance)
        own = np.flatnonzero(level.grams.at < len(rows))
        rows[level.grams.at[own]] = done + is_asked.cumsum()[level.grams.numbers[own]] - 1
    return np.concatenate(tables).take(rows[text.predicted], axis=0)


def _counts(level: _Level, models: int) -> Floats:
    """Count each n-gram for each model, giving the shape (n-grams, models)."""
    size = len(level.events)
    ones: Floats = np.ones(size, np.float32 if size <= _EXACT_COUNT else np.float64)
    held = np.unpackbits(level.events.view(np.uint8), bitorder="little").reshape(size, _MODELS)
    by_gram = sparse.csr_array((ones, np.arange(size), level.event_bounds))
    counts: Floats = by_gram @ held[:, :models].astype(ones.dtype)
    return counts
