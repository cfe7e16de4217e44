"""Stylometry and text reuse: verify, attribute, find what was copied and where style changes.

Names are imported when first used, so that `import quillprint` costs next to nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from quillprint.attribution.task import attribute as attribute
    from quillprint.components import option as option
    from quillprint.documents import Document as Document
    from quillprint.errors import InputError as InputError
    from quillprint.errors import PluginError as PluginError
    from quillprint.errors import QuillprintError as QuillprintError
    from quillprint.errors import RecipeError as RecipeError
    from quillprint.evaluation.task import evaluate as evaluate
    from quillprint.evaluation.task import fit as fit
    from quillprint.exploration.task import explore as explore
    from quillprint.feature_tables.task import extract_features as extract_features
    from quillprint.hookspecs import hookimpl as hookimpl
    from quillprint.reading.files import read as read
    from quillprint.recipes.loading import load_recipe as load_recipe
    from quillprint.reports.page import Report as Report
    from quillprint.scikit import estimator as estimator
    from quillprint.segmentation.task import segment as segment
    from quillprint.text_reuse.pan import read_pairs as read_pairs
    from quillprint.text_reuse.task import Index as Index
    from quillprint.text_reuse.task import align as align
    from quillprint.text_reuse.task import reuse as reuse
    from quillprint.tokenization.task import tokenize as tokenize
    from quillprint.verification.problems import Problem as Problem
    from quillprint.verification.problems import read_problems as read_problems
    from quillprint.verification.task import verify as verify
    from quillprint.workers import Workers as Workers

_HOMES = {
    "Document": "documents",
    "Index": "text_reuse.task",
    "InputError": "errors",
    "PluginError": "errors",
    "Problem": "verification.problems",
    "QuillprintError": "errors",
    "RecipeError": "errors",
    "Report": "reports.page",
    "Workers": "workers",
    "align": "text_reuse.task",
    "attribute": "attribution.task",
    "estimator": "scikit",
    "evaluate": "evaluation.task",
    "explore": "exploration.task",
    "extract_features": "feature_tables.task",
    "fit": "evaluation.task",
    "hookimpl": "hookspecs",
    "load_recipe": "recipes.loading",
    "option": "components",
    "read": "reading.files",
    "read_pairs": "text_reuse.pan",
    "read_problems": "verification.problems",
    "reuse": "text_reuse.task",
    "segment": "segmentation.task",
    "tokenize": "tokenization.task",
    "verify": "verification.task",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'quillprint' has no attribute {name!r}")
    return getattr(import_module(f"quillprint.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_HOMES)
