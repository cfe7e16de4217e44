"""A recipe for finding reuse."""

from collections.abc import Sequence
from typing import ClassVar

import attrs

from quillprint.documents import Document
from quillprint.recipes.language import Language, choose_language
from quillprint.recipes.recipe import Recipe
from quillprint.text.detection import main_language
from quillprint.text_reuse.detector import ReuseDetector


@attrs.frozen(kw_only=True)
class ReuseRecipe(Recipe):
    task: ClassVar[str] = "reuse"

    detector: ReuseDetector

    def language_of(self, documents: Sequence[Document]) -> Language:
        """Choose the language. Annotations are ignored, since an index does not keep them."""
        plain = [attrs.evolve(d, annotation=None) if d.annotation else d for d in documents]
        language = choose_language(self, plain)
        return Language(
            language.code or main_language(plain), self.detector.adapt(language.tokenizer)
        )
