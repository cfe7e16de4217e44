"""Feature extractors and attributors as scikit-learn estimators, with texts as `X`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import attrs
import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from quillprint.arrays import Floats
from quillprint.attribution.attributor import Attributor
from quillprint.attribution.recipe import AttributeRecipe
from quillprint.documents import Document
from quillprint.errors import InputError, RecipeError
from quillprint.feature_tables.recipe import FeaturesRecipe
from quillprint.features.extractor import FeatureExtractor
from quillprint.features.matrix import Matrix, for_solvers
from quillprint.reading.texts import Text, as_document, as_documents, is_data_frame
from quillprint.recipes.language import choose_language
from quillprint.recipes.loading import load_recipe, resolve
from quillprint.recipes.recipe import Recipe


def estimator(recipe: Any, **options: Any) -> "TextClassifier | TextTransformer":
    """Make a classifier from an attributor, or a transformer from a feature extractor.

    `recipe` is the component itself, or a recipe for `attribute` or `features`, by name, by path
    or loaded. The recipe's keys are the parameters, with `__` for each dot: `features__top=500`.
    """
    kinds = {"attribute": TextClassifier, "features": TextTransformer}
    loaded = _as_recipe(recipe)
    if loaded.task not in kinds:
        raise RecipeError(
            f'{loaded.name}: a recipe for "{loaded.task}" makes no estimator.', file=loaded.name
        )
    made: TextClassifier | TextTransformer = kinds[loaded.task](recipe, **options)
    made.resolved()
    return made


class _RecipeEstimator(BaseEstimator):  # type: ignore[misc]
    task: str

    def __init__(self, recipe: Any, **options: Any) -> None:
        self.recipe = recipe
        self.options = options

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {"recipe": self.recipe, **self.options}

    def set_params(self, **parameters: Any) -> Self:
        self.recipe = parameters.pop("recipe", self.recipe)
        self.options = self.options | parameters
        return self

    def resolved(self) -> Any:
        """Return the recipe with this estimator's parameters applied."""
        overrides = {key.replace("__", "."): value for key, value in self.options.items()}
        return resolve(_as_recipe(self.recipe), self.task, overrides)

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        options = "".join(f", {key}={value!r}" for key, value in self.options.items())
        return f"{type(self).__name__}({self.recipe!r:.{N_CHAR_MAX}}{options})"

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


class TextTransformer(TransformerMixin, _RecipeEstimator):  # type: ignore[misc]
    """A transformer that gives each text a row of features."""

    task = "features"

    def fit(self, X: Iterable[Text], y: object = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Iterable[Text], y: object = None) -> Matrix:
        recipe, documents = self.resolved(), _documents(X)
        self.tokenizer_ = choose_language(recipe, documents).tokenizer
        self.vectorizer_, features = recipe.features.fit(self.tokenizer_.tokenize(documents))
        self.names_ = features.names
        return for_solvers(features.values)

    def transform(self, X: Iterable[Text]) -> Matrix:
        check_is_fitted(self)
        texts = self.tokenizer_.tokenize(_documents(X))
        return for_solvers(self.vectorizer_.transform(texts).values)

    def get_feature_names_out(self, input_features: object = None) -> NDArray[Any]:
        check_is_fitted(self)
        return np.array(list(self.names_), object)


class TextClassifier(ClassifierMixin, _RecipeEstimator):  # type: ignore[misc]
    """A classifier that predicts each text's best-ranked author, and never declines."""

    task = "attribute"

    def fit(self, X: Iterable[Text], y: Any) -> Self:
        documents = _documents(X)
        self.classes_, numbers = np.unique(np.asarray(y), return_inverse=True)
        if numbers.shape != (len(documents),):
            raise InputError(f"y: must hold one author for each of the {len(documents)} texts.")
        names = list(map(str, self.classes_))
        self.fitted_ = self.resolved().fit(
            [attrs.evolve(d, author=names[n]) for d, n in zip(documents, numbers, strict=True)]
        )
        self.columns_ = [self.fitted_.authors.index(name) for name in names]
        return self

    def decision_function(self, X: Iterable[Text]) -> Floats:
        """Return (texts, classes) scores; with two classes, the second minus the first."""
        scores = self._scores(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Iterable[Text]) -> NDArray[Any]:
        best = self._scores(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def _scores(self, X: Iterable[Text]) -> Floats:
        check_is_fitted(self)
        texts, rows = self.fitted_.language.tokenizer.tokenize(_documents(X)), []
        if wordless := [text.document.id for text in texts if not text.word_count]:
            raise InputError(f"{wordless[0]}: there are no words in this text.", file=wordless[0])
        for text, decision in zip(texts, self.fitted_.ranker.rank(texts), strict=True):
            if isinstance(decision, InputError):
                raise InputError(f"{text.document.id}: {decision}", file=text.document.id)
            rows.append(decision.scores[self.columns_])
        return np.array(rows)


def _as_recipe(source: Any) -> Recipe:
    if isinstance(source, Attributor):
        return AttributeRecipe(attributor=source)
    if isinstance(source, FeatureExtractor):
        return FeaturesRecipe(features=source)
    loaded = load_recipe(source) if isinstance(source, str | Path) else source
    if not isinstance(loaded, Recipe):
        raise RecipeError(
            "an estimator is made from an attributor, a feature extractor or a recipe that is "
            f"not yet fitted, not from {type(loaded).__name__}."
        )
    return loaded


def _documents(texts: Iterable[Text]) -> list[Document]:
    if isinstance(texts, str):
        raise InputError("X: must be a sequence of texts, not one text.")
    rows = as_documents(texts, "X") if is_data_frame(texts) else texts
    documents = [as_document(text, f"text-{number}") for number, text in enumerate(rows, 1)]
    if not documents:
        raise InputError("X: there are no texts in it.")
    return documents
