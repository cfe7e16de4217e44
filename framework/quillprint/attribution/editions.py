"""Works that are there twice in other wording: a second edition, an excerpt, another scan.

Left in, they would count double, and a work left out for testing would be found by its twin.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from quillprint.text.tokens import Tokens
from quillprint.verification.drafts import drafts_in
from quillprint.verification.roster import FEWEST_SHINGLES, Roster

# A work repeats another that holds this share of its shingles, as with one word in eight changed.
_SHARE = 0.5
# A shingle in more works than this is a formula, such as a footer.
_MOST_HOLDERS = 8


def repeats(works: Sequence[Tokens]) -> dict[int, tuple[int, bool]]:
    """For each work that mostly stands in a longer one: that one, and whether it is all of it.

    Of two works of one length the earlier counts as the longer.
    """
    found = {draft: (work, False) for draft, work in drafts_in(works, _SHARE).items()}
    places = [place for place in range(len(works)) if place not in found]
    roster = Roster.of([works[place] for place in places])
    order = [(-works[place].word_count, place) for place in places]
    for work, other, shared in sorted(_held(roster), key=lambda p: (order[p[0]], order[p[1]])):
        if order[other] < order[work] and places[other] not in found:
            is_whole = bool(shared >= _SHARE * roster.sketch_sizes[other])
            found.setdefault(places[work], (places[other], is_whole))
    return found


def _held(roster: Roster) -> Iterator[tuple[int, int, int]]:
    """Each work, another that holds most of it, and the shingles that they share."""
    _, shingles, holders = np.unique(roster.keys, return_inverse=True, return_counts=True)
    telling = ((holders > 1) & (holders <= _MOST_HOLDERS))[shingles]
    places = roster.holders[telling], shingles[telling]
    has = sparse.csr_array((np.ones(len(places[0]), int), places), (len(roster.ids), len(holders)))
    pairs = (has @ has.T).tocoo()
    held = pairs.data >= np.maximum(_SHARE * roster.sketch_sizes[pairs.row], FEWEST_SHINGLES)
    return zip(*(part[held].tolist() for part in (pairs.row, pairs.col, pairs.data)), strict=True)
