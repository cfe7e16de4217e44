"""A recipe for attribution, and the same fitted on candidates."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

import attrs

from quillprint.attribution.attributor import Attributor, Ranker
from quillprint.attribution.copies import BlockIndex
from quillprint.attribution.corpus import (
    Corpus,
    as_candidates,
    check_amounts,
    grouped,
    in_order,
    usable,
)
from quillprint.attribution.inquiry import Inquiry
from quillprint.attribution.result import Attribution
from quillprint.attribution.rolling import Rolling
from quillprint.components import option
from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.reading.texts import Texts, as_document, as_documents
from quillprint.recipes.recipe import Fitted, Recipe
from quillprint.results import Provenance, corpus_hash
from quillprint.storage import stored
from quillprint.text.detection import language_warnings
from quillprint.text.language import Language, choose_language
from quillprint.workers import Workers

if TYPE_CHECKING:
    from quillprint.verification.recipe import FittedVerifier

# Characters of questioned text in a batch: about half a second's work for the default.
_BATCH = 1_000_000
# A ranker may build its model for the first text. With so many characters by the candidates that
# takes gigabytes, so the first batch is done here, and workers get the model ready made.
_DEAR_TO_FIT = 10_000_000
# Among more works than this, one stray text in another language changes nothing.
_MOST_LANGUAGE_CHECKS = 300


@attrs.frozen(kw_only=True)
class AttributeRecipe(Recipe):
    task: ClassVar[str] = "attribute"

    attributor: Attributor
    min_words: int = option(
        30, "Name nobody for a shorter text, and refuse a candidate with less.", at_least=1
    )

    def fit(self, data: Texts) -> "FittedAttributor":
        """Fit on the candidates: a folder of authors, or a mapping from each to their texts."""
        documents = in_order(as_candidates(data))
        return self.fit_in(choose_language(self, documents), documents)

    def fit_in(self, language: Language, documents: Sequence[Document]) -> "FittedAttributor":
        works, warnings = usable(language.tokenizer.tokenize(documents))
        candidates = grouped(works)
        warnings += check_amounts(candidates, self.min_words)
        some = works[:: len(works) // _MOST_LANGUAGE_CHECKS + 1]
        warnings += language_warnings([work.document for work in some]).values()
        warnings += [warning for work in works for warning in work.document.warnings]
        return FittedAttributor(
            self,
            language,
            tuple(candidates),
            self.attributor.fit(candidates),
            Corpus.of(works),
            BlockIndex.of(works),
            corpus_hash(documents),
            tuple(dict.fromkeys(warnings)),
        )


@stored("fitted attributor")
@attrs.frozen(eq=False)
class FittedAttributor(Fitted):
    """Answers for any number of texts, from any number of threads."""

    recipe: AttributeRecipe
    language: Language
    authors: tuple[str, ...]
    ranker: Ranker = attrs.field(repr=False)
    corpus: Corpus = attrs.field(repr=False)
    blocks: BlockIndex = attrs.field(repr=False)
    candidates_hash: str
    warnings: tuple[str, ...]

    def attribute(
        self,
        questioned: Texts,
        *,
        verifier: "FittedVerifier | None" = None,
        window: int | None = None,
        step: int | None = None,
    ) -> Attribution:
        """Which of the candidates wrote it?

        A `verifier`, fitted on other authors, checks the winner. With `window`, each stretch of
        that many words is attributed too, every `step` words.
        """
        document = as_document(questioned, "questioned")
        (answer,) = self.solve(document, Workers(1), verifier=verifier, window=window, step=step)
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
    ) -> Iterator[Attribution | InputError]:
        """Yield each text's answer, or the reason why it has none, in order."""
        inquiry = Inquiry(self, verifier, Rolling.of(window, step))
        batches = inquiry.batches(as_documents(questioned, "questioned"), _BATCH)
        workers = workers or Workers()
        if sum(map(len, self.corpus.texts)) > _DEAR_TO_FIT:
            here = attrs.evolve(workers, jobs=1, scheduler=None)
            yield from here.each(Inquiry.answer, inquiry, batches[:1])
            batches = batches[1:]
        yield from workers.each(Inquiry.answer, inquiry, batches)

    @cached_property
    def provenance(self) -> Provenance:
        return Provenance.of(self.recipe, self.language, candidates=self.candidates_hash)
