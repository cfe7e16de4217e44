import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from quillprint.text_reuse.postings import Postings

KEYS = [0, 1, 2, 3, 2**Postings.KEY_BITS - 1]


@given(st.lists(st.lists(st.sampled_from(KEYS), max_size=8), max_size=12), st.integers(1, 9))
def test_postings_agree_with_plain_sets(documents, least):
    held = enumerate(np.array(keys, np.int64) for keys in documents)
    postings = Postings.of(held, sum(map(len, documents))).held_by(least)
    for key in KEYS:
        holders = [number for number, keys in enumerate(documents) if key in keys]
        found = postings.holders(*postings.find(np.array([key])))
        assert found.tolist() == (holders if len(holders) >= least else [])
