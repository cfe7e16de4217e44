"""A guard against a reference with too few authors."""

from collections.abc import Collection, Sequence

import attrs

from quillprint import option
from quillprint.verification.guard import Case, Corpus, Guard
from quillprint.verification.verifier import Reference


@attrs.frozen
class ReferenceSize(Guard):
    """Withholds the ratio where too few reference authors have enough text for trials."""

    tasks = ("verify",)
    needs_calibrator = True
    heeds_left_out = True

    min_authors: int = option(4, "The fewest authors in the reference.", at_least=4)
    min_words: int = option(60, "An author with fewer words does not count.", at_least=1)

    def clean(self, corpus: Corpus) -> tuple[Corpus, list[str]]:
        if not self._reason(Reference.of(corpus), 0, ()):
            return corpus, []
        names = sorted(set(filter(None, corpus.authors)))[: self.min_authors]
        whose = f" By its folders, file names or records, they include {', '.join(names)}."
        return corpus, [f"The reference has too few authors for any ratio.{whose * bool(names)}"]

    def check(self, cases: Sequence[Case], corpus: Corpus) -> Sequence[Case]:
        if not corpus:  # That has a reason of its own, whatever guards run.
            return cases
        reference = Reference.of(corpus)
        return [c.withhold(self._reason(reference, c.lengths.shorter, c.left_out)) for c in cases]

    def _reason(
        self, reference: Reference, case_words: int, left_out: Collection[int]
    ) -> str | None:
        words = max(reference.slice_words(case_words), self.min_words)
        if (authors := (reference.words_left(left_out) >= words).sum()) >= self.min_authors:
            return None
        return (
            f"The reference is too small: a ratio needs {self.min_authors} other authors with "
            f"enough text, and it has {authors}. Supply more, each in a folder of their own."
        )
