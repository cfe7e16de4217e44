"""A recipe for verification, and the same fitted on a reference."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import ClassVar

import attrs

from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.reading.texts import Texts, as_document, as_documents
from quillprint.recipes.recipe import Fitted, Recipe
from quillprint.recipes.tables import name_of
from quillprint.results import Provenance, corpus_hash
from quillprint.storage import stored
from quillprint.text.language import Language, choose_language
from quillprint.text.tokens import Tokens
from quillprint.verification.problems import Problem
from quillprint.verification.result import Verification
from quillprint.verification.roster import Roster
from quillprint.verification.verifier import Case, Scorer, Verifier
from quillprint.workers import Workers, batched

# Characters of questioned and known text in a batch: under a second's work for most verifiers.
_BATCH = 4_000_000


@attrs.frozen(kw_only=True)
class VerifyRecipe(Recipe):
    task: ClassVar[str] = "verify"

    verifier: Verifier

    def fit(self, data: Texts = (), *, sample: Sequence[Document] = ()) -> "FittedVerifier":
        """Fit on a reference. Without one, the language is that of `sample`."""
        reference = as_documents(data, "reference")
        # In an order that does not depend on the files' names, as random draws depend on it.
        reference.sort(key=lambda document: (document.sha256, document.author or ""))
        if self.verifier.needs_reference and not reference:
            raise InputError(
                f'"{name_of(self.verifier)}" needs a reference: texts by other authors '
                "(--reference)."
            )
        language = choose_language(self, reference or sample)
        texts = language.tokenizer.tokenize(reference)
        _require_words(texts)
        scorer = self.verifier.fit(texts)
        return FittedVerifier(self, language, scorer, Roster.of(texts), corpus_hash(reference))


@stored("fitted verifier")
@attrs.frozen(eq=False)
class FittedVerifier(Fitted):
    """Answers any number of cases, from any number of threads."""

    recipe: VerifyRecipe
    language: Language
    scorer: Scorer = attrs.field(repr=False)
    roster: Roster = attrs.field(repr=False)
    reference_hash: str

    def verify(self, questioned: Texts, known: Texts) -> Verification:
        """Did the author of the known texts write the questioned one?"""
        document = as_document(questioned, "questioned")
        problem = Problem(document.id, document, tuple(as_documents(known, "known")))
        (answer,) = self._solve([problem])
        if isinstance(answer, InputError):
            raise answer
        return answer

    def solve(
        self, problems: Sequence[Problem], workers: Workers | None = None
    ) -> Iterator[Verification | InputError]:
        """Yield each problem's answer, or the reason why it has none, in order."""
        batches = batched(problems, lambda p: sum(len(d.text) for d in p.documents), _BATCH)
        for answers in (workers or Workers()).map(FittedVerifier._solve, self, batches):
            yield from answers

    def _solve(self, problems: Sequence[Problem]) -> list[Verification | InputError]:
        documents = {d.sha256: d for problem in problems for d in problem.documents}
        tokenized = self.language.tokenizer.tokenize(list(documents.values()))
        texts = dict(zip(documents, tokenized, strict=True))
        prepared = [self._prepare(problem, texts) for problem in problems]
        scores = iter(self.scorer.score([p[0] for p in prepared if isinstance(p, tuple)]))
        answers: list[Verification | InputError] = []
        for problem, case in zip(problems, prepared, strict=True):
            if isinstance(case, InputError):
                answers.append(case)
            elif isinstance(score := next(scores), InputError):
                answers.append(InputError(f"{problem.id}: {score}"))
            else:
                answers.append(
                    Verification(
                        id=problem.id,
                        score=score.value,
                        details=score.details,
                        warnings=(*case[1], *score.warnings),
                        provenance=self._provenance.with_inputs(problem.documents),
                    )
                )
        return answers

    def _prepare(
        self, problem: Problem, texts: dict[str, Tokens]
    ) -> tuple[Case, list[str]] | InputError:
        if not problem.known:
            return InputError(f"{problem.id}: there is no known text to compare it with.")
        for document in problem.documents:
            if not texts[document.sha256].word_count:
                return _wordless(document)
        questioned = texts[problem.questioned.sha256]
        known = tuple(texts[key] for key in sorted({d.sha256 for d in problem.known}))
        left_out, warnings = self.roster.leave_out(questioned, known)
        notes = [warning for document in problem.documents for warning in document.warnings]
        return Case(questioned, known, left_out), notes + warnings

    @cached_property
    def _provenance(self) -> Provenance:
        corpora = {"reference": self.reference_hash} if self.roster.ids else {}
        return Provenance.of(self.recipe, self.language, **corpora)


def _require_words(texts: Sequence[Tokens]) -> None:
    for text in texts:
        if not text.word_count:
            raise _wordless(text.document)


def _wordless(document: Document) -> InputError:
    return InputError(f"{document.id}: there are no words in this text.")
