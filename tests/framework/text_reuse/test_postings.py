from unittest.mock import patch

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from quillprint.text_reuse import postings as module
from quillprint.text_reuse.postings import Postings
from quillprint.workers import Workers

KEYS = [0, 1, 2, 3, 2**38 - 1, 2**38, 2**Postings.KEY_BITS - 1]


@given(st.lists(st.lists(st.sampled_from(KEYS), max_size=8), max_size=12), st.integers(1, 9))
def test_postings_agree_with_plain_sets(documents, least):
    numbers, keys = range(len(documents)), [np.array(own, np.int64) for own in documents]
    postings = Postings.of(numbers, keys).held_by(least)
    with patch.object(module, "_SHARD", 3):
        parts = [Postings.of(numbers[n::3], keys[n::3]) for n in range(3)]
        merged = [shard.entries for shard in module.shards(parts, Workers(2), least)]
    assert np.concatenate(merged).tolist() == postings.entries.tolist()
    for key in KEYS:
        holders = [number for number, keys in enumerate(documents) if key in keys]
        found = postings.holders(*postings.find(np.array([key])))
        assert found.tolist() == (holders if len(holders) >= least else [])
