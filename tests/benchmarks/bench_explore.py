"""Exploring a corpus.

Whole texts, with the default recipe. A text is placed rightly where its nearest neighbour has its
author; only authors with several texts count. bitig is called through its library: a Ward tree
and a PCA on 1,000 words, then also a consensus of ten trees. With `--export`, quillprint does
these and MDS, and writes every table as well.
"""

from collections import Counter

import quillprint as qp
from benchmarks.harness import Row, speed


def measure_neighbours(bench):
    for name in ("en", "de", "ru", "cs", "zh", "en-news"):
        placements = qp.explore(bench.data / "authors" / name).placements
        author = {placement.id: placement.author for placement in placements}
        works = Counter(author.values())
        right = [author[p.nearest] == p.author for p in placements if works[p.author] > 1]
        yield Row(
            f"authors/{name}", "nearest text has the same author", f"{sum(right)} of {len(right)}"
        )


def measure_speed(bench):
    for name in ("en", "ru", "zh", "en-news"):
        folder = bench.data / "authors" / name
        ours, peer = (
            bench.quillprint("explore", folder),
            bench.peer("bitig_explore.py", "tree", folder),
        )
        yield speed(f"explore authors/{name}", ours, peer, "bitig", "2×")
    folder = bench.data / "authors" / "de"
    ours = bench.quillprint("explore", folder, "--export", bench.scratch)
    peer = bench.peer("bitig_explore.py", "all", folder)
    yield speed("explore authors/de --export", ours, peer, "bitig", "2×")
