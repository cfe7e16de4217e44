"""Grouping similar segments, such as an author who returns or the text around an insertion."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse

from quillprint.arrays import Ints
from quillprint_plugins.segmenters.boundaries import SHORTEST, CutWeights
from quillprint_plugins.segmenters.cut_measures import BlockFeatures
from quillprint_plugins.segmenters.self_similarity import FEWEST_BLOCKS

# The blocks sampled from a segment, and the number of earlier segments that it is compared with.
_SAMPLE, _LOOK_BACK = 48, 64
# Two segments are alike if the evidence for a boundary between them is below this. It is above 0
# because distant passages of one text share less than neighbouring ones do.
_ALIKE = 1.0


def group(profile: BlockFeatures, cuts: Sequence[int], weights: CutWeights) -> list[int]:
    """Return a group for each segment between these cuts. Neighbours never share one.

    A segment joins the earlier one whose wording is nearest, if that is nearer to it than the
    segment before it is, and if there would be no clear boundary between the two.
    """
    if len(cuts) < 2:
        return list(range(len(cuts) + 1))
    samples = [
        np.unique(np.linspace(start, end - 1, _SAMPLE).round().astype(int))
        if end > start
        else np.array([min(start, len(profile.blocks) - 1)])
        for start, end in pairwise([0, *cuts, len(profile.blocks)])
    ]
    wording, groups = _wording(profile, samples), [0, 1]
    for later in range(2, len(samples)):
        first = max(later - _LOOK_BACK, 0)
        earlier = first + int((wording[first:later] @ wording[[later]].toarray()[0]).argmax())
        joins = groups[earlier] != groups[-1] and _alike(
            profile, samples[earlier], samples[later], weights
        )
        groups.append(groups[earlier] if joins else later)
    return groups


def _wording(profile: BlockFeatures, samples: Sequence[Ints]) -> sparse.csr_array:
    """Return the share of each segment's blocks that have each feature.

    A share is divided by the root of its sum over the segments, so that rare features count more.
    """
    sizes = np.array([len(sample) for sample in samples])
    members = sparse.csr_array(
        (np.repeat(1 / sizes, sizes), np.concatenate(samples), np.cumsum([0, *sizes])),
        shape=(len(samples), len(profile.blocks)),
    )
    shares = sparse.csr_array(members @ profile.features.wording.matrix())
    shares.data /= np.sqrt(np.bincount(shares.indices, shares.data)[shares.indices])
    return shares


def _alike(profile: BlockFeatures, one: Ints, other: Ints, weights: CutWeights) -> bool:
    size = len(one) + len(other)
    if size < FEWEST_BLOCKS or min(len(one), len(other)) < SHORTEST:
        return False
    return weights.of_cut(profile.window(np.append(one, other)), 0, len(one), size) < _ALIKE
