"""A recipe for verification, and the pipeline that it becomes once it is fitted on a reference."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

import attrs

from quillprint.components import option
from quillprint.documents import Document
from quillprint.errors import InputError, RecipeError
from quillprint.reading.one_author import Author
from quillprint.reading.texts import Texts, as_documents
from quillprint.recipes.language import Language, choose_language
from quillprint.recipes.recipe import Fitted, Recipe
from quillprint.recipes.tables import name_of
from quillprint.results import Provenance, corpus_hash
from quillprint.storage import stored
from quillprint.text.duplicates import DuplicateIndex
from quillprint.text.tokens import Tokens
from quillprint.verification.calibrator import Calibrator
from quillprint.verification.cases import cases_of, require_words
from quillprint.verification.findings import Finding, together
from quillprint.verification.guard import Guard
from quillprint.verification.guard_list import GuardList, default_guards
from quillprint.verification.guarding import check_cases, clean_corpus
from quillprint.verification.method import CalibratedMethod, UncalibratedMethod
from quillprint.verification.problems import Problem, problem_of
from quillprint.verification.reference import Reference, left_out_warning
from quillprint.verification.result import Verification
from quillprint.verification.verifier import Case, Verifier
from quillprint.workers import Workers, batched

if TYPE_CHECKING:
    from quillprint.recipes.fitted.migration import OutdatedState

# Characters of questioned and known text in a batch: about a second's work for the default.
_BATCH = 1_000_000
# Known texts that problems share are prepared once for a batch, and count up to so many times less.
_MOST_SHARING = 8
_ALL_LEFT_OUT = (
    "Nothing is left of the reference without the case's own texts and their authors. Supply a "
    "reference by other authors, and known texts by the candidate alone."
)


@attrs.frozen(kw_only=True)
class VerifyGuards(GuardList):
    """The guards of a verification recipe, and the settings that reach them."""

    task: ClassVar[str] = "verify"

    run: tuple[Guard, ...] = default_guards(
        *("reference-duplicates", "shared-passages", "repeats", "boilerplate", "markup"),
        *("length", "language", "reference-size", "suitability", "typing"),
    )
    min_words: int = option(60, "The fewest words on each side.", at_least=1)
    min_authors: int = option(4, "The fewest authors in the reference.", at_least=4)
    max_strangeness: float | None = option(
        1.0, "How unlike the reference a case may be; 1 passes 98 in 100 good cases.", above=0
    )
    same_language: bool = option(True, "Withhold the ratio where the languages differ.")
    cut_overlap: bool = option(True, "Cut out shared passages, repeats and recurring lines.")
    same_typing: bool = option(
        True, "Cut out markup, and withhold the ratio for odd capitals, marks or word order."
    )


@attrs.frozen(kw_only=True)
class VerifyRecipe(Recipe):
    task: ClassVar[str] = "verify"

    verifier: Verifier
    calibrator: Calibrator | None = option(None, "Turns scores into ratios, by trials.")
    second_opinion: Verifier | None = option(None, "Calibrated too; the weaker ratio counts.")
    without_reference: Verifier | None = option(None, "Gives the score where there is none.")
    trials: int = option(300, "About how many of each kind.", at_least=50, at_most=10_000)
    guards: VerifyGuards = attrs.Factory(VerifyGuards)

    def __attrs_post_init__(self) -> None:
        if self.second_opinion and not self.calibrator:
            raise RecipeError("second_opinion: only ratios can be compared; add a calibrator.")
        if self.without_reference and self.without_reference.needs_reference:
            raise RecipeError(f'without_reference: "{name_of(self.without_reference)}" needs one.')

    @property
    def uses_reference(self) -> bool:
        return self.verifier.needs_reference or self.calibrator is not None

    @cached_property
    def active_guards(self) -> tuple[Guard, ...]:
        guards = self.guards.active(self.language)
        return tuple(g for g in guards if self.calibrator or not g.needs_calibrator)

    def fit(self, data: Texts = (), *, sample: Sequence[Document] = ()) -> "FittedVerifier":
        """Fit on a reference. Without one, the language is that of `sample`."""
        documents = as_documents(data, "reference")
        # In an order that does not depend on the files' names, as random draws depend on it.
        documents.sort(key=lambda document: (document.sha256, document.author or ""))
        if self.verifier.needs_reference and not (documents or self.calibrator):
            raise InputError(
                f'"{name_of(self.verifier)}" needs a reference: texts by other authors '
                "(`reference=`).",
                key="reference",
            )
        language = choose_language(self, documents or sample)
        reference, warnings = _reference_of(language.tokenizer.tokenize(documents))
        # Only trials need a clean reference. A published method gets its texts as they are.
        reference, notes = clean_corpus(self.active_guards if self.calibrator else (), reference)
        return FittedVerifier(
            self,
            language if documents or sample or self.language or self.tokenizer else None,
            reference,
            self._methods(reference),
            corpus_hash(documents),
            (*warnings, *notes),
        )

    def verify(
        self, questioned: Texts, known: Texts, *, join: bool = False, author: Author = None
    ) -> Verification:
        """Answer as the fitted recipe does, but without a reference."""
        return self.fit().verify(questioned, known, join=join, author=author)

    def solve(
        self, problems: Iterable[Problem], workers: Workers | None = None
    ) -> Iterator[Verification | InputError]:
        """Answer as the fitted recipe does, but without a reference."""
        return self.fit().solve(problems, workers)

    def refit(self, old: "OutdatedState") -> "FittedVerifier":
        """Fit again on the reference in an outdated folder, which the guards cleaned already."""
        language, methods = old.field("language"), None
        if columns := old.first("reference", "ids", "texts", "authors", "annotations"):
            reference = Reference.retokenized(language and language.tokenizer, *columns)
        else:
            # The first release stored no texts for a method that needed none once fitted.
            index = old.field("roster")
            blanks = ("",) * len(index.ids), index.authors, (0,) * len(index.ids)
            reference = Reference(None, index.ids, *blanks, (None,) * len(index.ids))
            reference.learnt[DuplicateIndex.KEY] = index
            methods = (UncalibratedMethod(self.verifier, old.unchanged("scorer")),)
        if not (methods or all(reference.texts)):
            raise old.error
        kept = old.field("reference_hash"), old.field("warnings")
        return FittedVerifier(self, language, reference, methods or self._methods(reference), *kept)

    def _methods(self, reference: Reference) -> tuple[CalibratedMethod | UncalibratedMethod, ...]:
        if self.calibrator is None:
            return (UncalibratedMethod(self.verifier, self.verifier.fit(reference)),)
        verifiers = {"verifier": self.verifier, "second_opinion": self.second_opinion}
        settings = self.calibrator, self.trials, self.seed, self.without_reference, reference
        return tuple(CalibratedMethod(key, v, *settings) for key, v in verifiers.items() if v)


@stored("fitted verifier", revision=2)
@attrs.frozen(eq=False)
class FittedVerifier(Fitted):
    """Answers any number of cases, from any number of threads."""

    recipe: VerifyRecipe
    # None where there was no text to find it from: each case then has its known texts'.
    language: Language | None
    reference: Reference = attrs.field(repr=False)
    # One for the verifier, and one for a second opinion.
    methods: tuple[CalibratedMethod | UncalibratedMethod, ...] = attrs.field(repr=False)
    reference_hash: str
    warnings: tuple[str, ...] = ()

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
        self, problems: Iterable[Problem], workers: Workers | None = None
    ) -> Iterator[Verification | InputError]:
        """Yield each problem's answer, or the reason why it has none, in order."""
        problems = list(problems)
        uses = Counter(problem.known for problem in problems)

        def size(problem: Problem) -> int:
            known = sum(len(document.text) for document in problem.known)
            return len(problem.questioned.text) + known // min(uses[problem.known], _MOST_SHARING)

        batches = batched(problems, size, _BATCH)
        yield from (workers or Workers()).each(FittedVerifier._pipeline, self, batches)

    def save(self, folder: str | Path) -> None:
        """Calibrate for the usual lengths, and write a folder. It holds the reference's texts."""
        for guard in self.recipe.active_guards:
            guard.prepare(self.reference)
        for method in self.methods:
            if isinstance(method, CalibratedMethod):
                method.prepare()
        super().save(folder)

    def _pipeline(self, problems: Sequence[Problem]) -> list[Verification | InputError]:
        """Tokenize, guard, score and calibrate one batch."""
        if self.language is None:
            fitted = (self.recipe.fit(sample=p.known or p.documents) for p in problems)
            return [own._pipeline([p])[0] for own, p in zip(fitted, problems, strict=True)]

        tokenized = cases_of(problems, self.language.tokenizer, self.reference)
        answers: dict[int, Verification | InputError]
        answers = {n: error for n, error in enumerate(tokenized) if isinstance(error, InputError)}
        numbered = {n: case for n, case in enumerate(tokenized) if isinstance(case, Case)}

        cases = check_cases(self.recipe.active_guards, list(numbered.values()), self.reference)
        if self.recipe.calibrator and (size := len(self.reference)):
            cases = [c.withhold(_ALL_LEFT_OUT if len(c.left_out) == size else None) for c in cases]

        findings = zip(*(method.judge(cases) for method in self.methods), strict=True)
        for number, case, own in zip(numbered, cases, findings, strict=True):
            answers[number] = self._result(problems[number], case, own)
        return [answers[number] for number in range(len(problems))]

    def _result(
        self, problem: Problem, case: Case, findings: Sequence[Finding | InputError]
    ) -> Verification | InputError:
        if not (found := [one for one in findings if not isinstance(one, InputError)]):
            return next(f for f in findings if isinstance(f, InputError)).within(problem.id)
        opinion, warnings = together(*found)
        fields = attrs.asdict(opinion, recurse=False)
        del fields["verifier"]
        # File names may hold titles where authors are expected, so a name must be unanimous.
        names = {text.author for text in problem.known if text.author}
        return Verification(
            id=problem.id,
            **fields,
            questioned_words=case.lengths.questioned,
            known_words=case.lengths.known,
            shared_passages=case.shared_passages,
            questioned=problem.questioned,
            known_ids=tuple(text.id for text in problem.known),
            known_author=names.pop() if len(names) == 1 else None,
            warnings=(*case.warnings, *self.warnings, *warnings),
            provenance=self._provenance.with_inputs(problem.documents),
        )

    @cached_property
    def _provenance(self) -> Provenance:
        assert self.language
        corpora = {"reference": self.reference_hash} if self.reference else {}
        return Provenance.of(self.recipe, self.language, **corpora)


def _reference_of(texts: Sequence[Tokens]) -> tuple[Reference, list[str]]:
    """Drop such texts as a tweet of emoji alone, and gather what the readers said of the rest."""
    kept = [text for text in texts if text.word_count]
    if not kept:
        require_words(texts)
    wordless = sorted(text.document.id for text in texts if not text.word_count)
    notes = sorted({warning for text in kept for warning in text.document.warnings})
    if len(notes) > 1:  # Every result repeats them.
        notes = [f"{notes[0]} (The reference has {len(notes) - 1} more notes.)"]
    return Reference.of(kept), left_out_warning("without words", wordless) + notes
