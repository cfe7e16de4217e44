"""From a ranker's decision to an answer, and from that to a result. Every method shares these."""

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeAlias

import attrs
import numpy as np

from quillprint.attribution.attributor import Decision, best_first
from quillprint.attribution.choice import Choice
from quillprint.attribution.result import ASSUMPTION, OPEN_ASSUMPTION, Attribution, Window, percent
from quillprint.attribution.rolling import Rolling, stretches_of
from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.results import Provenance
from quillprint.text.corpus import Corpus
from quillprint.text.slicing import detached
from quillprint.text.tokens import Tokens
from quillprint.verification.guard import Guard
from quillprint.verification.verifier import Case
from quillprint.workers import Workers, batched

if TYPE_CHECKING:
    from quillprint.verification.recipe import FittedVerifier
    from quillprint.verification.result import Verification

# The tokens of overlapping windows that are ranked at a time.
_WINDOW_TOKENS = 1_000_000
_REJECTED = "Verification speaks against {}, who ranks first, so the author may be no candidate."
_UNCONFIRMED = "{}: verification does not confirm {}, so the author may still be no candidate."


Rank: TypeAlias = Callable[[Sequence[Tokens]], Sequence[Decision | InputError | None]]


@attrs.frozen
class Question:
    """What is asked of every text in a call."""

    # The prior probability that the author is none of the candidates; 0 for a closed set.
    prior: float
    rolling: Rolling | None = None


@attrs.frozen(eq=False)
class Answer:
    """A ranker's decision on a guarded case, and the choice that follows from it."""

    case: Case
    decision: Decision
    choice: Choice
    windows: tuple[Window, ...]
    # The candidates' works, of which the decision rests on all but `case.left_out`.
    corpus: Corpus

    @classmethod
    def of(
        cls,
        case: Case,
        decision: Decision | InputError,
        rank: Rank,
        corpus: Corpus,
        guards: Sequence[Guard],
        question: Question,
    ) -> "Answer | InputError":
        """Let the guards see the ranking, and choose. `rank` scores the windows, if any."""
        if isinstance(decision, InputError):
            return decision
        authors = _authors(corpus)
        names = [authors[place] for place in best_first(decision.scores).tolist()]
        for guard in guards:
            case = case if case.reason else case.withhold(guard.veto(case, names, corpus))
        choice = Choice.of(authors, decision, question.prior, case.reason)
        try:
            return cls(case, decision, choice, _roll(case, rank, authors, question), corpus)
        except InputError as error:
            return error


def results_of(
    answers: Sequence[Answer],
    prior: float,
    verifier: "FittedVerifier | None",
    provenance: Provenance,
    warnings: Sequence[str],
) -> list[Attribution]:
    """Make the results. With a verifier, each text is verified against its first candidate."""
    checks = _checks(answers, verifier) if verifier else {}
    results = []
    for place, answer in enumerate(answers):
        text, decision, check = answer.case.questioned, answer.decision, checks.get(place)
        choice, notes = _verified(answer, check, prior) if check else (answer.choice, ())
        omitted, is_open = _omitted_from(text), prior and choice.nobody is not None
        notes = (*text.document.warnings, *answer.case.warnings, *decision.warnings, *notes)
        results.append(
            Attribution(
                id=text.document.id,
                author=choice.author,
                reason=choice.reason,
                margin=choice.margin,
                ranking=choice.ranking,
                nobody=choice.nobody,
                log10_lr=choice.log10_lr,
                assumption=OPEN_ASSUMPTION.format(percent(prior)) if is_open else ASSUMPTION,
                words=text.word_count,
                omitted=omitted,
                details=decision.details,
                verification=None if isinstance(check, InputError) else check,
                windows=answer.windows,
                stretches=stretches_of(answer.windows, text, omitted) if answer.windows else (),
                document=text.document,
                warnings=tuple(dict.fromkeys((*notes, *warnings))),
                provenance=provenance.with_inputs([text.document]),
            )
        )
    return results


def _checks(
    answers: Sequence[Answer], verifier: "FittedVerifier"
) -> dict[int, "Verification | InputError"]:
    """Verify each text for which a candidate is named or, with better evidence, might be."""
    from quillprint.verification.problems import Problem

    problems = {}
    for place, answer in enumerate(answers):
        if answer.choice.author is not None or answer.choice.log10_lr is not None:
            document, corpus = _guarded_document(answer.case.questioned), answer.corpus
            own = corpus.by_author[answer.choice.ranking[0].author]
            works = tuple(corpus.documents[n] for n in own if n not in answer.case.left_out)
            problems[place] = Problem(document.id, document, works)
    return dict(zip(problems, verifier.solve(list(problems.values()), Workers(1)), strict=True))


def _guarded_document(text: Tokens) -> Document:
    """Return the text's document without what the guards have cut, which no later step may see."""
    if text.whole is text:
        return text.document
    part = detached(text)
    return attrs.evolve(part.document, annotation=text.document.annotation and part.annotation)


def _verified(
    answer: Answer, check: "Verification | InputError", prior: float
) -> tuple[Choice, tuple[str, ...]]:
    """Return the choice in the light of the first candidate's verification, and warnings.

    The method and the verifier each estimate that candidate's ratio against an outsider, from the
    same text. So the two are averaged and not added, and the other candidates' ratios move along.
    """
    choice, ratios = answer.choice, answer.decision.log_ratios
    if isinstance(check, InputError):
        return choice, (f"The winner could not be verified: {check}",)
    first = choice.ranking[0].author
    if ratios is not None and check.log10_lr is not None:
        pooled = ratios + (check.log10_lr * math.log(10) - ratios.max()) / 2
        decision = attrs.evolve(answer.decision, log_ratios=pooled)
        choice = Choice.of(_authors(answer.corpus), decision, prior)
    if check.verdict == "different" and choice.author is not None:
        choice = attrs.evolve(choice, reason=_REJECTED.format(first))
    if check.verdict != "inconclusive" or choice.author is None:
        return choice, check.warnings
    doubt = f"{_UNCONFIRMED.format(check.id, first)} {check.reason or ''}"
    return choice, (*check.warnings, doubt.rstrip())


def _authors(corpus: Corpus) -> list[str]:
    return list(map(str, corpus.by_author))


def _roll(case: Case, rank: Rank, authors: Sequence[str], question: Question) -> tuple[Window, ...]:
    if (rolling := question.rolling) is None:
        return ()
    windows = []
    for parts in batched(rolling.cut(case.questioned), len, _WINDOW_TOKENS):
        for part, decision in zip(parts, rank(parts), strict=True):
            if not isinstance(decision, Decision):
                cause = decision or "a candidate has too little text besides this one."
                raise InputError(f"a window of {rolling.window} words: {cause}")
            choice = Choice.of(authors, decision, question.prior, case.reason)
            span = int(part.starts[0]), int(part.ends[-1])
            windows.append(
                Window(*span, choice.author, choice.margin, choice.ranking, choice.nobody)
            )
    return tuple(windows)


def _omitted_from(text: Tokens) -> tuple[tuple[int, int], ...]:
    """Return the start and end of each passage that the guards have cut from a text."""
    whole = text.whole
    if len(text) == len(whole):
        return ()
    lacks = np.ones(len(whole), bool)
    lacks[text.positions] = False
    firsts, ends = np.flatnonzero(np.diff(lacks, prepend=False, append=False)).reshape(-1, 2).T
    return tuple(zip(whole.starts[firsts].tolist(), whole.ends[ends - 1].tolist(), strict=True))
