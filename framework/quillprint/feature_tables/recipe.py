"""The recipe for a table of features, and its fitted form, whose columns are fixed."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

import attrs

from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.feature_tables.result import FeatureTable
from quillprint.features.extractor import FeatureExtractor, Vectorizer
from quillprint.reading.files import OnError, report
from quillprint.reading.texts import Texts, as_documents
from quillprint.recipes.language import Language, choose_language
from quillprint.recipes.recipe import Fitted, Recipe
from quillprint.results import Provenance, corpus_hash
from quillprint.storage import stored
from quillprint.text.detection import language_warnings
from quillprint.text.tokens import Tokens


@attrs.frozen(kw_only=True)
class FeaturesRecipe(Recipe):
    task: ClassVar[str] = "features"

    features: FeatureExtractor

    def fit(self, data: Texts) -> "FittedFeatures":
        """Choose the columns and their scaling from a corpus, to measure other texts alike."""
        return self._fit(data, None)[0]

    def extract(self, texts: Texts, on_error: OnError = None) -> FeatureTable:
        """Return the table of these texts, with columns chosen from the same texts."""
        return self._fit(texts, on_error)[1]

    def _fit(self, data: Texts, on_error: OnError) -> tuple["FittedFeatures", FeatureTable]:
        documents = as_documents(data, "text")
        language = choose_language(self, documents)
        texts = _with_words(language, documents, on_error)
        vectorizer, features = self.features.fit(texts)
        if not len(features.names):
            raise InputError(
                f"{self.name}: no feature is left for these texts. A z-score needs texts that "
                "differ, and culling needs features that they share.",
                key="features",
            )
        kept = [text.document for text in texts]
        fitted = FittedFeatures(self, language, vectorizer, corpus_hash(kept))
        marked = _marked(kept, language_warnings(kept))
        return fitted, FeatureTable(marked, features, fitted.provenance)


@stored("fitted features")
@attrs.frozen(eq=False)
class FittedFeatures(Fitted):
    """A fitted recipe that measures any text on the columns chosen from its corpus."""

    recipe: FeaturesRecipe
    language: Language
    vectorizer: Vectorizer = attrs.field(repr=False)
    corpus_hash: str

    @property
    def provenance(self) -> Provenance:
        return Provenance.of(self.recipe, self.language, corpus=self.corpus_hash)

    def extract(self, texts: Texts, on_error: OnError = None) -> FeatureTable:
        """Return the table of these texts. No row depends on another."""
        kept = _with_words(self.language, as_documents(texts, "text"), on_error)
        features = self.vectorizer.transform(kept)
        documents = [text.document for text in kept]
        foreign = self.language.foreign_texts(documents)
        return FeatureTable(_marked(documents, foreign), features, self.provenance)


def _marked(documents: Sequence[Document], foreign: Mapping[Document, str]) -> list[Document]:
    """Add its warning to each document that is in another language."""
    return [
        attrs.evolve(d, warnings=(*d.warnings, foreign[d])) if d in foreign else d
        for d in documents
    ]


def _with_words(
    language: Language, documents: Sequence[Document], on_error: OnError
) -> list[Tokens]:
    texts = language.tokenizer.tokenize(documents)
    for text in texts:
        if not text.word_count:
            error = InputError("there are no words in this text.", code="no-text")
            report(error.within(text.document.id), on_error)
    if kept := [text for text in texts if text.word_count]:
        return kept
    raise InputError("features: there is no text to measure.", code="no-text", key="texts")
