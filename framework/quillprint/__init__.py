"""Stylometry and text reuse: verify, attribute, find what was copied and where style changes.

Names are imported when first used, so that `import quillprint` costs next to nothing.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from quillprint.attribution.recipe import FittedAttributor as FittedAttributor
    from quillprint.attribution.result import Attribution as Attribution
    from quillprint.attribution.task import attribute as attribute
    from quillprint.components import option as option
    from quillprint.discovery import register as register
    from quillprint.documents import Document as Document
    from quillprint.errors import CancelledError as CancelledError
    from quillprint.errors import InputError as InputError
    from quillprint.errors import PluginError as PluginError
    from quillprint.errors import QuillprintError as QuillprintError
    from quillprint.errors import RecipeError as RecipeError
    from quillprint.errors import UnavailableError as UnavailableError
    from quillprint.evaluation.result import Evaluation as Evaluation
    from quillprint.evaluation.task import evaluate as evaluate
    from quillprint.exploration.result import Exploration as Exploration
    from quillprint.exploration.task import explore as explore
    from quillprint.feature_tables.recipe import FittedFeatures as FittedFeatures
    from quillprint.feature_tables.result import FeatureTable as FeatureTable
    from quillprint.feature_tables.task import extract_features as extract_features
    from quillprint.hookspecs import hookimpl as hookimpl
    from quillprint.output.frames import to_frame as to_frame
    from quillprint.reading.files import read as read
    from quillprint.recipes.recipe import Fitted as Fitted
    from quillprint.recipes.recipe import Recipe as Recipe
    from quillprint.recipes.untrusted import load_untrusted_recipe as load_untrusted_recipe
    from quillprint.reports.page import Report as Report
    from quillprint.schemas import options_schema as options_schema
    from quillprint.schemas import schema as schema
    from quillprint.scikit import estimator as estimator
    from quillprint.screening.result import ScreenedEssay as ScreenedEssay
    from quillprint.screening.result import Screening as Screening
    from quillprint.screening.task import screen as screen
    from quillprint.segmentation.recipe import FittedSegmenter as FittedSegmenter
    from quillprint.segmentation.result import Segmentation as Segmentation
    from quillprint.segmentation.task import segment as segment
    from quillprint.text_reuse.index import Index as Index
    from quillprint.text_reuse.pan import read_pairs as read_pairs
    from quillprint.text_reuse.result import Pair as Pair
    from quillprint.text_reuse.result import Reuse as Reuse
    from quillprint.text_reuse.task import align as align
    from quillprint.text_reuse.task import reuse as reuse
    from quillprint.tokenization.recipe import Tokenization as Tokenization
    from quillprint.tokenization.task import tokenize as tokenize
    from quillprint.typed import fit as fit
    from quillprint.typed import load_recipe as load_recipe
    from quillprint.verification.pan import read_problems as read_problems
    from quillprint.verification.problems import Problem as Problem
    from quillprint.verification.recipe import FittedVerifier as FittedVerifier
    from quillprint.verification.result import Verification as Verification
    from quillprint.verification.task import verify as verify
    from quillprint.workers import Workers as Workers

_HOMES = {
    "Attribution": "attribution.result",
    "CancelledError": "errors",
    "Document": "documents",
    "Evaluation": "evaluation.result",
    "Exploration": "exploration.result",
    "FeatureTable": "feature_tables.result",
    "Fitted": "recipes.recipe",
    "FittedAttributor": "attribution.recipe",
    "FittedFeatures": "feature_tables.recipe",
    "FittedSegmenter": "segmentation.recipe",
    "FittedVerifier": "verification.recipe",
    "Index": "text_reuse.index",
    "InputError": "errors",
    "Pair": "text_reuse.result",
    "PluginError": "errors",
    "Problem": "verification.problems",
    "QuillprintError": "errors",
    "Recipe": "recipes.recipe",
    "RecipeError": "errors",
    "Report": "reports.page",
    "Reuse": "text_reuse.result",
    "ScreenedEssay": "screening.result",
    "Screening": "screening.result",
    "Segmentation": "segmentation.result",
    "Tokenization": "tokenization.recipe",
    "UnavailableError": "errors",
    "Verification": "verification.result",
    "Workers": "workers",
    "align": "text_reuse.task",
    "attribute": "attribution.task",
    "estimator": "scikit",
    "evaluate": "evaluation.task",
    "explore": "exploration.task",
    "extract_features": "feature_tables.task",
    "fit": "typed",
    "hookimpl": "hookspecs",
    "load_recipe": "typed",
    "load_untrusted_recipe": "recipes.untrusted",
    "option": "components",
    "options_schema": "schemas",
    "read": "reading.files",
    "read_pairs": "text_reuse.pan",
    "read_problems": "verification.pan",
    "register": "discovery",
    "reuse": "text_reuse.task",
    "schema": "schemas",
    "screen": "screening.task",
    "segment": "segmentation.task",
    "to_frame": "output.frames",
    "tokenize": "tokenization.task",
    "verify": "verification.task",
}

# A type checker that saw these would accept any misspelt name, or know none after `import *`.
if not TYPE_CHECKING:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> Any:
        if name in _HOMES:
            return getattr(import_module(f"quillprint.{_HOMES[name]}"), name)
        # To a type checker, the imports above also make such names as `quillprint.errors`.
        if name.isidentifier() and not name.startswith("_") and find_spec(f"quillprint.{name}"):
            return import_module(f"quillprint.{name}")
        raise AttributeError(f"module 'quillprint' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(_HOMES)
