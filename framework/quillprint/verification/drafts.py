"""Drafts: one author's text saved many times, with few changes.

The roster takes what many texts share for a formula, and so overlooks them. Left in, they would
pass for separate works, and a trial would set a text against its own copy.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from quillprint.text.tokens import Tokens
from quillprint.verification.overlap import shingles
from quillprint.verification.roster import FEWEST_SHINGLES, sketch

# With this share of its words new in one stretch, it is a message above a long footer.
_OWN_STRETCH = 0.25


def drafts_in(texts: Sequence[Tokens], share: float) -> dict[int, int]:
    """From each draft's place to that of its author's longer text, which has most of it.

    A draft has at least this share of its shingles in such texts. Of two texts of one length the
    earlier counts as the longer.
    """
    found: dict[int, int] = {}
    holders: dict[str | None, dict[int, int]] = {}
    for place in sorted(range(len(texts)), key=lambda p: -texts[p].word_count):
        text = texts[place]
        keys, held = sketch(text).tolist(), holders.setdefault(text.document.author, {})
        shared = [key for key in keys if key in held]
        if len(shared) >= max(share * len(keys), FEWEST_SHINGLES) and _all_over(text, shared):
            ((found[place], _),) = Counter(map(held.__getitem__, shared)).most_common(1)
        else:
            held.update(dict.fromkeys(keys, place))
    return found


def _all_over(text: Tokens, shared: list[int]) -> bool:
    keys = shingles(text)
    places = np.flatnonzero(np.isin(keys, np.array(shared, np.uint64)))
    return bool(np.diff(places, prepend=0, append=len(keys)).max() < _OWN_STRETCH * len(keys))
