"""The conformance checks for guards."""

from collections.abc import Iterator, Sequence

import attrs
import numpy as np

from quillprint.documents import Document
from quillprint.testing import samples
from quillprint.testing.contract import require
from quillprint.text.corpus import Corpus
from quillprint.text.tokens import Tokens
from quillprint.verification.guard import Guard
from quillprint.verification.guarding import clean_corpus
from quillprint.verification.reference import Reference
from quillprint.verification.verifier import Case

_WORDS, _AUTHORS = 500, 8


def check_only_cuts_and_explains(guard: Guard) -> None:
    for cases, corpus in _jobs(guard):
        for given, case in zip(cases, _checked(guard, cases, corpus), strict=True):
            texts = {text.whole: text for text in (given.questioned, *given.known)}
            for text in (case.questioned, *case.known):
                own = texts.get(text.whole)
                is_part = own is not None and np.isin(text.positions, own.positions).all()
                require(is_part, "return parts of the texts that were given, such as `text[keep]`")
            require(case.questioned.whole is given.questioned.whole, "keep the cases in order")
            require(case.left_out <= set(range(len(corpus))), "leave out positions in the corpus")
            is_whole = (case.lengths, case.left_out) == (given.lengths, given.left_out)
            is_explained = is_whole or case.warnings or (case.task == "attribute" and case.left_out)
            require(is_explained, "say in a warning what was cut or left out")


def check_cleaning_only_cuts(guard: Guard) -> None:
    documents = samples.corpus(_AUTHORS, 2, _WORDS, samples.vocabulary_for(guard))
    corpus = (Reference if "verify" in guard.tasks else Corpus).of(
        samples.tokenized(guard, documents)
    )
    cleaned = guard.clean(corpus)
    require(len(cleaned) == 2, "`clean` must return two lists: the texts, and warnings")
    texts, warnings = cleaned
    are_parts = all(isinstance(text, Tokens) and text.document.id in corpus.ids for text in texts)
    require(are_parts, "`clean` must return the corpus's texts, or parts such as `text[keep]`")
    require(not isinstance(warnings, str), "`clean` must return its warnings as a list")


def check_keeps_what_earlier_guards_found(guard: Guard) -> None:
    for cases, corpus in _jobs(guard):
        marked = [attrs.evolve(case, reason="Earlier.", warnings=("Earlier.",)) for case in cases]
        for case in _checked(guard, marked, corpus):
            is_kept = case.reason == "Earlier." and case.warnings[:1] == ("Earlier.",)
            require(is_kept, "change a case through `cut`, `withhold` and `leave_out`")


def check_cases_do_not_affect_each_other(guard: Guard) -> None:
    for cases, corpus in _jobs(guard):
        alone = [found for case in cases for found in _findings(guard, [case], corpus)]
        require(alone == _findings(guard, cases, corpus), "a case must not depend on the others")


def check_takes_no_reference_and_no_cases(guard: Guard) -> None:
    for cases, corpus in _jobs(guard):
        _checked(guard, [], corpus)
        if isinstance(corpus, Reference):
            _checked(guard, cases, Reference.of([]))


def check_can_be_saved(guard: Guard) -> None:
    for cases, corpus in _jobs(guard):
        guard.prepare(corpus)
        found = _findings(guard, cases, corpus)
        again = _findings(guard, cases, samples.reloaded(corpus))
        require(again == found, "a saved corpus must give the same findings")


def _jobs(guard: Guard) -> Iterator[tuple[list[Case], Corpus]]:
    """Yield sample cases (plain, copied, odd and empty) and a cleaned corpus for each task."""
    vocabulary = samples.vocabulary_for(guard)
    others = samples.corpus(range(2, 2 + _AUTHORS), 2, _WORDS, vocabulary)
    known, own, _, stranger = samples.corpus(2, 2, _WORDS, vocabulary)
    made = [stranger.text + known.text[:1000] + others[0].text[:1000], others[0].text, "ba " * 99]
    odd = [Document("odd", text) for text in (*made, *samples.AWKWARD)]
    first, *texts = samples.tokenized(guard, [known, own, stranger, *odd])
    texts = [*(text for text in texts if text.word_count), texts[0][:0]]
    works = samples.tokenized(guard, others)
    require(guard.tasks and {*guard.tasks} <= {"verify", "attribute"}, "name its `tasks`")
    if "verify" in guard.tasks:
        cases = [*(Case(text, (first,)) for text in texts), Case(texts[0], ())]
        yield cases, clean_corpus([guard], Reference.of(works))[0]
    if "attribute" in guard.tasks:
        cases = [Case(text, (), task="attribute") for text in texts]
        yield cases, clean_corpus([guard], Corpus.of(works))[0]


def _checked(guard: Guard, cases: Sequence[Case], corpus: Corpus) -> Sequence[Case]:
    checked = guard.check(cases, corpus)
    is_whole = len(checked) == len(cases) and all(isinstance(case, Case) for case in checked)
    require(is_whole, "`check` must return one Case for each case")
    return checked


def _findings(guard: Guard, cases: Sequence[Case], corpus: Corpus) -> list[object]:
    checked = _checked(guard, cases, corpus)
    return [(case.lengths, case.left_out, case.reason, case.warnings) for case in checked]
