"""A recipe for attribution, and the pipeline that it becomes once it is fitted on candidates."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, NoReturn

import attrs

from quillprint.attribution.answers import Answer, Question, results_of
from quillprint.attribution.attributor import Attributor, Decision, LeavesWorksOut, Ranker
from quillprint.attribution.candidates import (
    as_candidates,
    check_amounts,
    grouped,
    in_order,
    usable,
)
from quillprint.attribution.result import Attribution
from quillprint.attribution.rolling import Rolling
from quillprint.components import option
from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.reading.texts import Texts, as_document, as_documents
from quillprint.recipes.language import Language, choose_language
from quillprint.recipes.recipe import Fitted, Recipe
from quillprint.results import Provenance, corpus_hash
from quillprint.storage import stored
from quillprint.text.corpus import Corpus, named_works
from quillprint.text.tokens import Tokens
from quillprint.verification.guard import Guard, by_left_out
from quillprint.verification.guard_list import GuardList, default_guards
from quillprint.verification.guarding import check_cases
from quillprint.verification.verifier import Case
from quillprint.workers import Workers, batched

if TYPE_CHECKING:
    from quillprint.recipes.fitted.migration import OutdatedState
    from quillprint.verification.recipe import FittedVerifier

# Characters of questioned text in a batch: about half a second's work for the default.
_BATCH = 1_000_000
# A ranker may build its model for the first text. With so many characters by the candidates that
# takes gigabytes, so the first batch is done here, and workers get the model ready made.
_DEAR_TO_FIT = 10_000_000
# A text that is itself among the candidates' works may cost a new fit without it. Beyond this many
# works, a folder attributed against itself would take hours.
_MOST_WORKS_TO_REFIT = 200
_NO_WORDS = "there are no words in this text."


@attrs.frozen(kw_only=True)
class AttributeGuards(GuardList):
    """The guards of an attribution recipe."""

    task: ClassVar[str] = "attribute"

    run: tuple[Guard, ...] = default_guards(
        *("candidate-duplicates", "tags", "repeats", "candidate-passages"),
        *("boilerplate", "length", "language"),
    )


@attrs.frozen(kw_only=True)
class AttributeRecipe(Recipe):
    task: ClassVar[str] = "attribute"

    attributor: Attributor
    min_words: int = option(
        30, "Name nobody for a shorter text, and refuse a candidate with less.", at_least=1
    )
    outsider_prior: float = option(
        0.4,
        "The probability, before a text is read, that its author is none of the candidates.",
        at_least=0,
        below=1,
    )
    guards: AttributeGuards = attrs.Factory(AttributeGuards)

    @cached_property
    def active_guards(self) -> tuple[Guard, ...]:
        return self.guards.active(self.language, min_words=self.min_words)

    def fit(self, data: Texts) -> "FittedAttributor":
        """Fit on the candidates: a folder of authors, or a mapping from each to their texts."""
        documents = in_order(as_candidates(data))
        language = choose_language(self, documents)
        works, warnings = usable(language.tokenizer.tokenize(documents), self.active_guards)
        warnings += check_amounts(grouped(works), self.min_words)
        warnings += [warning for work in works for warning in work.document.warnings]
        return self.fit_works(language, works, corpus_hash(documents), warnings)

    def fit_works(
        self, language: Language, works: Corpus, digest: str, warnings: Sequence[str] = ()
    ) -> "FittedAttributor":
        """Fit on works that the guards have cleaned already."""
        ranker = self.attributor.fit(grouped(works))
        return FittedAttributor(self, language, works, ranker, digest, (*dict.fromkeys(warnings),))

    def attribute(self, *texts: object, **options: object) -> NoReturn:
        """Refuse, since only a recipe that is fitted on candidates can answer."""
        self.refuse_unfitted()

    solve = attribute

    def refit(self, old: "OutdatedState") -> "FittedAttributor":
        """Fit again on the works in an outdated folder."""
        language, columns = old.field("language"), ("ids", "texts", "authors")
        digest, warnings = old.field("candidates_hash"), old.field("warnings")
        if annotated := old.first("corpus", *columns, "annotations"):
            works = Corpus.retokenized(language.tokenizer, *annotated)
            return self.fit_works(language, works, digest, warnings)
        # The first release cut no markup or recurring lines. A method that has not changed since
        # must give its old numbers.
        skipped = () if old.has_changed_components else ("tags", "boilerplate")
        recipe = attrs.evolve(self, guards=attrs.evolve(self.guards, skip=skipped))
        # The first release stored no annotations, so a ranker that learnt from them must stay.
        ids, texts, authors = old.first("attribution corpus", *columns)
        if not language.tokenizer.annotated:
            works = Corpus.retokenized(language.tokenizer, ids, texts, authors, [None] * len(ids))
            works, notes = (works, []) if skipped else usable(works, recipe.active_guards)
            return recipe.fit_works(language, works, digest, (*warnings, *notes))
        plain = attrs.evolve(language.tokenizer, annotated=False)
        works = Corpus.retokenized(plain, ids, texts, authors, [None] * len(ids))
        if old.has_changed_components and not any(c.needs for c in self.components_with_needs):
            return self.fit_works(language, works, digest, warnings)
        return FittedAttributor(recipe, language, works, old.unchanged("ranker"), digest, warnings)


@stored("fitted attributor", revision=2)
@attrs.frozen(eq=False)
class FittedAttributor(Fitted):
    """Answers for any number of texts, from any number of threads."""

    recipe: AttributeRecipe
    language: Language
    corpus: Corpus = attrs.field(repr=False)
    ranker: Ranker = attrs.field(repr=False)
    candidates_hash: str
    warnings: tuple[str, ...]

    @cached_property
    def authors(self) -> tuple[str, ...]:
        return tuple(map(str, self.corpus.by_author))

    @cached_property
    def provenance(self) -> Provenance:
        return Provenance.of(self.recipe, self.language, candidates=self.candidates_hash)

    def attribute(
        self,
        questioned: Texts,
        *,
        verifier: "FittedVerifier | None" = None,
        window: int | None = None,
        step: int | None = None,
        closed: bool = False,
    ) -> Attribution:
        """Which of the candidates wrote it?

        A `verifier`, fitted on other authors, checks the winner. With `window`, each stretch of
        that many words is attributed too, every `step` words. With `closed`, the author is known to
        be among the candidates, so the first is named however unlike them the text is.
        """
        document = as_document(questioned, "questioned")
        (answer,) = self.solve(
            document, Workers(1), verifier=verifier, window=window, step=step, closed=closed
        )
        if isinstance(answer, InputError):
            raise answer
        return answer

    def solve(
        self,
        questioned: Texts,
        workers: Workers | None = None,
        *,
        verifier: "FittedVerifier | None" = None,
        window: int | None = None,
        step: int | None = None,
        closed: bool = False,
    ) -> Iterator[Attribution | InputError]:
        """Yield each text's answer, or the reason why it has none, in order."""
        rolling, least = Rolling.of(window, step), self.recipe.min_words
        if rolling and rolling.window < least:
            raise InputError(f"window: must be at least {least} words, not {rolling.window}.")
        # A text that costs a fit of its own fills a batch, so progress shows and cores share.
        refits = len(self.corpus) <= _MOST_WORKS_TO_REFIT
        dear = (
            set(self.corpus.texts)
            if refits and not isinstance(self.ranker, LeavesWorksOut)
            else set()
        )
        question = Question(0 if closed else self.recipe.outsider_prior, rolling)
        documents, shared = as_documents(questioned, "questioned"), (self, verifier, question)
        batches = batched(documents, lambda d: _BATCH if d.text in dear else len(d.text), _BATCH)
        workers = workers or Workers()
        if sum(map(len, self.corpus.texts)) > _DEAR_TO_FIT:
            here = attrs.evolve(workers, jobs=1, scheduler=None)
            yield from here.each(_pipeline, shared, batches[:1])
            batches = batches[1:]
        yield from workers.each(_pipeline, shared, batches)

    def save(self, folder: str | Path) -> None:
        """Write a folder that `load_recipe` takes. It holds the candidates' texts."""
        for guard in self.recipe.active_guards:
            guard.prepare(self.corpus)
        super().save(folder)

    def decide(
        self, texts: Sequence[Tokens], question: Question | None = None
    ) -> list[Answer | InputError]:
        """Guard and rank texts that have words. Each answer's `decision` has all the scores."""
        return self.decide_cases(self.guarded(texts), question)

    def guarded(self, texts: Sequence[Tokens]) -> list[Case]:
        """Make each text a case, and pass it through the guards."""
        cases = [Case(text, (), task="attribute") for text in texts]
        return check_cases(self.recipe.active_guards, cases, self.corpus)

    def decide_cases(
        self, cases: Sequence[Case], question: Question | None = None
    ) -> list[Answer | InputError]:
        """Rank cases that have passed the guards.

        A text that stands among the candidates' works is ranked without them: by updating the fit
        where the ranker can, and otherwise by fitting again.
        """
        question, cases = question or Question(self.recipe.outsider_prior), list(cases)
        answers = self._by_updating(cases, question)
        for left_out, places in by_left_out(cases).items():
            if not (places := [place for place in places if place not in answers]):
                continue
            fitted, group = self, [cases[place] for place in places]
            if left_out and (reduced := self._without(left_out)):
                fitted = reduced
                group = [attrs.evolve(self._noted(case), left_out=frozenset()) for case in group]
            elif left_out:
                group = list(map(self._vouches_for_itself, group))
            rank, guards = fitted.ranker.rank, self.recipe.active_guards
            decisions = rank([case.questioned for case in group])
            for place, case, decision in zip(places, group, decisions, strict=True):
                answers[place] = Answer.of(case, decision, rank, fitted.corpus, guards, question)
        return [answers[place] for place in range(len(cases))]

    def _by_updating(
        self, cases: Sequence[Case], question: Question
    ) -> dict[int, Answer | InputError]:
        """Answer those cases that leave works out for which the ranker needs no new fit."""
        ranker, answers = self.ranker, {}
        works = {place: sorted(case.left_out) for place, case in enumerate(cases) if case.left_out}
        if works and isinstance(ranker, LeavesWorksOut):
            found = ranker.rank_without([cases[n].questioned for n in works], [*works.values()])
            for place, decision in zip(works, found, strict=True):
                if decision:
                    rank = partial(_all_without, ranker, works[place])
                    parts = rank, self.corpus, self.recipe.active_guards, question
                    answers[place] = Answer.of(self._noted(cases[place]), decision, *parts)
        return answers

    def _without(self, works: Collection[int]) -> "FittedAttributor | None":
        """Fit again without these works, unless that is too dear or leaves a candidate little."""
        corpus = self.corpus
        if len(corpus) > _MOST_WORKS_TO_REFIT or corpus.tokenizer != self.language.tokenizer:
            return None
        if len((rest := corpus.without(works)).by_author) < len(self.authors):
            return None
        try:
            check_amounts(grouped(rest), self.recipe.min_words)
            return self.recipe.fit_works(self.language, rest, self.candidates_hash)
        except InputError:
            return None

    def _noted(self, case: Case) -> Case:
        """Add the warning that the text was attributed without its copies."""
        name, works = case.questioned.document.id, sorted(case.left_out)
        is_itself = [self.corpus.ids[work] for work in works] == [name]
        which = "itself" if is_itself else named_works(self.corpus, works)
        note = f"{name} is also among the candidates' texts, so it was attributed without {which}."
        return attrs.evolve(case, warnings=(*case.warnings, note))

    def _vouches_for_itself(self, case: Case) -> Case:
        note = f"{case.questioned.document.id} is also among the candidates' texts."
        return attrs.evolve(case, warnings=(*case.warnings, note)).withhold(
            f"The text itself stands in {named_works(self.corpus, sorted(case.left_out))}, which "
            "says nothing of style. Take that out of the candidates' texts."
        )


def _all_without(
    ranker: LeavesWorksOut, works: Sequence[int], texts: Sequence[Tokens]
) -> Sequence[Decision | None]:
    return ranker.rank_without(texts, [works] * len(texts))


def _pipeline(
    shared: tuple[FittedAttributor, "FittedVerifier | None", Question],
    documents: Sequence[Document],
) -> list[Attribution | InputError]:
    """Tokenize, guard and rank one batch, and verify the winners."""
    fitted, verifier, question = shared
    texts = fitted.language.tokenizer.tokenize(documents)
    decided = iter(fitted.decide([text for text in texts if text.word_count], question))
    answers = [
        next(decided) if t.word_count else InputError(_NO_WORDS, code="no-text") for t in texts
    ]
    ranked = [answer for answer in answers if isinstance(answer, Answer)]
    results = iter(results_of(ranked, question.prior, verifier, fitted.provenance, fitted.warnings))
    return [
        answer.within(text.document.id) if isinstance(answer, InputError) else next(results)
        for text, answer in zip(texts, answers, strict=True)
    ]
