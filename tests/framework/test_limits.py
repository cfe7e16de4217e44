"""Input past a stated limit, at its real size, is refused within a cap on memory and time.

The limits of file formats are tested with the readers, and those of recipe files with recipes.
"""

import zipfile
from pathlib import Path

import numpy as np

import quillprint as qp
from caps import passes, refusal, run_part
from invented import WORDS, corpus, prose
from quillprint.text_reuse.postings import Postings


def hollow(name, size):
    """A file of that size, which takes no room on disk."""
    with Path(name).open("wb") as file:
        file.truncate(size)
    return name


def files():
    assert "limit of 2,000,000,000" in refusal(qp.read, hollow("a.txt", 2 * 10**9 + 1))
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("a.txt", "a")
        archive.filelist *= 200_001
    assert "limit of 200,000" in refusal(qp.read, "a.zip")
    with zipfile.ZipFile("b.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", "a " * 10**7)
        archive.filelist *= 101
    assert "limit of 2,000,000,000" in refusal(qp.read, "b.zip")
    for use, option, size in ("synonyms", "thesaurus", 200), ("sentiment", "lexicon", 50):
        features = {"use": use, option: hollow("list.txt", size * 10**6 + 1)}
        overrides = {"language": "en", "features": features}
        assert f"limit of {size},000,000" in refusal(qp.extract_features, "a", overrides=overrides)


def tasks():
    authors, book = corpus(range(3), 2, 2000), prose(0) * 3000
    assert "at most 15,000" in refusal(qp.explore, [f"text {n}" for n in range(15_001)])
    assert "at most 15,000" in refusal(qp.explore, book, overrides={"chunk_words": 1})
    sweep = {"attributor.features.top": range(1, 10**6), "seed": range(10**6)}
    assert "the most is 1,000" in refusal(qp.evaluate, authors, "cosine-delta", sweep=sweep)
    assert "at most 10000" in refusal(qp.evaluate, authors, "impostors", trials=10_001)
    rolling = {"recipe": "cosine-delta", "window": 100, "step": 1}
    assert "20,000 windows" in refusal(qp.attribute, prose(0, 9, 30_000), authors, **rolling)
    wide = {"recipe": "marusenko-fisher", "overrides": {"attributor.features": "words"}}
    assert "take 2,000" in refusal(qp.attribute, prose(0), authors, **wide)
    # 25,000 texts by as many features would take 5 GB.
    texts = [f"{WORDS[n % 1000]}{WORDS[n // 1000]} {WORDS[n % 7]}" for n in range(25_000)]
    dense = {"features": {"use": "words", "scale": "zscore"}}
    assert "too many" in refusal(qp.extract_features, texts, overrides=dense)
    assert "16,777,215 documents" in refusal(Postings.of, [2**24], [np.arange(1)])


def test_files():
    passes(__file__, "files")


def test_tasks():
    passes(__file__, "tasks")


if __name__ == "__main__":
    run_part(files, tasks)
