"""From a ranker's decision to an answer, and from that to a result. Every method shares these."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import attrs
import numpy as np

from quillprint.attribution.attributor import Decision, Ranker, best_first
from quillprint.attribution.candidates import listed
from quillprint.attribution.result import Attribution, Ranked, Window
from quillprint.attribution.rolling import Rolling, stretches_of
from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.results import Provenance
from quillprint.text.corpus import Corpus
from quillprint.text.tokens import Tokens
from quillprint.verification.guard import Guard
from quillprint.verification.verifier import Case
from quillprint.workers import Workers, batched

if TYPE_CHECKING:
    from quillprint.verification.recipe import FittedVerifier

# Scores nearer than this differ by rounding alone.
_TIE = 1e-9
# The tokens of overlapping windows that are ranked at a time.
_WINDOW_TOKENS = 1_000_000
_REJECTED = "Verification speaks against {}, who ranks first, so the author may be no candidate."
_UNCONFIRMED = "{}: verification does not confirm {}, so the author may still be no candidate."


@attrs.frozen(eq=False)
class Answer:
    """A ranker's decision on a guarded case."""

    case: Case
    decision: Decision
    ranking: tuple[Ranked, ...]
    # Why nobody is named, by a guard or by the method.
    reason: str | None
    windows: tuple[Window, ...]
    # The works of the first candidate that the decision rests on.
    winners_works: tuple[Document, ...]

    @classmethod
    def of(
        cls,
        case: Case,
        decision: Decision | InputError,
        ranker: Ranker,
        corpus: Corpus,
        guards: Sequence[Guard],
        rolling: Rolling | None,
    ) -> "Answer | InputError":
        if isinstance(decision, InputError):
            return decision
        authors = list(map(str, corpus.by_author))
        ranking, declined = _ranking(authors, decision)
        names = [entry.author for entry in ranking]
        for guard in guards:
            case = case if case.reason else case.withhold(guard.veto(case, names, corpus))
        try:
            windows = _roll(case, ranker, authors, rolling) if rolling else ()
        except InputError as error:
            return error
        works = tuple(corpus.documents[place] for place in corpus.by_author[names[0]])
        return cls(case, decision, ranking, case.reason or declined, windows, works)


def result_of(answer: Answer, provenance: Provenance, warnings: Sequence[str]) -> Attribution:
    text, ranking, decision = answer.case.questioned, answer.ranking, answer.decision
    omitted = _omitted_from(text)
    return Attribution(
        id=text.document.id,
        author=None if answer.reason else ranking[0].author,
        reason=answer.reason,
        margin=ranking[0].score - ranking[1].score,
        ranking=ranking,
        words=text.word_count,
        omitted=omitted,
        details=decision.details,
        windows=answer.windows,
        stretches=stretches_of(answer.windows, text, omitted) if answer.windows else (),
        document=text.document,
        warnings=(*text.document.warnings, *answer.case.warnings, *decision.warnings, *warnings),
        provenance=provenance.with_inputs([text.document]),
    )


def verified(
    named: Sequence[tuple[Attribution, Answer]], verifier: "FittedVerifier"
) -> list[Attribution]:
    """Verify each text against its winner's works, and decline where the verdict is `different`."""
    from quillprint.verification.problems import Problem

    problems = [Problem(r.id, r.document, answer.winners_works) for r, answer in named]
    results = []
    for (result, _), check in zip(named, verifier.solve(problems, Workers(1)), strict=True):
        if isinstance(check, InputError):
            warning = f"The winner could not be verified: {check}"
            results.append(attrs.evolve(result, warnings=(*result.warnings, warning)))
            continue
        unsure = [_UNCONFIRMED.format(result.id, result.author)] * (check.verdict == "inconclusive")
        warnings = tuple(dict.fromkeys((*result.warnings, *check.warnings, *unsure)))
        result = attrs.evolve(result, verification=check, warnings=warnings)
        if check.verdict == "different":
            result = attrs.evolve(result, author=None, reason=_REJECTED.format(result.author))
        results.append(result)
    return results


def _ranking(authors: Sequence[str], decision: Decision) -> tuple[tuple[Ranked, ...], str | None]:
    """The candidates from the best down, and why none is named: the method's reason, or a tie."""
    scores = decision.scores.tolist()
    if not all(map(math.isfinite, scores)):
        raise ValueError("the attributor gave a score that is not finite")
    ranking = tuple(Ranked(authors[i], scores[i]) for i in best_first(decision.scores).tolist())
    best = np.flatnonzero(decision.scores >= ranking[0].score - _TIE).tolist()
    if decision.declined or len(best) == 1:
        return ranking, decision.declined
    return ranking, f"{listed(authors[place] for place in best)} have the same score."


def _roll(
    case: Case, ranker: Ranker, authors: Sequence[str], rolling: Rolling
) -> tuple[Window, ...]:
    windows = []
    for parts in batched(rolling.cut(case.questioned), len, _WINDOW_TOKENS):
        for part, decision in zip(parts, ranker.rank(parts), strict=True):
            if isinstance(decision, InputError):
                raise InputError(f"a window of {rolling.window} words: {decision}")
            ranking, declined = _ranking(authors, decision)
            author = None if declined or case.reason else ranking[0].author
            margin = ranking[0].score - ranking[1].score
            windows.append(Window(int(part.starts[0]), int(part.ends[-1]), author, margin, ranking))
    return tuple(windows)


def _omitted_from(text: Tokens) -> tuple[tuple[int, int], ...]:
    """The offsets of each run of the document's tokens that a text lacks."""
    whole = text.whole
    if len(text) == len(whole):
        return ()
    lacks = np.ones(len(whole), bool)
    lacks[text.positions] = False
    firsts, ends = np.flatnonzero(np.diff(lacks, prepend=False, append=False)).reshape(-1, 2).T
    return tuple(zip(whole.starts[firsts].tolist(), whole.ends[ends - 1].tolist(), strict=True))
