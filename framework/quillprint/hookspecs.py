"""Every hook. A plugin is a module that implements some, named in the entry points `quillprint`.

A hook returns `{name: "module:Class"}`, so that nothing is imported until a recipe uses it.
"""

from collections.abc import Mapping
from pathlib import Path

import pluggy

hookspec = pluggy.HookspecMarker("quillprint")
hookimpl = pluggy.HookimplMarker("quillprint")


@hookspec
def quillprint_tokenizers() -> Mapping[str, str]:
    """Languages: words and sentences, and perhaps lemmas, classes, syntax and word lists."""


@hookspec
def quillprint_feature_extractors() -> Mapping[str, str]:
    """Ways to turn tokens into named columns."""


@hookspec
def quillprint_transforms() -> Mapping[str, str]:
    """Maps from one feature matrix to another."""


@hookspec
def quillprint_similarity_measures() -> Mapping[str, str]:
    """Ways to compare rows with rows."""


@hookspec
def quillprint_verifiers() -> Mapping[str, str]:
    """Methods that score a questioned text against one candidate."""


@hookspec
def quillprint_segmenters() -> Mapping[str, str]:
    """Methods that find changes of style in a sequence of units."""


@hookspec
def quillprint_attributors() -> Mapping[str, str]:
    """Methods that rank candidates, or decline."""


@hookspec
def quillprint_reuse_detectors() -> Mapping[str, str]:
    """Methods that find pairs of documents and the passages they share."""


@hookspec
def quillprint_calibrators() -> Mapping[str, str]:
    """Ways to turn scores into likelihood ratios."""


@hookspec
def quillprint_guards() -> Mapping[str, str]:
    """Checks that cut from a case what is not its author's style, or say why no answer is due."""


@hookspec
def quillprint_readers() -> Mapping[str, str]:
    """File formats. A reader's name is the suffix that it reads, in lower case and with no dot."""


@hookspec
def quillprint_recipes() -> Mapping[str, Path]:
    """Named recipe files."""
