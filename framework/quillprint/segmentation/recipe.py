"""The recipe for segmentation, and its form fitted on labelled documents."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import ClassVar, TypeAlias

import attrs

from quillprint.components import option
from quillprint.documents import Document
from quillprint.errors import InputError, RecipeError
from quillprint.features.extractor import FeatureExtractor
from quillprint.reading.files import OnError, report
from quillprint.reading.texts import Texts, as_document, as_documents
from quillprint.recipes.language import Language, choose_language
from quillprint.recipes.recipe import Fitted, Recipe
from quillprint.results import Provenance
from quillprint.segmentation.assembly import assemble, spread, undivided
from quillprint.segmentation.examples import Examples, holds_examples, labels_hash, tokenized_works
from quillprint.segmentation.joining import join
from quillprint.segmentation.result import Segmentation
from quillprint.segmentation.segmenter import Changes, Finder, Segmenter, Training
from quillprint.segmentation.units import Unit, UnitLayout, check_unit, lay_out
from quillprint.storage import stored
from quillprint.text.detection import language_warnings
from quillprint.workers import Workers, batched

Answer: TypeAlias = Segmentation | InputError

# Characters in a batch: about a second's work.
BATCH = 1_000_000


class _Segmenting:
    """The methods that the recipe and its fitted form share."""

    __slots__ = ()

    def segment(self, text: Texts, unit: Unit | None = None) -> Segmentation:
        """Where does the style of this text change? With the unit "file", give several texts."""
        is_files = (unit or self._recipe.unit) == "file"
        documents = as_documents(text, "text") if is_files else [as_document(text, "text")]
        (answer,) = self.segment_each(documents, unit)
        if isinstance(answer, InputError):
            raise answer
        return answer

    def segment_each(
        self, texts: Texts, unit: Unit | None = None, workers: Workers | None = None
    ) -> Iterator[Answer]:
        """Yield each text's result, or the reason why it has none, in order."""
        unit, documents = unit or self._recipe.unit, as_documents(texts, "text")
        check_unit(unit)
        if unit != "file":
            batches = batched(documents, lambda document: len(document.text), BATCH)
            yield from (workers or Workers()).each(_segment_batch, (self, unit), batches)
        elif documents:
            language = self.language_of(documents)
            files = join(
                language.tokenizer.tokenize(documents), language_warnings(documents).values()
            )
            yield from self._answer([files], language)
        else:
            yield InputError("text: there are no files to segment.")

    def language_of(self, documents: Sequence[Document]) -> Language:
        raise NotImplementedError

    def find(self, layouts: Sequence[UnitLayout]) -> list[Changes | InputError]:
        """Run the segmenter, and return an answer over all units of each document."""
        asked = [layout.units for layout in layouts if len(layout.worded) > 1]
        answers = iter(self._finder.segment(asked))
        found: list[Changes | InputError] = []
        for layout in layouts:
            name, count = layout.tokens.document.id, len(layout.worded)
            answer = next(answers) if count > 1 else undivided(layout)
            if isinstance(answer, InputError):
                found.append(answer.within(name))
            else:
                found.append(spread(answer, layout, self._recipe.segmenter))
        return found

    def provenance(self, language: Language) -> Provenance:
        return Provenance.of(self._recipe, language)

    @property
    def _recipe(self) -> "SegmentRecipe":
        raise NotImplementedError

    @property
    def _finder(self) -> Finder:
        raise NotImplementedError

    def _answer(self, layouts: Sequence[UnitLayout], language: Language) -> Iterator[Answer]:
        provenance = self.provenance(language)
        for layout, found in zip(layouts, self.find(layouts), strict=True):
            if isinstance(found, InputError):
                yield found
            else:
                warnings = (*self._doubts(layout.tokens.document), *found.warnings)
                changes = attrs.evolve(found, warnings=warnings)
                yield assemble(layout, changes, self._recipe.differences, provenance)

    def _doubts(self, document: Document) -> tuple[str, ...]:
        return ()


@attrs.frozen(kw_only=True)
class SegmentRecipe(_Segmenting, Recipe):
    task: ClassVar[str] = "segment"

    segmenter: Segmenter
    unit: Unit = option("paragraph", "What a change may lie between, unless the call says.")
    differences: FeatureExtractor | None = option(
        None, "The features from which those that differ across each change are named."
    )

    def fit(self, data: Texts) -> "FittedSegmenter":
        """Fit on JSON Lines with `changes`, or on texts with their authors. A `str` is a path."""
        self.check_learns()
        if isinstance(data, str | os.PathLike) and holds_examples(Path(data)):
            return self.fit_on(Examples.read(Path(data)), str(data))
        documents = as_documents(Path(data) if isinstance(data, str) else data, "text")
        works = tokenized_works(documents, self.language_of(documents).tokenizer)
        return self.fit_on(Examples.spliced(works, self.seed), "data")

    def check_learns(self) -> None:
        if not self.segmenter.learns:
            raise RecipeError(
                f"{self.name}: has nothing to fit, and works as it is. To learn from labelled "
                'documents, fit the recipe "segment-trained".',
                file=self.name,
            )

    def fit_on(self, examples: Examples, name: str, on_error: OnError = None) -> "FittedSegmenter":
        """Fit on documents with known changes. `name` stands for them in an error."""
        truths = examples.truths
        documents = [truth.document for truth in truths]
        language = self.language_of(documents)
        labelled = []
        for truth, text in zip(truths, language.tokenizer.tokenize(documents), strict=True):
            try:
                if len((layout := truth.lay_out(text)).worded) > 1:
                    labelled.append(truth.labelled(layout))
            except InputError as error:
                report(error, on_error)
        if len({change for document in labelled for change in document.changes.tolist()}) < 2:
            raise InputError(
                f"{name}: to learn from, it needs gaps with a change and gaps without.", file=name
            )
        finder = self.segmenter.fit(Training(labelled, examples.works))
        sources = tuple(sorted({document.sha256 for document in examples.sources}))
        return FittedSegmenter(self, language, finder, labels_hash(truths), sources)

    def language_of(self, documents: Sequence[Document]) -> Language:
        return choose_language(self, documents)

    @property
    def _recipe(self) -> "SegmentRecipe":
        return self

    @property
    def _finder(self) -> Finder:
        return self.segmenter


@stored("fitted segmenter")
@attrs.frozen(eq=False)
class FittedSegmenter(_Segmenting, Fitted):
    """A fitted segmenter. It may be called many times, and from many threads."""

    recipe: SegmentRecipe
    language: Language
    finder: Finder = attrs.field(repr=False)
    training_hash: str
    # The hash of each text that it learnt from, so that a test on one can be noticed.
    learnt_from: tuple[str, ...] = attrs.field(repr=False)

    def language_of(self, documents: Sequence[Document]) -> Language:
        return self.language

    def provenance(self, language: Language) -> Provenance:
        return Provenance.of(self.recipe, language, training=self.training_hash)

    def _doubts(self, document: Document) -> tuple[str, ...]:
        return tuple(self.language.foreign_texts([document]).values())

    @property
    def _recipe(self) -> SegmentRecipe:
        return self.recipe

    @property
    def _finder(self) -> Finder:
        return self.finder


def by_language(recipe: _Segmenting, documents: Sequence[Document]) -> dict[Language, list[int]]:
    """Group the documents' positions by language, which is chosen for each on its own."""
    places: dict[Language, list[int]] = {}
    for place, document in enumerate(documents):
        places.setdefault(recipe.language_of([document]), []).append(place)
    return places


def _segment_batch(job: tuple[_Segmenting, Unit], documents: Sequence[Document]) -> list[Answer]:
    recipe, unit = job
    answers: dict[int, Answer] = {}
    for language, places in by_language(recipe, documents).items():
        texts = language.tokenizer.tokenize([documents[place] for place in places])
        layouts = [lay_out(text, unit) for text in texts]
        answers.update(zip(places, recipe._answer(layouts, language), strict=True))
    return [answers[place] for place in range(len(documents))]
