"""The conformance checks for verifiers."""

import math
from collections.abc import Sequence

from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.results import plain
from quillprint.testing import samples
from quillprint.testing.contract import ContractError, close, require
from quillprint.text.tokens import Tokens
from quillprint.verification.verifier import Case, Score, Scorer, Verifier

# Long enough for methods that cut texts into chunks.
_WORDS = 5000
_REFERENCE_AUTHORS = 8
# A verifier may leave texts out by updating its fit. The score may then differ from that of a new
# fit by this share of the gap between the true author's score and a stranger's.
_UPDATE_ERROR = 0.1


def check_scores_the_true_author_higher(verifier: Verifier) -> None:
    _, scorer, cases = _fitted(verifier)
    same, different = _values(scorer, cases)
    require(math.isfinite(same + different), "scores must be finite")
    require(same > different, "a text must score higher against its own author than another")


def check_cases_do_not_affect_each_other(verifier: Verifier) -> None:
    _, scorer, cases = _fitted(verifier)
    alone = _values(scorer, cases[1:])
    require(close(alone, _values(scorer, cases)[1:]), "a score must not depend on the other cases")


def check_leaves_texts_out(verifier: Verifier) -> None:
    reference, _, cases = _fitted(verifier)
    # The candidate's own text lies in the reference, as it often does in a user's folders.
    case = Case(cases[0].questioned, cases[0].known, frozenset([len(reference)]))
    with_it = _values(verifier.fit([*reference, case.known[0]]), [case])
    without, stranger = _values(verifier.fit(reference), cases)
    require(
        abs(with_it[0] - without) <= _UPDATE_ERROR * abs(without - stranger),
        "a text in `left_out` must count as never fitted on; see `Reference.without`",
    )


def check_works_without_a_reference_if_it_says_so(verifier: Verifier) -> None:
    if not verifier.needs_reference:
        _values(verifier.fit([]), _fitted(verifier)[2][:1])


def check_refuses_or_scores_tiny_texts(verifier: Verifier) -> None:
    _, scorer, cases = _fitted(verifier)
    odd = samples.tokenized(verifier, [Document("odd", text) for text in samples.AWKWARD])
    tiny = [Case(text, cases[0].known) for text in odd if text.word_count]
    for answer in scorer.score([*tiny, Case(odd[0], (odd[2],))]):
        usable = isinstance(answer, InputError) or math.isfinite(answer.value)
        require(usable, "give a finite score, or return an InputError with the cause")
    require(not len(scorer.score([])), "no cases must give no scores")


def check_can_be_saved(verifier: Verifier) -> None:
    _, scorer, cases = _fitted(verifier)
    again = _values(samples.reloaded(scorer), cases[:1])
    require(close(again, _values(scorer, cases[:1])), "a saved fit must give the same scores")


@samples.once
def _fitted(verifier: Verifier) -> tuple[list[Tokens], Scorer, list[Case]]:
    """A reference, the fit on it, and a same-author and a different-author case."""
    vocabulary = samples.vocabulary_for(verifier)
    others = samples.corpus(range(2, 2 + _REFERENCE_AUTHORS), 2, _WORDS // 2, vocabulary)
    reference = samples.tokenized(verifier, others)
    own, known, stranger, _ = samples.tokenized(verifier, samples.corpus(2, 2, _WORDS, vocabulary))
    return reference, verifier.fit(reference), [Case(own, (known,)), Case(stranger, (known,))]


def _values(scorer: Scorer, cases: Sequence[Case]) -> list[float]:
    answers = scorer.score(cases)
    require(len(answers) == len(cases), "`score` must give one answer for each case")
    values = []
    for answer in answers:
        if not isinstance(answer, Score):
            raise ContractError(f"texts of {_WORDS:,} words must get a Score, not {answer!r}")
        plain(answer.details)  # raises where they cannot be written as JSON
        values.append(answer.value)
    return values
