"""Segmentation in one call."""

from collections.abc import Mapping
from typing import Any

from quillprint.reading.texts import Texts, as_documents
from quillprint.recipes.loading import RecipeLike, resolve
from quillprint.segmentation.recipe import FittedSegmenter, SegmentRecipe
from quillprint.segmentation.result import Segmentation
from quillprint.segmentation.units import Unit
from quillprint.workers import Workers


def segment(
    text: Texts,
    unit: Unit | None = None,
    *,
    recipe: RecipeLike = "segment",
    overrides: Mapping[str, Any] | None = None,
    workers: Workers | None = None,
) -> Segmentation:
    """Where does the style of this text change?

    `unit` is "paragraph" (unless the recipe says otherwise), "sentence", "line" or "file"; with
    "file", several texts are the units of one document, in the order given. For many documents,
    load the recipe once and call its `segment_each`.
    """
    loaded: SegmentRecipe | FittedSegmenter = resolve(recipe, "segment", overrides)
    with (workers or Workers(1)).running(steps=2) as step:
        documents = as_documents(text, "text")
        step()
        result = loaded.segment(documents, unit)
        step()
    return result
