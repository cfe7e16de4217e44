"""`evaluate` on problems in PAN's attribution layout. The texts are made up."""

import json

import numpy as np
import pytest
from sklearn.metrics import f1_score

import quillprint as qp
from invented import corpus, prose, write


def problem(folder, authors, asked):
    """`asked` pairs the author who wrote each text with the one whom the truth names."""
    write(corpus(authors, works=4), folder)
    texts = [qp.Document(f"u{n}.txt", prose(by, 20 + n)) for n, (by, _) in enumerate(asked)]
    write(texts, folder / "unknown")
    names = [{"author-name": f"a{author}"} for author in authors]
    truth = [
        {"unknown-text": f"u{n}.txt", "true-author": name} for n, (_, name) in enumerate(asked)
    ]
    info = {"unknown-folder": "unknown", "candidate-authors": names}
    (folder / "problem-info.json").write_text(json.dumps(info))
    (folder / "ground-truth.json").write_text(json.dumps({"ground_truth": truth}))


@pytest.fixture
def problems(tmp_path):
    problem(tmp_path / "p1", [0, 1], [(0, "a0"), (1, "a1"), (1, "a0"), (53, "<UNK>"), (0, "<UNK>")])
    problem(tmp_path / "p2", [0, 2, 3], [(2, "a2"), (2, "a2"), (53, "a3"), (0, "a3")])
    return tmp_path


def test_macro_f1_is_pans(problems):
    (result,) = qp.evaluate(problems, workers=qp.Workers(1))
    owner, true, named = (np.array(result.answers[k], str) for k in ("problem", "author", "named"))
    scores = []
    for own in (owner == "p1", owner == "p2"):
        labels = sorted(set(true[own]) - {"None"})
        scores.append(f1_score(true[own], named[own], labels=labels, average="macro"))
    assert 0.3 < result.metrics["macro_f1"] == pytest.approx(np.mean(scores))
    assert result.metrics["outsiders_named"] == np.mean(named[true == "None"] != "None")
    assert result.metrics["insiders_right"] == np.mean((named == true)[true != "None"])
    (closed,) = qp.evaluate(problems / "p1", overrides={"outsider_prior": 0})
    assert closed.metrics["outsiders_named"] == 1
    assert closed.metrics["closed_macro_f1"] == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("ground-truth.json", "{", "not in PAN's format"),
        ("ground-truth.json", '{"ground_truth": []}', "gives it to no candidate"),
        ("problem-info.json", '{"unknown-folder": "x", "candidate-authors": []}', 'no folder "x"'),
    ],
)
def test_a_broken_problem_is_named(problems, file, text, message):
    (problems / "p2" / file).write_text(text)
    with pytest.raises(qp.InputError, match=f"p2.*{message}"):
        qp.evaluate(problems)


def test_problems_have_nothing_to_fit_and_no_folds(problems):
    with pytest.raises(qp.InputError, match="its own candidates"):
        qp.fit(problems, "attribute")
    with pytest.raises(qp.InputError, match="its own candidates"):
        qp.evaluate(problems, folds=3)
