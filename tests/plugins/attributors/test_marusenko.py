import numpy as np
import pytest
from scipy import stats

import quillprint as qp
from invented import corpus, prose
from quillprint_plugins.attributors import decision_rules as rules

TABLE_1 = [
    [16.800, 17.0, 15.387],
    [111.833, 108.684, 89.694],
    [13.100, 12.974, 10.903],
    [1.400, 1.737, 1.387],
    [2.633, 2.684, 2.306],
]
TABLE_3 = [
    [0.563222, 0.841815, -1.40504],
    [0.861977, 0.539963, -1.40194],
    [0.768728, 0.64364, -1.41237],
    [-0.66661, 1.413455, -0.74685],
    [0.549354, 0.853887, -1.40324],
]
RULES = ["t-test", "euclidean", "probabilistic", "fisher"]
# Made up: "This old house stood by the river. He slept."
PARSED = """\
1 Этот _ DET _ _ 3 det _ _
2 старый _ ADJ _ _ 3 amod _ _
3 дом _ NOUN _ _ 4 nsubj _ _
4 стоял _ VERB _ _ 0 root _ _
5 у _ ADP _ _ 6 case _ _
6 реки _ NOUN _ _ 4 obl _ SpaceAfter=No
7 . _ PUNCT _ _ 4 punct _ _

1 Он _ PRON _ _ 2 nsubj:pass _ _
2 спал _ VERB _ _ 0 root _ SpaceAfter=No
3 . _ PUNCT _ _ 2 punct _ _
""".replace(" ", "\t")


def sentences(mean, seed, count=60):
    random = np.random.default_rng(seed)
    words = [c + rest for c in "bdfgklmprvz" for rest in ("a", "ilo", "uvema")]
    sizes = 1 + random.poisson(mean - 1, count)
    return " ".join(" ".join(random.choice(words, size)).capitalize() + "." for size in sizes)


def attribute(text, known, rule, **overrides):
    two = {"attributor.features.parameters": ["words", "graphemes"]}
    return qp.attribute(text, known, recipe=f"marusenko-{rule}", overrides=two | overrides)


def test_table_1_gives_tables_2_and_3():
    centred, normalised = rules.normalise(np.array(TABLE_1).T)
    assert centred[:, 1] == pytest.approx([8.429333, 5.280333, -13.7097], abs=5e-5)
    assert pytest.approx(np.array(TABLE_3), abs=6e-6) == normalised.T


def test_t_is_welchs():
    random = np.random.default_rng(0)
    text, known = random.normal(size=(12, 4)), random.normal(0.5, 3, (40, 4))
    t, freedom = rules.t_values(rules.Samples.of([text]), rules.Samples.of([known]))
    welch = stats.ttest_ind(text, known, equal_var=False)
    assert t[0] == pytest.approx(np.abs(welch.statistic))
    assert rules.critical_values(freedom, 0.05)[0] == pytest.approx(stats.t.ppf(0.975, welch.df))


@pytest.mark.parametrize("classes", [2, 4])
def test_fisher_agrees_with_lda_on_classes_of_one_size(classes):
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    random = np.random.default_rng(classes)
    objects = [
        random.normal(random.normal(size=5), 1 + c, (50, 5)) * 10.0 ** np.arange(5)
        for c in range(classes)
    ]
    lda = LinearDiscriminantAnalysis(solver="lsqr")
    rows = np.vstack(objects)
    lda.fit(rows, np.repeat(np.arange(classes), 50))
    weights, offsets = rules.discriminants(objects)
    scores, theirs = rows @ weights + offsets, lda.predict_log_proba(rows)
    # LDA takes the mean of the covariance matrices, and Fisher their sum.
    assert (scores - scores[:, :1]) * classes == pytest.approx(theirs - theirs[:, :1], abs=1e-5)


def test_fisher_sums_the_covariances_whatever_the_sizes():
    random = np.random.default_rng(0)
    a, b = random.normal(size=(10, 3)), random.normal(1, 4, (200, 3))
    scatter = np.cov(a.T, bias=True) + np.cov(b.T, bias=True)
    weights, _ = rules.discriminants([a, b])
    assert np.subtract(*weights.T) == pytest.approx(np.linalg.solve(scatter, a.mean(0) - b.mean(0)))


def test_probabilities_are_shares_of_inverse_distances():
    assert rules.probabilities(np.array([1.0, 2, 4])) == pytest.approx([4 / 7, 2 / 7, 1 / 7])
    assert rules.probabilities(np.array([3.0, 0])).tolist() == [0, 1]


def test_the_five_parameters_of_a_parsed_text(tmp_path):
    (tmp_path / "text.conllu").write_text(PARSED, "utf-8")
    table = qp.extract_features(
        tmp_path / "text.conllu", overrides={"features": "sentence-parameters"}
    )
    assert table.features.dense().tolist() == [[8 / 2, 29 / 2, 7 / 2, 2 / 2, 2 / 2]]


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_picks_among_three_classes_and_shows_its_tables(rule):
    known = {name: sentences(mean, mean) for name, mean in (("ann", 5), ("bob", 12), ("cy", 25))}
    text = sentences(12, 1)
    result = attribute(text, known, rule)
    assert result.author == "bob"
    details = result.to_dict()["details"]
    assert details["raw"][-1][0] == pytest.approx(len(text.split()) / 60)
    assert np.array(details["normalised"]) == pytest.approx(stats.zscore(details["raw"]))
    assert np.shape(details["t"]) == (3, 2)


@pytest.mark.parametrize(("mean", "reason"), [(40, "every candidate"), (12, "any of 2")])
def test_the_t_criterion_declines_and_still_ranks(mean, reason):
    known = {"ann": sentences(12, 2), "bob": sentences(12, 3)}
    result = attribute(sentences(mean, 1), known, "t-test", **{"attributor.critical": 4})
    assert (result.author, len(result.ranking)) == (None, 2)
    assert reason in result.reason


@pytest.mark.parametrize("rule", RULES)
def test_a_tie_names_nobody_and_constant_parameters_give_no_nan(rule):
    known = {"ann": "Ba ba. Bo bo. Bi bi.", "bob": "Ka ka. Ko ko. Ki ki."}
    result = attribute("Da da. Do do.", known, rule)
    assert result.author is None
    assert np.isfinite([entry.score for entry in result.ranking]).all()


@pytest.mark.parametrize("rule", RULES[1:])
def test_the_rules_take_any_features(rule):
    overrides = {"attributor.features": {"use": "words", "top": 30}, "attributor.unit": 100}
    known = corpus(range(3))
    assert (
        qp.attribute(
            prose(2, 9, 3000), known, recipe=f"marusenko-{rule}", overrides=overrides
        ).author
        == "a2"
    )


def test_without_syntax_it_says_what_to_do(examples):
    with pytest.raises(qp.RecipeError, match=r"(?s)needs syntax.*three parameters"):
        qp.load_recipe("marusenko-t-test").fit(examples / "letters/others")
