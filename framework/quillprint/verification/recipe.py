"""A recipe for verification, and the same fitted on a reference."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import ClassVar

import attrs

from quillprint.components import option
from quillprint.documents import Document
from quillprint.errors import InputError, RecipeError
from quillprint.reading.senders import Author
from quillprint.reading.texts import Texts, as_documents
from quillprint.recipes.recipe import Fitted, Recipe
from quillprint.recipes.tables import name_of
from quillprint.results import Provenance, corpus_hash
from quillprint.storage import stored
from quillprint.text.language import Language, choose_language
from quillprint.verification.calibrator import Calibrator
from quillprint.verification.examiner import Examiner
from quillprint.verification.findings import Finding
from quillprint.verification.formulas import reference_without_formulas
from quillprint.verification.guards import ALL_LEFT_OUT, Guards
from quillprint.verification.preparation import (
    Prepared,
    notes_on,
    prepare,
    weed,
    with_words,
    without_markup,
)
from quillprint.verification.problems import Problem, problem_of
from quillprint.verification.reference import Reference
from quillprint.verification.result import Opinion, Verification
from quillprint.verification.roster import Roster
from quillprint.verification.verifier import Scorer, Verifier
from quillprint.workers import Workers, batched

# Characters of questioned and known text in a batch: about a second's work for the default.
_BATCH = 1_000_000
# Known texts that problems share are prepared once for a batch, and count up to so many times less.
_MOST_SHARING = 8
# Each examiner of a reference less some texts takes as much memory as the first.
_MOST_REDUCED = 2


@attrs.frozen(kw_only=True)
class VerifyRecipe(Recipe):
    task: ClassVar[str] = "verify"

    verifier: Verifier
    calibrator: Calibrator | None = option(None, "Turns scores into ratios, by trials.")
    second_opinion: Verifier | None = option(None, "Calibrated too; the weaker ratio counts.")
    without_reference: Verifier | None = option(None, "Gives the score where there is none.")
    trials: int = option(300, "About how many of each kind.", at_least=50, at_most=10_000)
    guards: Guards = option(Guards(), "When a ratio is withheld.")

    def __attrs_post_init__(self) -> None:
        if self.second_opinion and not self.calibrator:
            raise RecipeError("second_opinion: only ratios can be compared; add a calibrator.")
        if self.without_reference and self.without_reference.needs_reference:
            raise RecipeError(f'without_reference: "{name_of(self.without_reference)}" needs one.')

    @property
    def verifiers(self) -> tuple[Verifier, ...]:
        return (self.verifier, self.second_opinion) if self.second_opinion else (self.verifier,)

    @property
    def uses_reference(self) -> bool:
        return self.verifier.needs_reference or self.calibrator is not None

    def fit(self, data: Texts = (), *, sample: Sequence[Document] = ()) -> "FittedVerifier":
        """Fit on a reference. Without one, the language is that of `sample`."""
        reference = as_documents(data, "reference")
        # In an order that does not depend on the files' names, as random draws depend on it.
        reference.sort(key=lambda document: (document.sha256, document.author or ""))
        if self.verifier.needs_reference and not (reference or self.calibrator):
            raise InputError(
                f'"{name_of(self.verifier)}" needs a reference: texts by other authors '
                "(--reference)."
            )
        language = choose_language(self, reference or sample)
        texts, warnings = with_words(language.tokenizer.tokenize(reference))
        warnings += notes_on(texts)
        if self.calibrator:
            texts, roster, dropped = weed(texts, self.guards)
            others = Reference.of(texts)
            others = reference_without_formulas(others) if self.guards.cut_overlap else others
            examiner = Examiner.of(self, others)
            method: Scorer | Examiner = examiner
            warnings += [*dropped, *examiner.warnings]
        else:
            method, roster = self.verifier.fit(texts), Roster.of(texts)
        fixed = bool(reference or sample or self.language or self.tokenizer)
        return FittedVerifier(
            self,
            language if fixed else None,
            method,
            roster,
            corpus_hash(reference),
            tuple(warnings),
        )


@stored("fitted verifier")
@attrs.frozen(eq=False)
class FittedVerifier(Fitted):
    """Answers any number of cases, from any number of threads."""

    recipe: VerifyRecipe
    # None where there was no text to find it from: each case then has its known texts'.
    language: Language | None
    # The bare scorer where the recipe has no calibrator.
    scorer: Scorer | Examiner = attrs.field(repr=False)
    roster: Roster = attrs.field(repr=False)
    reference_hash: str
    warnings: tuple[str, ...] = ()
    _reduced: dict[frozenset[int], Examiner] = attrs.field(factory=dict, init=False, repr=False)

    def verify(
        self, questioned: Texts, known: Texts, *, join: bool = False, author: Author = None
    ) -> Verification:
        """Did the author of the known texts write the questioned one, or with `join`, ones?"""
        (answer,) = self.solve(
            [problem_of(questioned, known, join=join, author=author)], Workers(1)
        )
        if isinstance(answer, InputError):
            raise answer
        return answer

    def solve(
        self, problems: Sequence[Problem], workers: Workers | None = None
    ) -> Iterator[Verification | InputError]:
        """Yield each problem's answer, or the reason why it has none, in order."""
        uses = Counter(problem.known for problem in problems)

        def size(problem: Problem) -> int:
            known = sum(len(document.text) for document in problem.known)
            return len(problem.questioned.text) + known // min(uses[problem.known], _MOST_SHARING)

        batches = batched(problems, size, _BATCH)
        yield from (workers or Workers()).each(FittedVerifier._solve, self, batches)

    def save(self, folder: str | Path) -> None:
        """Calibrate for the usual lengths, and write a folder. It holds the reference's texts."""
        if isinstance(self.scorer, Examiner):
            self.scorer.prepare()
        super().save(folder)

    def _solve(self, problems: Sequence[Problem]) -> list[Verification | InputError]:
        if self.language is None:
            return [
                answer
                for problem in problems
                for answer in self.recipe.fit(sample=problem.known or problem.documents)._solve(
                    [problem]
                )
            ]
        documents = list(dict.fromkeys(d for problem in problems for d in problem.documents))
        texts = dict(zip(documents, self.language.tokenizer.tokenize(documents), strict=True))
        rated = self.recipe.calibrator is not None
        prepared = prepare(problems, texts, self.roster, self.recipe.guards, rated=rated)
        ready = [one for one in prepared if isinstance(one, Prepared)]
        answers = self._examine(ready) if rated else self._score(ready)
        return [one if isinstance(one, InputError) else answers[one] for one in prepared]

    def _score(self, ready: Sequence[Prepared]) -> dict[Prepared, Verification | InputError]:
        """With no ratio to withhold, a guard's reason is a warning."""
        assert not isinstance(self.scorer, Examiner)
        findings: dict[Prepared, Finding | InputError] = {o: InputError(o.reason) for o in ready}
        able, name = [o for o in ready if o.case.lengths.shorter], name_of(self.recipe.verifier)
        for one, score in zip(able, self.scorer.score([o.case for o in able]), strict=True):
            if isinstance(score, InputError):
                findings[one] = score
            else:
                doubts = (f"{one.problem.id}: {one.reason}",) if one.reason else ()
                opinion = Opinion(verifier=name, score=score.value, details=score.details)
                findings[one] = opinion, (*doubts, *score.warnings)
        return {one: self._result(one, finding) for one, finding in findings.items()}

    def _examine(self, ready: Sequence[Prepared]) -> dict[Prepared, Verification | InputError]:
        groups: dict[frozenset[int], list[Prepared]] = {}
        for one in ready:
            groups.setdefault(one.case.left_out, []).append(one)
        answers: dict[Prepared, Verification | InputError] = {}
        for left_out, group in groups.items():
            examiner = self._examiner(left_out)
            plain = [without_markup(one, examiner.conventions, self.recipe.guards) for one in group]
            cases = [attrs.evolve(one.case, left_out=frozenset()) for one in plain]
            emptied = ALL_LEFT_OUT if left_out and not examiner.reference else None
            found = examiner.examine(cases, [one.reason or emptied for one in plain])
            answers.update(zip(group, map(self._result, plain, found), strict=True))
        return answers

    def _examiner(self, left_out: frozenset[int]) -> Examiner:
        """The trials, too, must be as if the texts left out had never been in the reference."""
        assert isinstance(self.scorer, Examiner)
        if not left_out:
            return self.scorer
        if not (examiner := self._reduced.get(left_out)):
            examiner = Examiner.of(self.recipe, self.scorer.reference.without(left_out))
            if len(self._reduced) >= _MOST_REDUCED:
                self._reduced.clear()
            self._reduced[left_out] = examiner
        return examiner

    def _result(self, one: Prepared, finding: Finding | InputError) -> Verification | InputError:
        if isinstance(finding, InputError):
            return InputError(f"{one.problem.id}: {finding}")
        opinion, warnings = finding
        fields = attrs.asdict(opinion, recurse=False)
        del fields["verifier"]
        lengths = one.case.lengths
        return Verification(
            id=one.problem.id,
            **fields,
            questioned_words=lengths.questioned,
            known_words=lengths.known,
            shared_passages=one.passages,
            questioned=one.problem.questioned,
            warnings=(*one.warnings, *self.warnings, *warnings),
            provenance=self._provenance.with_inputs(one.problem.documents),
        )

    @cached_property
    def _provenance(self) -> Provenance:
        assert self.language
        corpora = {"reference": self.reference_hash} if self.roster.ids else {}
        return Provenance.of(self.recipe, self.language, **corpora)
