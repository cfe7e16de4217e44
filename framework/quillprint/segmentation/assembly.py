"""Turning a segmenter's answer into the result that the user sees."""

from itertools import pairwise

import attrs
import numpy as np

from quillprint.errors import InputError, RecipeError
from quillprint.features.extractor import FeatureExtractor
from quillprint.recipes.tables import name_of
from quillprint.results import Provenance
from quillprint.segmentation.differences import differences
from quillprint.segmentation.result import Cut, Segment, Segmentation
from quillprint.segmentation.segmenter import Changes, Segmenter
from quillprint.segmentation.units import UnitLayout

# A unit of this many words or more, if it is most of the text, could hide a change of style.
_LONG_UNIT = 1000


def undivided(layout: UnitLayout) -> Changes | InputError:
    """Return the answer for a document with fewer than two units that have words."""
    if not len(layout.worded):
        return InputError("there are no words in this text.", code="no-text")
    finer = "sentence" if layout.unit != "file" else "paragraph"
    cause = f"it is a single {layout.unit}"
    if len(layout) > 1:
        cause = f"only one of its {len(layout):,} {layout.unit}s has words"
    warning = f"{layout.tokens.document.id}: {cause}, so it has no gap to cut."
    advice = f' Try the unit "{finer}".' * (finer != layout.unit)
    return Changes(np.zeros(0, bool), np.zeros(0), warnings=(warning + advice,))


def _hidden_changes(layout: UnitLayout) -> tuple[str, ...]:
    """Warn where one unit is most of the text, since changes within it cannot be found."""
    words, largest = layout.words, int(layout.words.argmax())
    is_most = words[largest] >= max(_LONG_UNIT, words.sum() / 2)
    if not is_most or len(layout.worded) < 2 or layout.unit not in ("paragraph", "line"):
        return ()
    return (
        f"{layout.tokens.document.id}: {layout.unit} {largest + 1:,} holds {words[largest]:,} of "
        f'its {words.sum():,} words, and no change inside it can show. Try the unit "sentence".',
    )


def spread(answer: Changes, layout: UnitLayout, segmenter: Segmenter) -> Changes:
    """Extend an answer to the units without words, whose gaps get the lowest strength."""
    gaps = layout.worded[1:] - 1
    groups = np.append(0, np.cumsum(answer.found)) if answer.groups is None else answer.groups
    sizes = len(answer.found), len(answer.strengths), len(groups) - 1
    if set(sizes) != {len(gaps)} or not np.isfinite(answer.strengths).all():
        raise RecipeError(
            f'the segmenter "{name_of(segmenter)}" must give an answer and a finite strength for '
            "each gap, and a group for each unit."
        )
    found = np.zeros(len(layout) - 1, bool)
    strengths = np.full(len(found), np.min(answer.strengths, initial=0.0), np.float64)
    found[gaps], strengths[gaps] = answer.found, answer.strengths
    owners = np.searchsorted(layout.worded[1:], np.arange(len(layout)), "right")
    return attrs.evolve(answer, found=found, strengths=strengths, groups=np.asarray(groups)[owners])


def assemble(
    layout: UnitLayout, changes: Changes, extractor: FeatureExtractor | None, provenance: Provenance
) -> Segmentation:
    assert changes.groups is not None
    document, strengths = layout.tokens.document, changes.strengths.round(4).tolist()
    bounds = [0, *(np.flatnonzero(changes.found) + 1).tolist(), len(layout)]
    texts = layout.tokens.split(layout.bounds[bounds])
    numbers: dict[int, int] = {}
    segments = [
        Segment(
            start,
            end,
            numbers.setdefault(int(changes.groups[start]), len(numbers)),
            (int(layout.spans[start, 0]), int(layout.spans[end - 1, 1])),
            text.word_count,
        )
        for (start, end), text in zip(pairwise(bounds), texts, strict=True)
    ]
    named = differences(extractor, texts) if extractor else [()] * (len(texts) - 1)
    cuts = zip(bounds[1:-1], named, strict=True)
    return Segmentation(
        id=document.id,
        unit=layout.unit,
        changes=tuple(changes.found.astype(int).tolist()),
        strengths=tuple(strengths),
        segments=tuple(segments),
        cuts=tuple(Cut(at, strengths[at - 1], features) for at, features in cuts),
        files=layout.names,
        details=changes.details,
        document=document,
        spans=layout.spans,
        warnings=(*document.warnings, *changes.warnings, *_hidden_changes(layout)),
        provenance=provenance.with_inputs([document]),
    )
