"""The guard kind: it cuts from a case what is not its author's style, or says why no answer is due.

The same guards serve `verify`, `attribute`, `screen` and `evaluate`.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar, Literal

from quillprint.components import Component
from quillprint.text.corpus import Corpus as Corpus
from quillprint.text.corpus import named_works as named_works
from quillprint.text.tokens import Tokens
from quillprint.verification.verifier import Case as Case


class Guard(Component):
    """Most guards write `check` alone.

    The corpus is the reference in verification, and the candidates' works in attribution, where a
    case has no known texts. Keep what is learnt from it with `Corpus.memo`.
    """

    kind: ClassVar[str] = "guard"
    # The tasks whose recipes may list it.
    tasks: ClassVar[tuple[str, ...]] = ("verify", "attribute")
    # Whether a verification recipe without a calibrator passes over it.
    needs_calibrator: ClassVar[bool] = False
    # The key under `guards` that turns it off when false, such as "cut_overlap".
    switch: ClassVar[str | None] = None
    # Whether `check` itself ignores the texts in `case.left_out`, or never reads the corpus. If
    # not, it is given a corpus without them, and must learn from that anew.
    heeds_left_out: ClassVar[bool] = False

    def check(self, cases: Sequence[Case], corpus: Corpus) -> Sequence[Case]:
        """Return each case: as it is, or through `Case.cut`, `withhold` or `leave_out`.

        What is done to one case must not depend on the others.
        """
        return cases

    def clean(self, corpus: Corpus) -> tuple[Sequence[Tokens], Sequence[str]]:
        """Return the texts that a method may learn from, and warnings. It is called on fitting."""
        return corpus, ()

    def veto(self, case: Case, ranking: Sequence[str], corpus: Corpus) -> str | None:
        """In attribution, say why the first of these candidates must not be named."""
        return None

    def prepare(self, corpus: Corpus) -> None:
        """Learn now what `check` would learn when first called. It is called before saving."""


def by_left_out(
    cases: Iterable[Case], unless: Callable[[frozenset[int]], bool] | Literal[False] = False
) -> dict[frozenset[int], list[int]]:
    """Group the positions of cases by the texts that they leave out of the corpus.

    Where `unless` holds for those texts, the case goes with the cases that leave out none.
    """
    groups: dict[frozenset[int], list[int]] = {}
    for place, case in enumerate(cases):
        key = frozenset() if unless and unless(case.left_out) else case.left_out
        groups.setdefault(key, []).append(place)
    return groups
