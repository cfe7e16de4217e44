"""A guard against habits of typing that no reference author comes near.

Capitals throughout, odd spacing, a wrong encoding or shuffled words change few words, so such a
case passes for one of the reference's kind. Yet two strangers who share them score far above any
one author.
"""

from collections.abc import Sequence
from statistics import median, median_low

import attrs
import numpy as np

from quillprint.arrays import Bools, Floats, Ints
from quillprint.reading.source import count_garbled
from quillprint.storage import stored
from quillprint.text.tokens import Lexicon, Tokens
from quillprint.verification.guard import Case, Corpus, Guard
from quillprint_plugins.guards.spacing import Spacing
from quillprint_plugins.guards.word_order import WordOrder
from quillprint_plugins.guards.wording import subject_of

# The margin over the most extreme reference author.
_TIMES_THE_MOST = 2
# Garbled text has faults in this share of its tokens, and this many.
_LEAST_SHARE, _FEWEST_USES = 0.003, 3
# Characters that are enough to show a wrong encoding in a script other than Latin.
_SAMPLE = 400
# An author with fewer words may lack capitals by chance.
_FEWEST_TOKENS = 200
# Shares of words in capitals throughout: too many on one side, and too many on both.
_SHOUTED, _BOTH_SHOUTED = 0.25, 0.04
# A side lacks capitals or marks with under this part of any author's share, if so many are due.
_FEW, _DUE = 0.25, 3


@attrs.frozen
class TypingHabits(Guard):
    """Withholds the ratio for capitals, marks, word order or an encoding unlike the reference's."""

    tasks = ("verify",)
    needs_calibrator = True
    switch = "same_typing"
    heeds_left_out = True

    def check(self, cases: Sequence[Case], corpus: Corpus) -> Sequence[Case]:
        if not corpus:
            return cases
        norms = corpus.memo("typing norms", TypingNorms.of)
        return [
            case.withhold(norms.breach(case, ~corpus.authors_of(case.left_out)))
            if case.lengths.shorter
            else case
            for case in cases
        ]

    def prepare(self, corpus: Corpus) -> None:
        self.check([], corpus)


@stored("typing norms", revision=3)
@attrs.frozen(eq=False)
class TypingNorms:
    """How the authors of a reference type."""

    habits: Floats  # (4, authors): see `_habits`
    spacing: Spacing
    order: WordOrder | None
    # Whether the reference itself is garbled by a wrong encoding, judged by one text an author.
    garbled: bool

    @classmethod
    def of(cls, reference: Corpus) -> "TypingNorms":
        authors = [[reference[n] for n in places] for places in reference.by_author.values()]
        return cls(
            np.transpose(list(map(_habits, authors))),
            Spacing.of(authors),
            WordOrder.of(authors),
            median_low(_is_garbled(texts[:1]) for texts in authors),
        )

    def breach(self, case: Case, authors: Bools) -> str | None:
        """Say why texts typed like the case's can have no ratio beside these authors', if so."""
        sizes = self.habits[3]
        telling = authors & (sizes >= min(median(sizes[authors].tolist()), _FEWEST_TOKENS))
        least_capitalised, _, least_marked, _ = self.habits[:, telling].min(axis=1)
        usual = _TIMES_THE_MOST * self.habits[1, telling].max()
        sides = [case.questioned], case.known
        capitalised, shouted, marked, words = np.transpose(list(map(_habits, sides)))
        loud = shouted > max(_BOTH_SHOUTED, usual)

        def lacking(shares: Floats, least: float) -> Bools:
            return np.asarray((shares < _FEW * least) & (words * least >= _DUE))

        retype = (
            "Supply the texts as they were written, or all texts, reference too, in lower case."
        )
        faults = (
            (loud if loud.all() else shouted > max(_SHOUTED, usual), "typed in capitals", retype),
            (lacking(capitalised, least_capitalised), "typed without capitals", retype),
            (
                lacking(marked, least_marked),
                "typed without punctuation",
                "Supply the texts as they were written, or all texts, reference too, without it.",
            ),
            (
                [self.spacing.is_odd(sides, telling)] * 2,
                "typed with odd spacing around punctuation",
                "Space the marks as the reference does, or supply a reference that is typed alike.",
            ),
            (
                [bool(self.order and all(map(self.order.is_lacking, sides)))] * 2,
                "not in the word order of running text",
                "Supply prose, not lists or shuffled words.",
            ),
            (
                [not self.garbled and all(map(_is_garbled, sides))] * 2,
                "garbled by a wrong encoding",
                "Save them again from their originals, as UTF-8.",
            ),
        )
        for found, fault, remedy in faults:
            if any(found):
                return (
                    f"{subject_of(found)} {fault}, unlike the reference, and that would outweigh "
                    f"any style. {remedy}"
                )
        return None


def _is_garbled(texts: Sequence[Tokens]) -> bool:
    """Whether the signs of a wrong encoding are too frequent to be slips."""

    def faults(whole: Tokens) -> float:
        text = whole.document.text
        sample = text[len(text) // 2 :][:_SAMPLE]
        # Counting is slow in other scripts than Latin, where a wrong encoding spoils every word.
        if len(sample.encode("ascii", "ignore")) < len(sample) / 2:
            return count_garbled(sample) * len(text) / len(sample)
        return count_garbled(text)

    found = sum(text.memo("garbled", faults) for text in texts)
    return found >= max(_FEWEST_USES, _LEAST_SHARE * sum(len(text.whole) for text in texts))


def _habits(texts: Sequence[Tokens]) -> Floats:
    """Capitalised words, words in capitals throughout and marks, for each word; and the words."""

    def cases(lexicon: Lexicon) -> Ints:
        kinds = (0 if f == f.lower() else 1 + (len(f) > 1 and f.isupper()) for f in lexicon.forms)
        return np.fromiter(kinds, np.uint8, len(lexicon.forms))

    found = [text.lexicon.memo("cases", cases).take(text.ids) for text in texts]
    _, capitalised, shouted = np.bincount(np.concatenate(found), minlength=3)
    words = max(sum(text.word_count for text in texts), 1)
    marks = sum(np.count_nonzero(text.lexicon.is_punctuation.take(text.ids)) for text in texts)
    return np.array([(capitalised + shouted) / words, shouted / words, marks / words, words])
