import math
import re

import attrs
import pytest

import quillprint as qp
from invented import corpus, prose, write
from quillprint.evaluation.datasets import Dataset
from quillprint.evaluation.problems import authors_behind
from quillprint.evaluation.study import Study
from quillprint.evaluation.trial_design import design
from quillprint.verification.problems import Problem
from quillprint.verification.recipe import FittedVerifier

AUTHORS = corpus(range(10), works=3, words=400)


@pytest.fixture(autouse=True)
def few_resamples(monkeypatch):
    monkeypatch.setattr("quillprint.evaluation.intervals.RESAMPLES", 100)


def text(author, work):
    return qp.Document(f"{author}-{work}", prose(author, work, 400))


def problems(count=12):
    """Each author's third work is questioned twice: against them, and against the next author."""
    return [
        Problem(
            f"P{a:02}{same:d}",
            text(a if same else (a + 1) % count, 2),
            (text(a, 0), text(a, 1)),
            same,
        )
        for a in range(count)
        for same in (True, False)
    ]


def write_problems(folder, found):
    for problem in found:
        names = ["unknown.txt", "known01.txt", "known02.txt"]
        pairs = zip(names, problem.documents, strict=True)
        write([attrs.evolve(d, id=f"{problem.id}/{name}") for name, d in pairs], folder)
    (folder / "truth.txt").write_text("".join(f"{p.id} {'NY'[p.same]}\n" for p in found))
    return folder


def works_in(document):
    return set(re.findall(r"a\d+/\d+\.txt", document.id))


def test_trials_cross_works_and_their_authors_are_out_of_the_reference():
    folds = design(Study(Dataset.of(AUTHORS), words=200, known=2, trials=4), True).folds
    trials = [(fold, problem) for fold in folds for problem in fold.problems]
    assert [problem.same for _, problem in trials] == [True, False] * 40
    for fold, problem in trials:
        assert problem.same == (problem.questioned.author == problem.known[0].author)
        assert not any(works_in(problem.questioned) & works_in(known) for known in problem.known)
        assert len(fold.reference) == 24
        assert not {d.author for d in problem.documents} & {d.author for d in fold.reference}
        assert [len(d.text.split()) for d in problem.documents] == [200, 200, 200]


def test_a_work_filed_twice_makes_no_same_author_trial():
    singles = corpus(range(6), works=1, words=800)
    copy = qp.Document("a0/part.txt", singles[0].text[:3000].upper(), "a0")
    (result,) = qp.evaluate([*singles, copy], "impostors")
    assert not result.details.same.any()
    assert math.isnan(result.metrics["auc"])
    assert "a0/part.txt" in result.warnings[0]
    assert "No author has two works" in result.warnings[1]


def test_problems_are_grouped_by_copies_and_by_the_truth():
    retyped = qp.Document("retyped", text(0, 1).text.replace(" ", "\r\n")[200:])
    found = [
        Problem("1", text(0, 2), (text(0, 0), text(0, 1)), True),
        Problem("2", text(1, 0), (retyped, text(0, 3)), False),
    ]
    groups = {}
    for document in authors_behind(found):
        groups.setdefault(document.author, set()).add(document.id[0].replace("r", "0"))
    assert sorted(map(sorted, groups.values())) == [["0"], ["1"]]
    assert len(authors_behind(found)) == 5


def test_no_text_is_on_both_sides_of_a_fold_of_problems():
    folds = design(Study(Dataset.of(problems())), True).folds
    assert sorted(p.id for fold in folds for p in fold.problems) == sorted(p.id for p in problems())
    for fold in folds:
        tested = {d.text for problem in fold.problems for d in problem.documents}
        assert len(fold.reference) == 36 - len(tested)
        assert not tested & {d.text for d in fold.reference}


def test_test_data_keeps_its_authors_out_of_the_reference():
    later = [qp.Document(f"{a}-{w}", prose(a, w, 400), f"a{a}") for a in range(4) for w in (5, 6)]
    plan = design(Study(Dataset.of(AUTHORS), Dataset.of(later)), True)
    assert [len(fold.reference) for fold in plan.folds] == [24, 24]
    plan = design(Study(Dataset.of(AUTHORS[12:]), Dataset.of(later)), True)
    assert [len(fold.reference) for fold in plan.folds] == [18]


def test_a_sweep_is_compared_on_the_same_trials():
    poor, good = qp.evaluate(
        AUTHORS, "impostors", sweep={"verifier.features.top": [3, 200]}, trials=4
    )
    assert good.label == "impostors verifier.features.top=200"
    assert good.details.ids == poor.details.ids
    low, high = poor.intervals["auc"]
    assert low < poor.metrics["auc"] < high
    assert good.metrics["auc"] > 0.95
    assert good.difference.metrics["auc"] == good.metrics["auc"] - poor.metrics["auc"]
    assert good.difference.intervals["auc"][0] > 0
    assert good.comparison.endswith("is beyond chance.")
    assert poor.comparison is None


def test_labels_that_mean_nothing_score_at_chance():
    noise = [attrs.evolve(d, text=prose(0, n, 400)) for n, d in enumerate(AUTHORS)]
    (result,) = qp.evaluate(noise, "impostors", trials=4)
    assert result.intervals["auc"][0] < 0.5 < result.intervals["auc"][1]


def test_the_order_of_the_texts_does_not_matter():
    first, second = (
        qp.evaluate(texts, "impostors", trials=2) for texts in (AUTHORS, AUTHORS[::-1])
    )
    assert first[0].to_dict() == second[0].to_dict()


def test_a_recipe_that_cannot_run_is_named_and_the_others_are_measured(tmp_path, cli):
    ran = cli(
        "evaluate",
        write(AUTHORS, tmp_path),
        "--recipe",
        "unmasking",
        "--recipe",
        "impostors",
        "--trials",
        2,
    )
    assert ran.code == 2
    assert "unmasking: none of the 40 trials could be scored" in ran.err
    assert re.search(r"impostors\nauc +[01]\.\d{3}", ran.out)


def test_fit_on_problems_then_evaluate_the_folder(tmp_path, cli):
    data, fitted = write_problems(tmp_path / "problems", problems()), tmp_path / "fitted"
    ran = cli("fit", data, "--recipe", "impostors", "-o", fitted, "--json")
    assert (ran.lines[0]["recipe"], ran.lines[0]["path"]) == ("impostors", str(fitted))
    ran = cli("evaluate", data, "--recipe", fitted, "--json")
    assert ran.lines[0]["metrics"]["auc"] > 0.9
    assert "in the fitted recipe's reference" in ran.err


def test_the_default_gets_the_measures_of_ratios():
    (result,) = qp.evaluate(problems(), folds=3)
    assert result.metrics["cllr_min"] <= result.metrics["cllr"] < 0.7
    assert result.metrics["false_same"] == 0 < result.intervals["false_same"][1]


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (AUTHORS[:9], {}, "3 authors have enough text"),
        (AUTHORS, {"words": 5000}, "lower `words=`"),
        ([qp.Document("stray", "Some words."), *AUTHORS], {}, "stray: its author is not known"),
        (problems(1), {}, "one candidate"),
        (problems(4), {"words": 100}, "problems are as they are"),
        ([attrs.evolve(p, same=None) for p in problems(2)], {}, "no answer for 4"),
    ],
)
def test_data_that_cannot_show_anything_is_refused(data, options, message):
    with pytest.raises(qp.InputError, match=message):
        qp.evaluate(data, "impostors", **options)


@pytest.mark.parametrize(("test", "jobs"), [(None, {1}), (corpus(range(7, 9), 2, 400), {3})])
def test_workers_share_the_folds_or_else_the_trials_and_never_both(monkeypatch, test, jobs):
    solve, seen = FittedVerifier.solve, set()

    def watched(self, problems, workers):
        seen.add(workers.jobs)
        return solve(self, problems)

    monkeypatch.setattr(FittedVerifier, "solve", watched)
    workers = qp.Workers(jobs=3 if test else 1)
    qp.evaluate(corpus(range(4), 2, 400), "impostors", test=test, trials=2, workers=workers)
    assert seen == jobs
