import pytest

import quillprint as qp
from invented import prose
from quillprint.text_reuse import postings
from quillprint_plugins.reuse import phrase_lookup

PROMPT = prose(99, 0, 60)
TEXTS = [f"{PROMPT} {prose(n, 0, 200)} {prose(50 + n // 2, 0, 80)}" for n in range(24)]
TEXTS += ["Too short.", prose(50, 0, 80)]


@pytest.mark.parametrize("sources", [None, TEXTS[::2]], ids=["alone", "with sources"])
def test_blocks_shards_and_threads_change_nothing(monkeypatch, sources):
    def found(jobs):
        texts = TEXTS[1::2] if sources else TEXTS
        result = qp.reuse(texts, sources, workers=qp.Workers(jobs))
        return [pair.to_dict() for pair in result.pairs], result.common

    pairs, common = found(1)
    assert len(pairs) >= 12 and len(common) == 1
    for name, small in {"_BLOCK": 500, "_LARGEST_BLOCK": 900, "_HITS_TOGETHER": 100}.items():
        monkeypatch.setattr(phrase_lookup, name, small)
    monkeypatch.setattr(postings, "_SHARD", 300)
    assert found(3) == (pairs, common)
