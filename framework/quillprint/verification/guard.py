"""The guard kind: it cuts from a case what is not its author's style, or says why no answer is due.

The same guards serve `verify`, `attribute` and `evaluate`.
"""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, TypeVar

import attrs

from quillprint.components import Component
from quillprint.text.corpus import Corpus
from quillprint.text.tokens import Tokens
from quillprint.verification.verifier import Case

C = TypeVar("C", bound=Corpus)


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


def clean_corpus(guards: Iterable[Guard], corpus: C) -> tuple[C, list[str]]:
    """Pass a corpus through the guards in order, and gather their warnings."""
    warnings: list[str] = []
    for guard in guards:
        texts, notes = guard.clean(corpus) if corpus else (corpus, ())
        corpus = corpus.of(texts)
        warnings += notes
    return corpus, warnings


def check_cases(guards: Sequence[Guard], cases: Sequence[Case], corpus: Corpus) -> list[Case]:
    """Pass cases through the guards in order. No guard sees texts that an earlier one left out."""
    if not (guards and cases):
        return list(cases)
    checked, later = list(guards[0].check(cases, corpus)), guards[1:]
    if len(checked) != len(cases):
        raise ValueError(f"{type(guards[0]).__name__}.check must return one case for each case")
    for left_out, places in by_left_out(checked).items() if later else ():
        group = [checked[place] for place in places]
        if left_out:
            kept = [place for place in range(len(corpus)) if place not in left_out]
            group = [attrs.evolve(case, left_out=frozenset()) for case in group]
        for place, case in zip(
            places, check_cases(later, group, corpus.without(left_out)), strict=True
        ):
            if left_out:
                case = attrs.evolve(case, left_out=left_out.union(kept[n] for n in case.left_out))
            checked[place] = case
    return checked


def by_left_out(cases: Iterable[Case]) -> dict[frozenset[int], list[int]]:
    """Group the positions of cases by the texts that they leave out of the corpus."""
    groups: dict[Any, list[int]] = {}
    for place, case in enumerate(cases):
        groups.setdefault(case.left_out, []).append(place)
    return groups
