"""The table of tasks, which recipes, the command line, evaluation and reports all read.

A task's parts are given by name and imported when they are first needed, as a plugin's components
are. That keeps `--help` quick, and lets this table lie below the code that it lists.
"""

from importlib import import_module
from typing import Any, Literal, NamedTuple, TypeAlias

# The keys of `TASKS`, for type checkers.
TaskName: TypeAlias = Literal[
    "screen", "verify", "attribute", "reuse", "segment", "explore", "features", "tokens"
]


class Task(NamedTuple):
    """A kind of job that a recipe can describe. Its command is `cli.commands.NAME`."""

    # The line that `quillprint --help` shows.
    summary: str
    # Its recipe class, as "module:Class" within `quillprint`.
    recipe: str
    # The class of each of its JSON lines, named in the same way. Its schema is made from it.
    line: str
    # The names of the result classes for which `reports.tasks.NAME` makes the page.
    results: tuple[str, ...] = ()
    # The module with its `evaluate`, and its `fit` if it learns from labelled data.
    evaluation: str | None = None
    # The labelled data that it takes, as names of `evaluation.datasets.Shape`, its own first.
    shapes: tuple[str, ...] = ()
    # The options of `evaluate` that apply to it.
    design: tuple[str, ...] = ()


TASKS = {
    "verify": Task(
        "Did this person write it?",
        recipe="verification.recipe:VerifyRecipe",
        line="verification.result:Verification",
        results=("Verification",),
        evaluation="evaluation.verification",
        shapes=("AUTHORS", "PROBLEMS"),
        design=("folds", "words", "known", "trials"),
    ),
    "attribute": Task(
        "Which of these people wrote it?",
        recipe="attribution.recipe:AttributeRecipe",
        line="attribution.result:Attribution",
        results=("Attribution",),
        evaluation="evaluation.attribution",
        shapes=("AUTHORS", "CANDIDATES"),
        design=("folds", "words"),
    ),
    "reuse": Task(
        "What was copied from where?",
        recipe="text_reuse.recipe:ReuseRecipe",
        line="text_reuse.result:Pair",
        results=("Reuse", "Pair"),
        evaluation="evaluation.reuse",
        shapes=("REUSE",),
    ),
    "screen": Task(
        "Which essays of a class deserve a look?",
        recipe="screening.recipe:ScreenRecipe",
        line="screening.result:ScreenedEssay",
        results=("Screening", "ScreenedEssay"),
    ),
    "segment": Task(
        "Where does the style change?",
        recipe="segmentation.recipe:SegmentRecipe",
        line="segmentation.result:Segmentation",
        results=("Segmentation",),
        evaluation="evaluation.segmentation",
        shapes=("CHANGES", "AUTHORS"),
        design=("folds", "words", "tolerance"),
    ),
    "explore": Task(
        "See a corpus as a tree and a map.",
        recipe="exploration.recipe:ExploreRecipe",
        line="exploration.result:Placement",
        results=("Exploration",),
    ),
    "features": Task(
        "Write a table of features.",
        recipe="feature_tables.recipe:FeaturesRecipe",
        line="feature_tables.result:FeatureRow",
    ),
    "tokens": Task(
        "Show what was read, and how it was cut.",
        recipe="tokenization.recipe:TokensRecipe",
        line="tokenization.recipe:Tokenization",
    ),
}
# The class of the JSON lines of each command that has a schema.
LINES = {name: task.line for name, task in TASKS.items()} | {
    "evaluate": "evaluation.result:Evaluation"
}


def load(name: str) -> Any:
    """Import a "module" or a "module:name" within `quillprint`."""
    path, _, member = name.partition(":")
    module = import_module(f"quillprint.{path}")
    return getattr(module, member) if member else module
