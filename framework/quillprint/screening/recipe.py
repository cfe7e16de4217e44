"""A recipe for screening a class."""

from typing import ClassVar

import attrs

from quillprint.components import option
from quillprint.errors import RecipeError
from quillprint.recipes.recipe import Recipe
from quillprint.recipes.tables import name_of
from quillprint.text.tokenizer import Tokenizer
from quillprint.text_reuse.detector import ReuseDetector
from quillprint.text_reuse.recipe import ReuseRecipe
from quillprint.verification.calibrator import Calibrator
from quillprint.verification.guard import Guard
from quillprint.verification.guard_list import GuardList, default_guards
from quillprint.verification.portfolios import ClassCalibrator
from quillprint.verification.verifier import Verifier


@attrs.frozen(kw_only=True)
class ScreenGuards(GuardList):
    """The guards of a screening recipe. Each new essay is a case of verification to them."""

    task: ClassVar[str] = "verify"

    run: tuple[Guard, ...] = default_guards(
        "heading", "bibliography", "shared-passages", "repeats", "boilerplate", "length"
    )
    min_words: int = option(100, "The fewest words of its own on each side.", at_least=1)
    same_language: bool = option(True, "Compare no text that is in another language than most.")


@attrs.frozen(kw_only=True)
class ScreenRecipe(Recipe):
    task: ClassVar[str] = "screen"

    verifier: Verifier
    calibrator: Calibrator
    detector: ReuseDetector
    reuse_tokenizer: Tokenizer | None = option(
        None, "The detector's tokenizer; the language's own otherwise."
    )
    guards: ScreenGuards = attrs.Factory(ScreenGuards)
    min_students: int = option(
        5, "Style is compared only if so many essays can be, each by another student.", at_least=3
    )
    min_repeated: float = option(
        0.2, "The share from its student's earlier work that flags an essay.", at_least=0, at_most=1
    )
    section: int = option(
        100, "A larger class is compared in sections of at most so many students.", at_least=20
    )

    def __attrs_post_init__(self) -> None:
        if not isinstance(self.calibrator, ClassCalibrator):
            raise RecipeError(
                f'calibrator: "{name_of(self.calibrator)}" cannot rate a whole class, '
                "as it has no method `rate_class`."
            )

    @property
    def for_reuse(self) -> ReuseRecipe:
        """The part of this recipe that finds borrowed passages."""
        return ReuseRecipe(
            name=self.name,
            language=self.language,
            tokenizer=self.reuse_tokenizer,
            seed=self.seed,
            detector=self.detector,
        )
