"""Sweeps, their comparisons and their tables."""

import csv
import io

import attrs
import numpy as np
import pytest
from scipy import stats

import quillprint as qp
from quillprint.evaluation.comparison import corrected_p_values
from quillprint.evaluation.conclusions import conclusion, families, winner_of
from quillprint_plugins.features.words import Words

TOP = "attributor.features.top"
HERE = qp.Workers(1)


@pytest.fixture
def authors(examples):
    return examples / "letters" / "others"


def p_values(scores, seed=0):
    """For (groups, runs) scores whose metric is their mean."""
    groups = len(scores)
    draws = scores[np.random.default_rng(seed).integers(groups, size=(1000, groups))].mean(axis=1)
    means = scores.mean(axis=0)
    return corrected_p_values(means, draws, int(means.argmax()), groups, seed)


def test_two_runs_get_the_paired_t_test():
    scores = np.random.default_rng(1).normal((0.5, 0), size=(30, 2))
    expected = stats.ttest_rel(*scores.T).pvalue
    assert p_values(scores) == [None, pytest.approx(expected, rel=0.2)]


def test_independent_runs_get_tukeys_test():
    noise = np.random.default_rng(2).normal(size=(400, 6))
    # Uncorrelated columns of equal variance, as Tukey's test assumes.
    scores = 20 * np.linalg.qr(noise - noise.mean(axis=0))[0] + [0.25, 0.1, 0.05, 0.03, 0.08, 0]
    expected = stats.tukey_hsd(*scores.T).pvalue[0, 1:]
    assert p_values(scores)[1:] == pytest.approx(expected, abs=0.06)


def test_among_equal_runs_one_is_seldom_called_worse():
    experiments = np.random.default_rng(3).normal(size=(60, 20, 8))
    found = [min(p for p in p_values(scores) if p is not None) < 0.05 for scores in experiments]
    assert np.mean(found) <= 0.1


def test_runs_that_never_differ_are_level():
    assert p_values(np.tile(np.arange(10.0)[:, None], 3)) == [None, 1, 1]


def test_a_sweep_gives_what_single_runs_give(authors):
    sweep = {TOP: range(20, 61, 40), "attributor.features.n": [1, 2]}
    results = qp.evaluate(authors, "cosine-delta", sweep=sweep, words=[60, 120], workers=HERE)
    assert len(results) == 8
    for result in results:
        changes = dict(result.settings)
        words = changes.pop("words")
        (alone,) = qp.evaluate(authors, "cosine-delta", overrides=changes, words=words)
        assert (result.answers, result.intervals) == (alone.answers, alone.intervals)
        assert np.mean(result.answers["correct"]) == result.metrics["accuracy"]
    for family in families(results):
        best = max(family, key=lambda result: result.metrics["accuracy"])
        assert {(r.against_best.best, r.settings["words"]) for r in family} == {
            (best.label, best.settings["words"])
        }


def test_a_swept_key_applies_after_the_settings(authors):
    size = "attributor.features.n.add"
    (result,) = qp.evaluate(authors, "cosine-delta", overrides={size: 2}, sweep={size: [3]})
    assert list(result.provenance.recipe["attributor"]["features"]["n"]) == [1, 2, 3]


def test_a_sweep_counts_each_text_once(authors):
    counted = []

    @attrs.frozen
    class Watched(Words):
        def symbols(self, text):
            counted.append((text.document.id, len(text), int(text.starts[0])))
            return super().symbols(text)

    features = [Watched(top=top) for top in (20, 40, 60)]
    sweep = {"attributor.features": features, "similarity": ["cosine", "minmax"]}
    results = qp.evaluate(authors, "cosine-delta", sweep=sweep, words=60, workers=HERE)
    assert len(counted) == len(set(counted)) == len(qp.read(authors)) + results[0].items


def test_the_order_of_the_runs_changes_no_test(authors):
    one, other = (
        qp.evaluate(authors, "cosine-delta", sweep={TOP: tops}, words=100)
        for tops in ([3, 30, 300], [300, 30, 3])
    )
    assert [r.against_best for r in one] == [r.against_best for r in other[::-1]]


def test_a_winner_is_named_only_beyond_chance(authors, cli):
    close, far = (
        qp.evaluate(authors, "cosine-delta", sweep={TOP: tops}, words=100)
        for tops in ([299, 300], [2, 300])
    )
    assert (winner_of(close), winner_of(far)) == (None, far[1])
    assert (
        conclusion(close) == "No winner: every difference from the highest accuracy may be chance."
    )
    assert conclusion(close) in qp.Report(close).html()
    assert "“cosine-delta top=300” has the highest accuracy" in qp.Report(far).html()
    assert "cannot be tested" in conclusion([close[0], far[1], far[1]])
    sweep = "--sweep", f"{TOP}=297..300", "--words", 100
    out = cli("evaluate", authors, "--recipe", "cosine-delta", *sweep).out
    assert "No winner" in out
    assert [line[:3] for line in out.splitlines()[:5]] == ["top", "297", "298", "299", "300"]


def test_csv_has_what_the_frame_has(authors, cli, tmp_path):
    call = "evaluate", authors, "--recipe", "cosine-delta", "--sweep", "words=60,120"
    for _ in range(2):  # Its own earlier table is replaced.
        ran = cli(*call, "--csv", "--answers", tmp_path / "answers.csv")
    results = qp.evaluate(authors, "cosine-delta", words=[60, 120])
    frame, rows = qp.to_frame(results), list(csv.DictReader(io.StringIO(ran.out)))
    assert list(frame) == list(rows[0])
    assert frame["words"].tolist() == [60, 120]
    assert frame["accuracy"].tolist() == [float(row["accuracy"]) for row in rows]
    answers = qp.to_frame(results, answers=True)
    assert answers.groupby("words")["correct"].mean().tolist() == frame["accuracy"].tolist()
    assert (tmp_path / "answers.csv").read_text("utf-8").count("\n") == len(answers) + 1
    (tmp_path / "mine.csv").write_text("text,author\n")
    assert (
        cli(*call, "--csv", tmp_path / "mine.csv").code == cli(*call, "--csv", "--json").code == 2
    )


def test_any_result_is_a_frame(authors, examples):
    texts = qp.read(authors)
    table = qp.extract_features(texts)
    assert qp.to_frame(table)["the"].tolist() == table.values[:, table.names.index("the")].tolist()
    assert qp.to_frame(qp.explore(texts))["id"].nunique() == len(texts)
    pairs = qp.reuse(qp.read(examples / "essays"))
    assert qp.to_frame(pairs)["score"].tolist() == [pair.score for pair in pairs]
    result = qp.attribute(texts[0], candidates=texts[1:], recipe="cosine-delta")
    assert qp.to_frame(result)["margin"].tolist() == [result.margin]
    with pytest.raises(qp.InputError, match="what a task returned"):
        qp.to_frame(texts)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--sweep words=100,long", "words: must be a whole number"),
        ("--sweep words=0,100", "words: must be at least 1"),
        ("--sweep words=100,200 --words 50", "both set and swept"),
        ("--sweep known=1,2", "only a recipe for verify"),
        (f"--sweep {TOP}=500..100", "FIRST..LAST:STEP"),
        (f"--sweep {TOP}=1..1000000000000", "FIRST..LAST:STEP"),
    ],
)
def test_a_wrong_sweep_is_refused(authors, cli, options, message):
    ran = cli("evaluate", authors, "--recipe", "cosine-delta", *options.split())
    assert (ran.code, ran.out) == (2, "")
    assert message in ran.err
