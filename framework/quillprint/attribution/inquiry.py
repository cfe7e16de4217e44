"""From questioned documents to results: the guards around a method, the same for every method."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import attrs

from quillprint.attribution.attributor import Decision, LeavesWorksOut, best_first
from quillprint.attribution.copies import omitted_from
from quillprint.attribution.corpus import listed
from quillprint.attribution.result import Attribution, Ranked, Window
from quillprint.attribution.rolling import Rolling, stretches_of
from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.text.tokens import Tokens
from quillprint.verification.overlap import Separated, without_repeats
from quillprint.workers import Workers, batched

if TYPE_CHECKING:
    from quillprint.attribution.recipe import FittedAttributor
    from quillprint.verification.recipe import FittedVerifier

# Scores nearer than this differ by rounding alone.
_TIE = 1e-9
# A text that is itself among the candidates' works costs a new fit without it. Beyond this many
# works, a folder attributed against itself would take hours.
_MOST_WORKS_TO_REFIT = 200
# The tokens of overlapping windows that are ranked at a time.
_WINDOW_TOKENS = 1_000_000
_REJECTED = "Verification speaks against {}, who ranks first, so the author may be no candidate."
_UNCONFIRMED = "{}: verification does not confirm {}, so the author may still be no candidate."


@attrs.frozen(eq=False)
class _Question:
    """A text less what was copied, and the candidates less the works that it is a copy of."""

    text: Tokens
    fitted: "FittedAttributor"
    declined: str | None = None
    warnings: tuple[str, ...] = ()
    # The works that it is a copy of, where `fitted` still holds them.
    copy_of: tuple[int, ...] = ()
    # Says so where the text repeated itself.
    repeats: tuple[str, ...] = ()


@attrs.frozen(eq=False)
class Inquiry:
    fitted: "FittedAttributor"
    verifier: "FittedVerifier | None"
    rolling: Rolling | None

    def __attrs_post_init__(self) -> None:
        least = self.fitted.recipe.min_words
        if self.rolling and self.rolling.window < least:
            raise InputError(f"window: must be at least {least} words, not {self.rolling.window}.")

    def answer(self, documents: Sequence[Document]) -> list[Attribution | InputError]:
        texts = self.fitted.language.tokenizer.tokenize(documents)
        answers: dict[int, Attribution | InputError] = {}
        waiting: dict[int, _Question] = {}
        for place, text in enumerate(texts):
            if not text.word_count:
                answers[place] = InputError(f"{text.document.id}: there are no words in this text.")
            elif (question := self._question(text)).fitted is self.fitted:
                waiting[place] = question
            else:
                (answers[place],) = self._ask(question.fitted, [question])
        answers.update(zip(waiting, self._ask(self.fitted, list(waiting.values())), strict=True))
        return [answers[place] for place in range(len(texts))]

    def batches(self, documents: Sequence[Document], characters: int) -> list[list[Document]]:
        """A text that costs a fit of its own fills a batch, so progress shows and cores share."""
        works = self.fitted.corpus.texts
        dear = set(works) if len(works) <= _MOST_WORKS_TO_REFIT else set()
        return batched(
            documents, lambda d: characters if d.text in dear else len(d.text), characters
        )

    def _question(self, text: Tokens) -> _Question:
        once = without_repeats(Separated(text, ()))
        # Where one word is all there is, its first use overlaps the repeats.
        text = once.questioned if once.questioned.word_count else text[: text.is_word.argmax() + 1]
        return attrs.evolve(self._without_copies(text), repeats=once.warnings)

    def _without_copies(self, text: Tokens) -> _Question:
        fitted, corpus, least = self.fitted, self.fitted.corpus, self.fitted.recipe.min_words
        if text.word_count < least:
            reason = f"A style needs at least {least} words to show, and it has {text.word_count}."
            return _Question(text, fitted, reason)
        if (copies := fitted.blocks.find(text)) is None:
            return _Question(text, fitted)
        sources = corpus.named(copies.works)
        rest, name = text[~copies.is_copied], text.document.id
        if rest.word_count >= max(least, text.word_count // 10):
            copied = text.word_count - rest.word_count
            note = f"{name}: {copied:,} of its words also stand in {sources}, and were left out."
            return _Question(rest, fitted, None, (note,))
        if len(corpus.ids) <= _MOST_WORKS_TO_REFIT and (refitted := self._without(copies.works)):
            return _Question(text, refitted, None, (self._left_out(text, copies.works),))
        reason = (
            f"The text itself stands in {sources}, which says nothing of style. "
            "Take that out of the candidates' texts."
        )
        note = f"{name} is also among the candidates' texts."
        return _Question(text, fitted, reason, (note,), copies.works)

    def _without(self, works: Sequence[int]) -> "FittedAttributor | None":
        """None where too little would be left of a candidate."""
        fitted = self.fitted
        others = [work for place, work in enumerate(fitted.corpus.documents) if place not in works]
        if len({document.author for document in others}) < len(fitted.authors):
            return None
        try:
            return fitted.recipe.fit_in(fitted.language, others)
        except InputError:
            return None

    def _left_out(self, text: Tokens, works: Sequence[int]) -> str:
        name, corpus = text.document.id, self.fitted.corpus
        which = "itself" if [corpus.ids[w] for w in works] == [name] else corpus.named(works)
        return f"{name} is also among the candidates' texts, so it was attributed without {which}."

    def _ask(
        self, fitted: "FittedAttributor", questions: list[_Question]
    ) -> list[Attribution | InputError]:
        ranker, decisions = fitted.ranker, dict[int, Decision | InputError]()
        copies = {place: question for place, question in enumerate(questions) if question.copy_of}
        if copies and isinstance(ranker, LeavesWorksOut) and not self.rolling:
            texts, works = [q.text for q in copies.values()], [q.copy_of for q in copies.values()]
            for (place, copy), found in zip(
                copies.items(), ranker.rank_without(texts, works), strict=True
            ):
                if found:
                    note = self._left_out(copy.text, copy.copy_of)
                    questions[place] = attrs.evolve(copy, declined=None, warnings=(note,))
                    decisions[place] = found
        if rest := [place for place in range(len(questions)) if place not in decisions]:
            decisions.update(zip(rest, ranker.rank([questions[p].text for p in rest]), strict=True))
        answers: list[Attribution | InputError] = []
        for place, question in enumerate(questions):
            decision = decisions[place]
            try:
                if isinstance(decision, InputError):
                    raise decision
                answers.append(self._result(question, decision))
            except InputError as error:
                answers.append(InputError(f"{question.text.document.id}: {error}"))
        return _verified(answers, fitted, self.verifier) if self.verifier else answers

    def _result(self, question: _Question, decision: Decision) -> Attribution:
        fitted, document = question.fitted, question.text.document
        ranking, margin, reason = _choose(fitted.authors, decision)
        foreign = fitted.corpus.decided_by_language(document, (e.author for e in ranking))
        question = attrs.evolve(question, declined=question.declined or foreign)
        reason = question.declined or reason
        windows = _roll(question, self.rolling) if self.rolling else ()
        omitted = omitted_from(question.text)
        notes = *document.warnings, *question.repeats, *question.warnings
        return Attribution(
            id=document.id,
            author=None if reason else ranking[0].author,
            reason=reason,
            margin=margin,
            ranking=ranking,
            words=question.text.word_count,
            omitted=omitted,
            details=decision.details,
            windows=windows,
            stretches=stretches_of(windows, question.text, omitted) if windows else (),
            document=document,
            warnings=(*notes, *decision.warnings, *fitted.warnings),
            provenance=self.fitted.provenance.with_inputs([document]),
        )


def declined(decision: Decision, authors: Sequence[str]) -> str | None:
    """Why a decision names nobody: the method's own reason, or a tie."""
    scores = decision.scores
    best = (scores >= scores.max() - _TIE).nonzero()[0].tolist()
    if decision.declined or len(best) == 1:
        return decision.declined
    return f"{listed(authors[place] for place in best)} have the same score."


def _choose(
    authors: Sequence[str], decision: Decision
) -> tuple[tuple[Ranked, ...], float, str | None]:
    scores = decision.scores.tolist()
    if not all(map(math.isfinite, scores)):
        raise ValueError("the attributor gave a score that is not finite")
    ranking = tuple(Ranked(authors[i], scores[i]) for i in best_first(decision.scores).tolist())
    return ranking, ranking[0].score - ranking[1].score, declined(decision, authors)


def _roll(question: _Question, rolling: Rolling) -> tuple[Window, ...]:
    fitted, windows = question.fitted, []
    for parts in batched(rolling.cut(question.text), len, _WINDOW_TOKENS):
        for part, decision in zip(parts, fitted.ranker.rank(parts), strict=True):
            if isinstance(decision, InputError):
                raise InputError(f"a window of {rolling.window} words: {decision}")
            ranking, margin, reason = _choose(fitted.authors, decision)
            author = None if reason or question.declined else ranking[0].author
            windows.append(Window(int(part.starts[0]), int(part.ends[-1]), author, margin, ranking))
    return tuple(windows)


def _verified(
    answers: list[Attribution | InputError], fitted: "FittedAttributor", verifier: "FittedVerifier"
) -> list[Attribution | InputError]:
    """Verify each text against its winner's works, and decline where the verdict is `different`."""
    from quillprint.verification.problems import Problem

    named = {n: a for n, a in enumerate(answers) if isinstance(a, Attribution) and a.author}
    works = fitted.corpus.works
    problems = [
        Problem(a.id, a.document, tuple(works[a.ranking[0].author])) for a in named.values()
    ]
    checks = verifier.solve(problems, Workers(jobs=1))
    for (place, answer), check in zip(named.items(), checks, strict=True):
        if isinstance(check, InputError):
            warning = f"The winner could not be verified: {check}"
            answers[place] = attrs.evolve(answer, warnings=(*answer.warnings, warning))
            continue
        unsure = [_UNCONFIRMED.format(answer.id, answer.author)] * (check.verdict == "inconclusive")
        warnings = tuple(dict.fromkeys((*answer.warnings, *check.warnings, *unsure)))
        answer = attrs.evolve(answer, verification=check, warnings=warnings)
        if check.verdict == "different":
            answer = attrs.evolve(answer, author=None, reason=_REJECTED.format(answer.author))
        answers[place] = answer
    return answers
