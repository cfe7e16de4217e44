"""Comparing each new essay's style with its student's earlier work."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import attrs

from quillprint.documents import Document
from quillprint.screening.case_by_case import score_case_by_case
from quillprint.screening.recipe import ScreenRecipe
from quillprint.screening.result import Authorship, Chance
from quillprint.screening.roster import Roster
from quillprint.text.detection import language_warnings
from quillprint.text.shingles import fingerprint
from quillprint.text.tokenizer import Tokenizer
from quillprint.text.tokens import Tokens
from quillprint.text_reuse.result import Span
from quillprint.verification.guarding import check_cases
from quillprint.verification.lengths import Lengths
from quillprint.verification.portfolios import (
    ClassCalibrator,
    ClassScores,
    ClassVerifier,
    OwnScore,
    Portfolio,
)
from quillprint.verification.reference import Reference
from quillprint.verification.verdicts import DIGITS, verdict_of
from quillprint.verification.verifier import Case
from quillprint.workers import Workers

NO_EARLIER_WORK = "There is no earlier work by this student to compare it with."
_NEW_LANGUAGE = "It is in another language than the rest of the class's work."
_EARLIER_LANGUAGE = "The student's earlier work is in another language than the class's."
_UNSCORED = "The recipe's verifier could not score it."

# A document, with the ranges that are not its student's own wording.
_Marked = tuple[Document, Sequence[Span]]


@attrs.frozen
class Style:
    """What the comparison says of one new essay."""

    authorship: Authorship | None = None
    reason: str | None = None
    is_unusual: bool = False


@attrs.frozen
class _Student:
    new: list[_Marked] = attrs.Factory(list)
    earlier: list[_Marked] = attrs.Factory(list)


@attrs.frozen
class _Outcome:
    """A new essay after the guards and the verifier."""

    document: Document
    lengths: Lengths
    reason: str | None
    cuts: tuple[str, ...]
    score: OwnScore | None


def compare_styles(
    recipe: ScreenRecipe,
    tokenizer: Tokenizer,
    roster: Roster,
    foreign: Mapping[Document, Sequence[Span]],
    workers: Workers,
) -> tuple[dict[Document, Style], Chance | None]:
    """Return each new essay's style, and how often an honest one is flagged."""
    earlier_ids = defaultdict(list)
    for text in roster.earlier:
        earlier_ids[text.author].append(text.id)
    if not roster.earlier:
        return dict.fromkeys(roster.new, Style(reason=NO_EARLIER_WORK)), None

    def unrated(text: Document, reason: str | None, **found: Any) -> Style:
        if text.author not in earlier_ids:
            return Style(reason=NO_EARLIER_WORK)
        return Style(Authorship(earlier=tuple(earlier_ids[text.author]), **found), reason)

    strays = language_warnings([*roster.new, *roster.earlier] * recipe.guards.same_language)
    styles = {text: unrated(text, _NEW_LANGUAGE) for text in roster.new if text in strays}
    students: dict[str | None, _Student] = defaultdict(_Student)
    for side, texts in (("new", roster.new), ("earlier", roster.earlier)):
        for text in sorted(texts, key=lambda text: text.sha256):
            if text not in strays:
                getattr(students[text.author], side).append((text, foreign.get(text, ())))

    sections = _sections(list(students.values()), recipe.section)
    answers = list(workers.map(_score_section, (recipe, tokenizer), sections))
    outcomes = [outcome for own, _ in answers for outcome in own]
    for outcome in outcomes:
        text = outcome.document
        reason = outcome.reason if students[text.author].earlier else _EARLIER_LANGUAGE
        new, earlier = attrs.astuple(outcome.lengths)
        styles[text] = unrated(
            text, reason, new_words=new, earlier_words=earlier, cuts=outcome.cuts
        )

    scores = {outcome.document: outcome.score for outcome in outcomes if outcome.score}
    if not scores:
        return styles, None
    assert isinstance(recipe.calibrator, ClassCalibrator)
    trials = [trial for _, own in answers for trial in own]
    ratings = recipe.calibrator.rate_class(list(scores.values()), trials)
    for (text, score), rating in zip(scores.items(), ratings.new, strict=True):
        ratio = round(rating.log10_lr, DIGITS)
        authorship = attrs.evolve(
            styles[text].authorship or Authorship(),
            score=round(score.value, DIGITS),
            log10_lr=ratio,
            verdict=verdict_of(ratio),
            honest_share=round(rating.honest_share, DIGITS),
            details=score.details,
        )
        styles[text] = Style(authorship, None, rating.is_unusual)
    flagged = sum(rating.is_unusual for rating in ratings.trials)
    power = round(ratings.power, DIGITS)
    return styles, Chance(len(trials), flagged, ratings.false_alarms, len(scores), power)


def _sections(students: list[_Student], most: int) -> list[list[_Student]]:
    """Deal the students out evenly, in an order that depends on their texts alone."""
    students.sort(
        key=lambda s: (not s.new, not s.earlier, [text.sha256 for text, _ in s.earlier + s.new])
    )
    count = math.ceil(len(students) / most)
    return [students[first::count] for first in range(count)]


def _score_section(
    shared: tuple[ScreenRecipe, Tokenizer], students: list[_Student]
) -> tuple[list[_Outcome], Sequence[OwnScore]]:
    """Tokenize, guard and score some students. Return their new essays' outcomes, and trials."""
    recipe, tokenizer = shared
    marked = [text for student in students for text in student.new + student.earlier]
    tokenized = zip(marked, tokenizer.tokenize([document for document, _ in marked]), strict=True)
    texts = {document: _without(tokens, spans) for (document, spans), tokens in tokenized}
    known = [_distinct([texts[document] for document, _ in s.earlier]) for s in students]
    cases = [
        Case(texts[document], earlier, was_cut=bool(spans))
        for student, earlier in zip(students, known, strict=True)
        for document, spans in student.new
    ]
    reference = Reference.of([text for earlier in known for text in earlier])
    checked = iter(check_cases(recipe.guards.active(recipe.language), cases, reference))

    own_cases, portfolios, due = [], [], []
    for student, earlier in zip(students, known, strict=True):
        own_cases += (own := [next(checked) for _ in student.new])
        # Without earlier work a case gets no answer, but its essay still shows the assignment.
        kept = [case for case in own if case.lengths.shorter and not case.reason]
        new = kept if earlier else [case for case in own if case.lengths.questioned]
        portfolios.append(
            Portfolio(tuple(case.questioned for case in new), kept[0].known if kept else earlier)
        )
        due += kept

    able = sum(bool(portfolio.new and portfolio.earlier) for portfolio in portfolios)
    scores, unscored = ClassScores([None] * len(due), []), _UNSCORED
    if able < recipe.min_students:
        unscored = (
            f"The class is its own reference, so style is compared only where at least "
            f"{recipe.min_students} students have an essay and earlier work, and not {able}."
        )
        if sum(map(bool, known)) >= recipe.min_students:
            unscored += " Screen a late essay together with the rest of its assignment."
    elif isinstance(recipe.verifier, ClassVerifier):
        scores = recipe.verifier.score_class(portfolios)
    else:
        scores = score_case_by_case(recipe.verifier, portfolios)
    found = dict(zip(due, scores.new, strict=True))
    outcomes = [
        _Outcome(
            case.questioned.document,
            case.lengths,
            None if found.get(case) else _reason(case, recipe.guards.min_words) or unscored,
            case.warnings,
            found.get(case),
        )
        for case in own_cases
    ]
    return outcomes, scores.trials


def _reason(case: Case, least: int) -> str | None:
    """Say which side is too short, since a teacher cannot simply supply more of an essay."""
    if not case.reason:
        return None
    if case.lengths.questioned < least:
        rest = " without its heading and any shared text" * case.was_cut
        words = case.lengths.questioned
        return f"The essay is too short to show a style: {words:,} words{rest}, of {least} needed."
    if case.lengths.known < least:
        words = case.lengths.known
        return f"There is too little earlier work: {words:,} words, of {least} needed."
    return case.reason


def _without(text: Tokens, spans: Sequence[Span]) -> Tokens:
    return text[~text.within(spans)] if spans else text


def _distinct(texts: Sequence[Tokens]) -> tuple[Tokens, ...]:
    """Keep each text with words once, however it was saved."""
    return tuple({fingerprint(text): text for text in texts if text.word_count}.values())
