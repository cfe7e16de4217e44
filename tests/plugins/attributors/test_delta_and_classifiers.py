import re
from collections import Counter

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import quillprint as qp
from invented import corpus, prose

KNOWN, TOP = corpus(range(3)), 60
RANKS = np.arange(TOP, 0, -1)
PLAIN = {
    "burrows-delta": lambda a, b: cdist(a, b, "cityblock") / TOP,
    "cosine-delta": lambda a, b: cdist(a, b, "cosine"),
    "eder-delta": lambda a, b: cdist(a, b, "cityblock", w=RANKS) / RANKS.sum(),
    "quadratic-delta": lambda a, b: cdist(a, b, "sqeuclidean"),
}
CLASSIFIERS = "svm logistic-regression random-forest naive-bayes nearest-neighbours"


@pytest.mark.parametrize("compare", ["centroid", "nearest"])
@pytest.mark.parametrize("recipe", PLAIN)
def test_each_delta_equals_its_formula(recipe, compare):
    texts = [*(document.text for document in KNOWN), prose(1, 9)]
    counts = [Counter(re.findall("[a-z]+", text.lower())) for text in texts]
    totals = sum(counts[:-1], Counter())
    words = sorted(totals, key=lambda word: (-totals[word], word))[:TOP]
    rates = np.array([[own[word] / own.total() for word in words] for own in counts])
    z = (rates - rates[:-1].mean(axis=0)) / rates[:-1].std(axis=0)
    if compare == "centroid":
        expected = PLAIN[recipe](z[-1:], z[:-1].reshape(3, 3, TOP).mean(axis=1))[0]
    else:
        expected = PLAIN[recipe](z[-1:], z[:-1]).reshape(3, 3).min(axis=1)

    overrides = {"attributor.features.top": TOP, "attributor.compare": compare}
    result = qp.attribute(texts[-1], KNOWN, recipe=recipe, overrides=overrides)
    scores = np.array([entry.score for entry in sorted(result.ranking, key=lambda e: e.author)])
    assert (recipe == "cosine-delta") - scores == pytest.approx(expected)
    assert (result.author, result.details.distance) == ("a1", pytest.approx(expected.min()))


def test_a_measure_that_cannot_take_z_scores_is_refused():
    with pytest.raises(qp.RecipeError, match="negative"):
        qp.load_recipe("cosine-delta", {"attributor.similarity": "minmax"})


@pytest.mark.parametrize("recipe", [*CLASSIFIERS.split(), "shrunken-centroids"])
@pytest.mark.parametrize("authors", [2, 3])
def test_each_classifier_finds_the_author_and_survives_saving(recipe, authors, tmp_path):
    fewer = {"attributor.parameters.n_estimators": 40} if recipe == "random-forest" else {}
    fitted = qp.load_recipe(recipe, fewer).fit(corpus(range(authors), works=4))
    fitted.save(tmp_path / "fit")
    first, again = (
        f.attribute(prose(1, 9, 2000)) for f in (fitted, qp.load_recipe(tmp_path / "fit"))
    )
    assert first.author == "a1"
    assert first.ranking == again.ranking


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("name", "LinearSVM", 'Did you mean "LinearSVC"'),
        ("parameters.colour", 1, "colour"),
        ("parameters.C", -1, "'C' parameter"),
    ],
)
def test_a_wrong_classifier_is_named(key, value, message):
    with pytest.raises(qp.QuillprintError, match=message):
        qp.attribute(prose(0, 9), KNOWN, recipe="svm", overrides={f"attributor.{key}": value})


@pytest.mark.filterwarnings("error")
def test_a_word_that_no_candidate_varies_in_does_not_decide_for_the_centroids():
    known = corpus(range(2), works=1, words=2000)
    fitted = qp.load_recipe("shrunken-centroids").fit(known)
    results = list(fitted.solve([prose(author, 9) for author in range(2)]))
    assert [result.author for result in results] == ["a0", "a1"]
    assert all(result.margin < 100 and not result.warnings for result in results)
    assert "`evaluate`" in results[0].trust


@pytest.mark.filterwarnings("error")
def test_what_scikit_learn_warns_of_is_among_the_warnings():
    hasty = {"attributor.parameters.max_iter": 1}
    result = qp.attribute(prose(0, 9), KNOWN, recipe="svm", overrides=hasty)
    (evaluation,) = qp.evaluate(KNOWN, ["svm"], overrides=hasty)
    for said in (result.warnings, evaluation.warnings):
        assert any(w.startswith("LinearSVC: ") and "converge" in w for w in said)
