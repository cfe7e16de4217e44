"""Running a recipe's guards in order, on a corpus and on cases."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import TypeVar

import attrs

from quillprint.text.corpus import Corpus
from quillprint.text.slicing import detached
from quillprint.verification.guard import Guard, by_left_out
from quillprint.verification.verifier import Case

C = TypeVar("C", bound=Corpus)


def clean_corpus(guards: Iterable[Guard], corpus: C) -> tuple[C, list[str]]:
    """Pass a corpus through the guards in order, and gather their warnings."""
    warnings: list[str] = []
    for guard in guards:
        texts, notes = guard.clean(corpus) if corpus else (corpus, ())
        # A later guard may read the documents, and must not find in them what this one has cut.
        corpus = corpus.of(texts if isinstance(texts, Corpus) else list(map(detached, texts)))
        warnings += notes
    return corpus, warnings


def check_cases(guards: Sequence[Guard], cases: Sequence[Case], corpus: Corpus) -> list[Case]:
    """Pass cases through the guards in order. No guard uses texts that an earlier one left out."""
    checked, can_update = list(cases), cache(corpus.changes_little_without)
    for guard in guards:
        for removed, places in by_left_out(checked, guard.heeds_left_out and can_update).items():
            found = _check(guard, [checked[place] for place in places], corpus, removed)
            for place, case in zip(places, found, strict=True):
                checked[place] = case
    return checked


def _check(
    guard: Guard, cases: Sequence[Case], corpus: Corpus, removed: frozenset[int]
) -> Sequence[Case]:
    """Run a guard on the corpus without the `removed` texts, which all these cases leave out."""
    if removed:
        kept = [place for place in range(len(corpus)) if place not in removed]
        plain = [attrs.evolve(case, left_out=frozenset()) for case in cases]
        return [
            attrs.evolve(case, left_out=removed.union(kept[n] for n in case.left_out))
            for case in _check(guard, plain, corpus.without(removed), frozenset())
        ]
    if len(checked := guard.check(cases, corpus)) != len(cases):
        raise ValueError(f"{type(guard).__name__}.check must return one case for each case")
    return checked
