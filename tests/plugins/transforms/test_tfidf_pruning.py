import numpy as np
from sklearn.feature_extraction.text import TfidfTransformer

from quillprint.features.matrix import Features
from quillprint_plugins.transforms.tfidf_pruning import TfIdfPruning


def test_it_keeps_what_scikit_learn_weighs_most_and_changes_no_count():
    random = np.random.default_rng(0)
    counts = random.poisson(random.random(30), (12, 30)).astype(float)
    totals = random.integers(50, 500, 12).astype(float)
    features = Features(counts, [f"w{i}" for i in range(30)], totals)
    weights = TfidfTransformer(norm=None).fit_transform(counts / totals[:, None]).toarray()
    best = np.sort(np.argsort(-weights.sum(axis=0))[:7])
    pruned = TfIdfPruning(top=7).fit(features).apply(features)
    assert list(pruned.names) == [f"w{i}" for i in best]
    np.testing.assert_array_equal(pruned.dense(), counts[:, best])


def test_absent_words_go_and_without_smoothing_so_do_those_in_every_text():
    features = Features(
        np.array([[9.0, 1, 0], [9, 0, 0]]), ["the", "ere", "anon"], np.full(2, 20.0)
    )
    assert TfIdfPruning().fit(features).apply(features).names == ["the", "ere"]
    assert TfIdfPruning(smooth=False).fit(features).apply(features).names == ["ere"]
