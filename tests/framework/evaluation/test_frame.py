import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

import quillprint as qp
from quillprint.cli.commands.sweeps import parse_sweep
from quillprint.evaluation.datasets import Dataset, Shape
from quillprint.evaluation.intervals import percentile_interval, resample, widened
from quillprint.evaluation.study import Outcome
from quillprint.verification.folds import whole_folds


def tree(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8", newline="")
    return folder


def mean_interval(values, groups):
    outcome = Outcome(lambda rows: {"mean": values[rows].mean()}, groups, "", None)
    return percentile_interval(resample(outcome, ["mean"], 0)[:, 0], len(set(groups)))


@given(st.lists(st.integers(0, 12), min_size=1, max_size=40), st.integers(2, 6))
def test_folds_keep_groups_whole_in_any_order(groups, count):
    folds = whole_folds(groups, count, 0).tolist()
    assert len(set(zip(groups, folds, strict=True))) == len(set(groups))
    assert set(folds) == set(range(min(count, len(set(groups)))))
    assert whole_folds(groups[::-1], count, 0).tolist() == folds[::-1]


def test_an_authors_works_are_spread_over_the_folds():
    works = [(author, work) for author in range(7) for work in range(3)]
    folds = whole_folds(works, 3, 0, [author for author, _ in works])
    assert (np.sort(folds.reshape(7, 3)) == [0, 1, 2]).all()


def test_the_interval_of_a_mean_is_the_normal_one_and_copies_do_not_narrow_it():
    values = np.random.default_rng(0).normal(size=200)
    reach = 1.96 * values.std() / 200**0.5
    expected = pytest.approx((values.mean() - reach, values.mean() + reach), abs=0.02)
    assert mean_interval(values, range(200)) == expected
    assert mean_interval(np.repeat(values, 10), np.repeat(range(200), 10)) == expected


def test_intervals_on_eight_groups_hold_the_truth_as_often_as_they_say():
    random = np.random.default_rng(0)
    held = []
    for values in random.normal(size=(600, 8)):
        low, high = percentile_interval(random.choice(values, (1000, 8)).mean(axis=1), 8)
        held.append(low < 0 < high)
    assert 0.92 < np.mean(held) < 0.98


def test_too_few_groups_give_no_interval():
    assert mean_interval(np.arange(40.0), [0, 1, 2, 3] * 10) is None


@pytest.mark.parametrize("errors", [0, 3, 20])
def test_a_share_is_never_surer_than_wilsons_interval(errors):
    share, wilson = errors / 20, binomtest(errors, 20).proportion_ci(method="wilson")
    assert widened((share, share), share, 20) == pytest.approx(tuple(wilson), abs=1e-6)


@pytest.mark.parametrize(
    ("files", "shape"),
    [
        ({"ann/1.txt": "a", "unknown/known.txt": "b"}, Shape.AUTHORS),
        ({"all.jsonl": '{"text": "changes", "author": "a"}'}, Shape.AUTHORS),
        ({"P1/KNOWN01.TXT": "a", "P1/unknown.txt": "b", "truth.txt": "P1 Y"}, Shape.PROBLEMS),
        ({"all.jsonl": '\ufeff\r\n{"text": "a", "changes": []}\r\n'}, Shape.CHANGES),
        ({"pairs": "a b", "src/b": "b"}, Shape.REUSE),
        ({"answers.jsonl": "", "truth.jsonl": ""}, Shape.ANSWERS),
    ],
)
def test_the_kind_of_data_is_told_from_its_shape(tmp_path, files, shape):
    assert Dataset.of(tree(tmp_path, files)).shape is shape


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1,20", [1, 20]),
        ("[1, 20]", [1, 20]),
        ("cosine, minmax", ["cosine", "minmax"]),
        ("100..500:200", [100, 300, 500]),
        ("10:20:10,50", [10, 20, 50]),
        ("1..3, none", [1, 2, 3, "none"]),
        ("0.1..0.3:0.1", [0.1, 0.2, 0.3]),
        ("100,none", [100, "none"]),
        ("[1,2],[3]", [[1, 2], [3]]),
        (
            '{use="words",top=5},{use="characters"}',
            [{"use": "words", "top": 5}, {"use": "characters"}],
        ),
    ],
)
def test_a_sweep_as_people_type_it(text, values):
    assert parse_sweep([f"a.b={text}"]) == {"a.b": values}


def test_an_outside_systems_answers_are_measured(tmp_path, cli):
    truth = "".join(json.dumps({"id": n, "same": n < 4}) + "\r\n" for n in range(8))
    values = [1, 0.9, 0.8, 0.3, 0.6, 0.2, 0]
    answers = "".join(json.dumps({"id": n, "value": v}) + "\n" for n, v in enumerate(values))
    ran = cli(
        "evaluate", tree(tmp_path, {"truth.jsonl": truth, "answers.jsonl": answers}), "--json"
    )
    metrics = ran.lines[0]["metrics"]
    assert (metrics["auc"], metrics["unanswered"], metrics["f1"]) == (14 / 16, 1 / 8, 0.75)
    assert "1 problems have no answer" in ran.err


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ('{"id": "a", "value": 7}', "line 1 must be"),
        ('{"id": "a", "value": "high"}', "line 1 must be"),
        ('{"id": "b", "value": 1}', 'no line for "b"'),
        ('{"id": "a", "value": 1}\n{"id": "a", "value": 0}', "second, different"),
    ],
)
def test_bad_answers_are_named(tmp_path, answers, message):
    tree(tmp_path, {"truth.jsonl": '{"id": "a", "same": true}', "answers.jsonl": answers})
    with pytest.raises(qp.InputError, match=message):
        qp.evaluate(tmp_path)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["evaluate", "--recipe", "explore"], "no truth"),
        (["evaluate", "--recipe", "impostors", "--folds", "1"], "folds: must be at least 2"),
        (["evaluate", "--recipe", "impostors", "--sweep", "verifier.iterations=5,0"], "at least 1"),
        (["evaluate", "--recipe", "impostors", "--sweep", "verifier.iterations"], "KEY=A,B,C"),
        (["evaluate", "--recipe", "impostors", "--test", "nowhere"], "nowhere: no such file"),
        (["fit", "-o", "never-written"], "--recipe verify or --recipe attribute"),
        (["fit", "--recipe", "explore", "-o", "never-written"], "nothing to fit"),
    ],
)
def test_a_wrong_call_is_refused_before_any_work(tmp_path, cli, words, message):
    ran = cli(words[0], tree(tmp_path, {"ann/1.txt": "a"}), *words[1:])
    assert (ran.code, ran.out) == (2, "")
    assert message in ran.err


def test_data_of_another_task_is_refused(tmp_path):
    with pytest.raises(qp.InputError, match="looks like a reuse corpus"):
        qp.evaluate(tree(tmp_path, {"pairs": "a b"}), "impostors")
