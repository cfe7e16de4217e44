"""A recipe for finding reuse."""

from typing import ClassVar

import attrs

from quillprint.recipes.recipe import Recipe
from quillprint.text_reuse.detector import ReuseDetector


@attrs.frozen(kw_only=True)
class ReuseRecipe(Recipe):
    task: ClassVar[str] = "reuse"

    detector: ReuseDetector
