"""Folds for cross-validation that never split a group, such as a work or an author."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from quillprint.arrays import Ints


def whole_folds(
    groups: Sequence[Hashable],
    count: int,
    seed: int | None,
    strata: Sequence[Hashable] | None = None,
) -> Ints:
    """Give each item a fold from 0, so that the items of a group share one.

    The folds come out about equally large, and are fewer than `count` if the groups are. With
    `strata`, such as the author of each work, a stratum's groups are spread over the folds.
    With a seed, groups are told apart by their `str` and shuffled, so the order of the items does
    not matter. With None, groups of one size are dealt out in the order given.
    """
    sizes = Counter(groups)
    stratum = dict(zip(groups, [""] * len(groups) if strata is None else strata, strict=True))
    names = list(sizes)
    if seed is not None:
        names.sort(key=str)
        names = [names[i] for i in np.random.default_rng(seed).permutation(len(names))]
    filled = np.zeros(min(count, len(names)), int)
    within: dict[Hashable, Ints] = defaultdict(lambda: np.zeros_like(filled))
    fold_of = {}
    for group in sorted(names, key=lambda group: (str(stratum[group]), -sizes[group])):
        own = within[stratum[group]]
        fold_of[group] = fold = np.lexsort((filled, own))[0]
        filled[fold] += sizes[group]
        own[fold] += sizes[group]
    return np.array([fold_of[group] for group in groups], int)
