"""The measures of a gap for the trained segmenter: how alike the units around it are."""

from collections.abc import Sequence
from functools import cached_property

import attrs
import numpy as np
from scipy import sparse

from quillprint.arrays import Floats, Ints
from quillprint.features.matrix import Matrix
from quillprint.segmentation.segmenter import Units
from quillprint.text.tokens import Lexicon, Tokens
from quillprint_plugins.segmenters.predictors import chances

# Pairs of units around a gap, as offsets from the unit before it. Each of the nearest pairs is a
# measure. The others give two means: one across the gap and one beside it.
_NEAREST = ((0, 1), (-1, 1), (0, 2), (-1, 2), (-1, 0), (1, 2))
_ACROSS = ((-2, 1), (0, 3), (-2, 2), (-1, 3), (-3, 1), (0, 4))
_BESIDE = ((-2, 0), (-2, -1), (-3, 0), (1, 3), (2, 3), (1, 4))
_FARTHEST = 4
# As typed: curly and straight apostrophes and quotes, which differ between keyboards, and others.
_KEYS = ("’‘", "'", "“”", '"', "…", "—–")


@attrs.frozen(eq=False)
class Gaps:
    """The gaps of several documents, whose units are numbered consecutively."""

    documents: Sequence[Units]

    @cached_property
    def texts(self) -> list[Tokens]:
        return [text for units in self.documents for text in units.texts()]

    @cached_property
    def sizes(self) -> Ints:
        return np.array([len(units) for units in self.documents])

    @cached_property
    def owners(self) -> Ints:
        """The document of each gap."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes - 1)

    @cached_property
    def left(self) -> Ints:
        """The unit before each gap."""
        return np.arange(len(self.owners)) + self.owners

    @cached_property
    def firsts(self) -> Ints:
        """The first gap of each document."""
        return np.cumsum(self.sizes - 1) - (self.sizes - 1)

    @cached_property
    def room(self) -> tuple[Ints, Ints]:
        """For each gap, how many gaps of its document come before it, and how many after."""
        before = np.arange(len(self.owners)) - self.firsts[self.owners]
        return before, self.sizes[self.owners] - 2 - before

    def positions(self) -> Floats:
        """Return measures of each gap's position in its document, and of the document's length."""
        before, after = self.room
        ends = [side == steps for side in (before, after) for steps in (0, 1)]
        return np.column_stack([*ends, np.log1p(before + after), 1 / (1 + before + after)])

    def shifted(self, values: Floats | Ints, steps: int) -> Floats:
        """Return a neighbouring gap's value, or 0 past the end of the document."""
        return np.where(self.room[steps > 0] >= abs(steps), np.roll(values, -steps), 0)

    def in_context(self, values: Floats) -> Floats:
        """Return each gap's value less the mean, the least and the greatest in its document."""
        means = np.add.reduceat(values, self.firsts) / (self.sizes - 1)
        levels = (means, *(pick.reduceat(values, self.firsts) for pick in (np.minimum, np.maximum)))
        return np.column_stack([values - level[self.owners] for level in levels])

    def cosines(self, rows: Matrix) -> Floats:
        """Return the cosines of the units around each gap. The rows must have length 1."""
        count, (before, after) = rows.shape[0], self.room
        by_lag = [
            np.asarray((rows[: max(count - lag, 0)] * rows[lag:]).sum(axis=1))
            for lag in range(1, _FARTHEST + 1)
        ]

        def mean(*pairs: tuple[int, int]) -> Floats:
            total, found = np.zeros((2, len(self.left)))
            for one, other in pairs:
                there = (before >= -one) & (after >= other - 1)
                total[there] += by_lag[other - one - 1][self.left[there] + one]
                found += there
            return np.asarray(np.sign(total) * np.sqrt(np.abs(total) / found.clip(min=1)))

        means = [*map(mean, _NEAREST), mean(*_ACROSS), mean(*_BESIDE)]
        return np.column_stack([*means, self.in_context(means[0])])

    def keyboards(self) -> Floats:
        """Return which marks were typed on each side, and whether the sides' quotes agree."""
        typed = [text.text for text in self.texts]
        keys = np.array([[any(map(t.__contains__, marks)) for marks in _KEYS] for t in typed], int)
        curly = keys[:, [0, 2]] - keys[:, [1, 3]]
        left, right = (np.sign(curly[self.left + side].sum(axis=1)) for side in (0, 1))
        earlier, later = self.shifted(left, -1), self.shifted(right, 1)
        # A unit without quotation marks takes the kind that its neighbour uses.
        known = np.where(left, left, earlier) * np.where(right, right, later)
        agreement = np.column_stack(
            [curly[self.left] * curly[self.left + 1], left * right, known, earlier * later]
        )
        return np.column_stack([self.contrasts(keys), agreement > 0, agreement < 0])

    def competition(self, odds: Floats) -> Floats:
        """Return each gap's log odds of a change, and the chances of one at the other gaps."""
        own, surprises = chances(odds), np.logaddexp(0, odds)
        expected, no_other = (
            (np.add.reduceat(values, self.firsts)[self.owners] - values).clip(min=0)
            for values in (own, surprises)
        )
        beside = self.shifted(own, -1), self.shifted(own, 1)
        others = np.exp(-no_other), np.log(no_other + 0.02), np.log1p(expected)
        return np.column_stack([odds, *others, *beside, self.positions()])

    def contrasts(self, values: Floats | Ints) -> Floats:
        """Return each (units, measures) value on either side of a gap, and their difference."""
        left, right = values[self.left], values[self.left + 1]
        return np.column_stack([left, right, np.abs(left - right)])

    def wording(self, words: sparse.csr_array, edges: sparse.csr_array) -> sparse.csr_array:
        """Return the words before each gap, after it and on both sides, and the units' edges."""
        left, right = words[self.left], words[self.left + 1]
        sides = [left, right, (left * right).sqrt() * 2, edges[self.left], edges[self.left + 1]]
        return sparse.csr_array(sparse.hstack(sides, "csr"))


def surface(units: Units) -> Floats:
    """Measure each unit's lengths and capitals, and how it opens and closes."""
    tokens, firsts, lasts = units.tokens, units.bounds[:-1], units.bounds[1:] - 1
    traits = tokens.lexicon.memo("surface traits", _traits)[tokens.ids]
    letters, word, small, stop = traits[:, 0], traits[:, 1], traits[:, 2], traits[:, 3]
    sums = np.add.reduceat(traits, firsts, dtype=np.float64)
    words = sums[:, 1]
    small_starts = np.add.reduceat(np.append(0, stop[:-1]) * small, firsts)
    measures = [
        np.log(words),
        np.log(words / (sums[:, 3] + 1)),
        np.add.reduceat(letters * word, firsts, dtype=np.float64) / words,
        np.sqrt(sums[:, 3:] / words[:, None]),
        small_starts > 0,
        traits[firsts, 1:3],
        traits[lasts, 1:4:2],
    ]
    return np.column_stack(measures)


def _traits(lexicon: Lexicon) -> Ints:
    """Return a row of traits for each type.

    The first four are its length, and whether it is a word, starts in lower case or is a full stop.
    The rest are counted as rates.
    """
    spelt = [
        (
            form[:1].islower(),
            form in ".?!…。？！",
            form[:1].isupper(),
            len(form) > 1 and form.isupper(),
            "'" in form,
        )
        for form in lexicon.forms
    ]
    long = lexicon.is_word & (lexicon.lengths > 7)
    columns = lexicon.lengths, lexicon.is_word, spelt, long, lexicon.is_number
    return np.column_stack([*columns, lexicon.is_punctuation]).astype(np.int32)
