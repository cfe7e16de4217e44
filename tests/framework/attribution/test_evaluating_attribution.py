import numpy as np
import pytest

import quillprint as qp
from invented import corpus, prose, write


def test_folds_keep_works_whole():
    """Every work has habits of its own, and the authors have none: only a leak would find them."""
    known = {name: [prose(10 * a + w, w, 3000) for w in range(4)] for a, name in enumerate("wxyz")}
    (noise,), (signal,) = (qp.evaluate(data, "cosine-delta") for data in (known, corpus(range(4))))
    assert noise.metrics["accuracy"] < 0.55 < 0.9 < signal.metrics["accuracy"]
    assert np.sum(noise.details.matrix, axis=1).tolist() == [12] * 4


def test_the_measures_equal_scikit_learns():
    from sklearn.metrics import accuracy_score, confusion_matrix, f1_score

    known = corpus(range(3))
    test = [
        qp.Document(f"{a}{w}", prose(a, w, 25 + w, habit=0.2), f"a{a}")
        for a in range(3)
        for w in range(3, 15)
    ]
    (result,) = qp.evaluate(known, "cosine-delta", test=test)
    named = [r.author or "nobody" for r in qp.load_recipe("cosine-delta").fit(known).solve(test)]
    true, authors = [document.author for document in test], ["a0", "a1", "a2"]
    assert 0 < result.metrics["accuracy"] == accuracy_score(true, named) < 1
    assert result.metrics["macro_f1"] == pytest.approx(
        f1_score(true, named, labels=authors, average="macro")
    )
    assert result.metrics["declined"] == pytest.approx(6 / 36)
    assert np.array_equal(result.details.matrix, confusion_matrix(true, named)[:3])


def test_texts_that_cannot_be_tested_are_named():
    known = corpus(range(2))
    (result,) = qp.evaluate(known, "cosine-delta", test=corpus([0, 1, 5], works=4))
    assert result.items == 2
    assert "a5 were not tested" in result.warnings[0]
    assert "among the candidates' texts too" in result.warnings[1]
    (result,) = qp.evaluate(known + corpus([5], works=1), "cosine-delta")
    assert (result.items, "a5 could be named but" in result.warnings[0]) == (6, True)
    with pytest.raises(qp.InputError, match="every author has one work"):
        qp.evaluate(corpus(range(3), works=1), "cosine-delta")


def test_one_command_compares_marusenkos_four_rules(cli, tmp_path):
    names = [f"marusenko-{rule}" for rule in ("t-test", "euclidean", "probabilistic", "fisher")]
    options = [word for name in names for word in ("--recipe", name)]
    two = 'attributor.features.parameters=["words", "graphemes"]'
    ran = cli("evaluate", write(corpus(range(3)), tmp_path), *options, "--set", two, "--json")
    assert [line["recipe"] for line in ran.lines] == names
    assert ran.lines[1]["metrics"] == ran.lines[2]["metrics"]  # The nearest is the likeliest.


def test_test_data_goes_through_the_workers():
    batches, documents = [], corpus(range(3), 3, 300)
    workers = qp.Workers(jobs=1, progress=lambda done, total: batches.append(done))
    known = [document for number, document in enumerate(documents) if number % 3]
    (found,) = qp.evaluate(known, "cosine-delta", test=documents[::3], workers=workers)
    assert (found.items, batches) == (3, [1])


@pytest.mark.parametrize(
    ("texts", "why"), [(["123"], "has no words"), ([prose(0, 8)] * 2, "under different authors")]
)
def test_an_author_may_lose_their_only_test_text(texts, why):
    test = [qp.Document(f"t{n}", text, f"a{n}") for n, text in enumerate(texts)]
    test.append(qp.Document("good", prose(2, 9), "a2"))
    (result,) = qp.evaluate(corpus(range(3)), "cosine-delta", test=test)
    assert result.items == 1 and why in result.warnings[0]


def test_offsets_point_into_the_works_as_given():
    works = [qp.Document(d.id, f"<p>{d.text}</p>", d.author) for d in corpus(range(3), 3, 300)]
    ends = {work.id: len(work.text) for work in works}
    for data, test in ((works, None), ([w for w in works if w not in works[::3]], works[::3])):
        (result,) = qp.evaluate(data, "attribute", test=test)
        assert list(result.answers["end"]) == [ends[name] for name in result.answers["id"]]
