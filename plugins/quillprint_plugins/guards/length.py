"""A guard against texts that are too short to show a style."""

from collections.abc import Sequence

import attrs

from quillprint import option
from quillprint.verification.guard import Case, Corpus, Guard


@attrs.frozen
class Length(Guard):
    """Withholds the answer where a side has too few words left."""

    heeds_left_out = True

    min_words: int = option(60, "The fewest words on each side.", at_least=1)

    def check(self, cases: Sequence[Case], corpus: Corpus) -> list[Case]:
        return [case.withhold(self._reason(case)) for case in cases]

    def _reason(self, case: Case) -> str | None:
        lengths, least = case.lengths, self.min_words
        if case.task == "attribute":
            if lengths.questioned >= least:
                return None
            return f"A style needs at least {least} words to show, and it has {lengths.questioned}."
        if lengths.shorter >= least:
            return None
        return (
            f"There is too little text{', once overlap and repeats are cut out' * case.was_cut}: "
            f"{lengths.questioned:,} questioned and {lengths.known:,} known words, where each "
            f"side needs {least}. Supply more; short messages by one hand can count as one text "
            "(`join=True`)."
        )
