import itertools
import math
import re

import numpy as np
import pytest

import quillprint as qp
from invented import prose

SOURCES = [prose(n, 0, 150 + 40 * n) for n in range(4)]
TEXTS = [
    *SOURCES,
    SOURCES[0][:400] + " " + SOURCES[1][300:900] + prose(9, 0, 50),
    SOURCES[1][:700] + " " + prose(8, 0, 200),
]


def scores(**options):
    settings = {f"detector.{key}": value for key, value in {"threshold": 0.02, **options}.items()}
    documents = [qp.Document(str(n), text) for n, text in enumerate(TEXTS)]
    return {
        (int(p.a), int(p.b)): p.score
        for p in qp.reuse(documents, recipe="svdplag", overrides=settings)
    }


def phrases(text):
    words = re.findall(r"\w+", text.lower())
    return {tuple(words[n : n + 4]) for n in range(len(words) - 3)}


@pytest.mark.parametrize("analysis", ["none", {"use": "lsa", "rank": "none"}])
@pytest.mark.parametrize(
    ("normalization", "scale"), [("asymmetric", min), ("symmetric", lambda r, s: math.sqrt(r * s))]
)
def test_at_full_rank_the_score_is_a_share_of_phrases(analysis, normalization, scale):
    shares = {
        (a, b): len(r & s) / scale(len(r), len(s))
        for (a, r), (b, s) in itertools.combinations(enumerate(map(phrases, TEXTS)), 2)
    }
    expected = {pair: share for pair, share in shares.items() if share >= 0.02}
    assert len(expected) == 4
    assert scores(analysis=analysis, normalization=normalization) == pytest.approx(expected)


def test_a_lower_rank_agrees_with_a_dense_svd():
    sets = list(map(phrases, TEXTS))
    kept = [p for p in set().union(*sets) if sum(p in own for own in sets) > 1]
    _, values, right = np.linalg.svd(
        [[p in own for own in sets] for p in kept], full_matrices=False
    )
    vectors = right[:2].T * values[:2]
    found = scores(analysis={"use": "lsa", "rank": 2}, normalization="plain")
    assert len(found) >= 4
    for (a, b), score in found.items():
        lengths = np.linalg.norm(vectors[a]) * np.linalg.norm(vectors[b])
        assert score == pytest.approx(vectors[a] @ vectors[b] / lengths)


def test_compression_changes_scores_a_little():
    exact, compressed = scores(), scores(compression="random-indexing", threshold=0.1)
    assert compressed != exact
    assert compressed == pytest.approx({p: s for p, s in exact.items() if s > 0.1}, abs=0.03)


def test_frequent_phrases_can_be_dropped():
    assert (4, 5) in scores()
    assert (4, 5) not in scores(most_documents=2)
    assert (4, 5) not in scores(most_documents="deviation")


@pytest.mark.parametrize("recipe", ["svdplag", "svdplag-symmetric", "svdplag-compressed"])
def test_pairs_get_the_default_aligners_passages(recipe):
    default = {(pair.a, pair.b): pair.passages for pair in qp.reuse(TEXTS)}
    found = {(pair.a, pair.b): pair.passages for pair in qp.reuse(TEXTS, recipe=recipe)}
    assert found == default


def test_lemmas_and_stop_words_come_from_the_language():
    texts = [
        "The old farmers carried baskets to the markets and sold apples in the towns.",
        "An old farmer carries a basket from a market but sells an apple at a town.",
    ]
    both = {"language": "en", "detector.lemmas": True, "detector.stop_words": False}
    assert qp.reuse(texts, recipe="svdplag", overrides=both)[0].score == 1
    for option in {"detector.lemmas": False}, {"detector.stop_words": True}:
        assert not qp.reuse(texts, recipe="svdplag", overrides=both | option)


@pytest.mark.parametrize("recipe", ["svdplag", "svdplag-compressed"])
@pytest.mark.parametrize("first", [False, True])
@pytest.mark.parametrize("second", [False, True])
def test_only_the_copys_own_quotation_marks_excuse_a_passage(recipe, first, second):
    passage = " ".join(prose(5, 0, 150).split())
    a, b = (
        prose(seed, 0, 100) + (f"“{passage}”" if quotes else passage)
        for seed, quotes in ((6, first), (7, second))
    )
    options = {"recipe": recipe, "overrides": {"detector.quotations": False}}
    expected = [pair.score for pair in qp.reuse([a, b], recipe=recipe)]
    among_peers = [pair.score for pair in qp.reuse([a, b], **options)]
    assert among_peers == pytest.approx(expected * (not (first and second)), abs=0.05)
    assert len(qp.reuse(a, b, **options)) == (not first)
