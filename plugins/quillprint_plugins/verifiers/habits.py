"""Common words and marks that a student uses unlike the class, and whether a new essay does too."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

import attrs
import numpy as np

from quillprint.arrays import Bools, Ints
from quillprint.reports.exhibits import Exhibit, Subject, Table
from quillprint.text.tokens import Tokens
from quillprint_plugins.features.words import Words

_PER = 1000
# A word in fewer of the texts belongs to a subject, and not to a style.
_LEAST_SPREAD = 0.25
_LISTED = 4
# Both sides must be so many standard errors from the class, or chance would fill the table.
_LEAST_DEPARTURE = 1.5


@attrs.frozen
class Habit:
    """A word or a mark, with its uses in 1,000 words."""

    feature: str
    new: float
    earlier: float
    # In the whole class's new essays.
    classmates: float


@attrs.frozen
class Habits:
    """Where an essay and the earlier work depart from the class the same way, and opposite ways."""

    # Only what is common in the class is listed, so a student's own sheet may show it.
    quotes_no_classmate: ClassVar[bool] = True

    kept: tuple[Habit, ...]
    changed: tuple[Habit, ...]

    def exhibits(self, subject: Subject) -> Iterator[Exhibit]:
        columns = ("Word or mark", "Earlier", "Now", "The class")
        for title, habits in (("Habits that changed", self.changed), ("Habits kept", self.kept)):
            rows = [(f"‹{h.feature}›", h.earlier, h.new, h.classmates) for h in habits]
            caption = "Uses in 1,000 words. These are examples: every writer changes some habits."
            yield Table(title, columns, rows, caption)


def habits_of(
    texts: Sequence[Tokens], is_new: Bools, cases: Sequence[tuple[int, Ints]]
) -> Iterator[Habits]:
    """Find the habits for each case, given as the positions of a new essay and earlier work."""
    measured = Words(punctuation=True).measure(texts)
    spread = measured.document_frequencies() / len(texts)
    common = measured.columns(np.flatnonzero(spread >= _LEAST_SPREAD))
    counts = common.sparse().toarray()  # (texts, features)
    words = np.array([text.word_count for text in texts])
    now, before = (counts[side].sum(axis=0) / words[side].sum() for side in (is_new, ~is_new))
    for text, earlier in cases:
        uses, total = counts[earlier].sum(axis=0), words[earlier].sum()
        # Twice the root of a count has a standard error of about 1.
        new = 2 * (np.sqrt(counts[text] + 3 / 8) - np.sqrt(now * words[text] + 3 / 8))
        old = 2 * (np.sqrt(uses + 3 / 8) - np.sqrt(before * total + 3 / 8))
        rates = _PER * np.stack([counts[text] / words[text], uses / total, now], axis=1)
        # A habit has changed only if the student's own rate did.
        moved = (rates[:, 0] - rates[:, 1]) * new > 0
        is_clear = np.minimum(abs(new), abs(old)) >= _LEAST_DEPARTURE
        agreement = new * old * is_clear
        kept, changed = (
            tuple(
                Habit(common.names[feature], *rates[feature].round(1).tolist())
                for feature in np.argsort(-side, kind="stable")[:_LISTED].tolist()
                if side[feature] > 0
            )
            for side in (agreement, -agreement * moved)
        )
        yield Habits(kept, changed)
