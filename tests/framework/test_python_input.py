"""What callers naturally pass from Python gives the right answer, or an error that names it."""

import attrs
import numpy as np
import pytest

import quillprint as qp
from invented import corpus, prose, write
from quillprint.features.similarity import Similarity
from quillprint.reading.texts import as_documents
from quillprint_plugins.features.masked import Masked

OTHERS = corpus(range(1, 5), 2, 400)
ASKED = prose(1, 5, 400)


@pytest.fixture(params=["pandas", "polars"])
def frame(request):
    rows = [{"id": d.id, "author": d.author, "text": d.text} for d in OTHERS]
    return pytest.importorskip(request.param).DataFrame(rows)


@pytest.mark.parametrize(
    "call",
    [
        lambda texts: [result.text for result in qp.tokenize(texts)],
        lambda texts: qp.extract_features(texts).values.tolist(),
        lambda texts: qp.explore(texts).distances.tolist(),
        lambda texts: qp.verify(ASKED, prose(1, 6, 400), texts, recipe="impostors").score,
        lambda texts: qp.attribute(ASKED, texts, recipe="cosine-delta").ranking,
        lambda texts: qp.evaluate(texts, "cosine-delta")[0].metrics,
        lambda texts: [(pair.b, pair.score) for pair in qp.reuse(OTHERS[0].text, texts)],
        lambda texts: qp.estimator("features").fit_transform(texts).shape,
    ],
)
def test_a_data_frame_is_a_table_of_texts(frame, call):
    assert call(frame) == call(OTHERS)


def test_a_frames_named_index_and_numbered_authors():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"id": ["a", "b"], "author": [0, None], "text": ["One.", "Two."]})
    documents = as_documents(frame.set_index("id"), "text")
    assert [(d.id, d.author, d.text) for d in documents] == [
        ("a", "0", "One."),
        ("b", None, "Two."),
    ]
    with pytest.raises(qp.InputError, match="text"):
        as_documents(pandas.DataFrame({"mark": [1, 2]}), "known")


def test_authors_may_be_numbered_from_zero():
    works = {np.int64(n): [prose(n + 1, work, 400) for work in (0, 1)] for n in range(3)}
    documents = [qp.Document(f"{n}-{len(t)}", t, int(n)) for n in works for t in works[n]]
    for candidates in (works, documents):
        assert qp.attribute(ASKED, candidates, recipe="cosine-delta").author == "0"


@attrs.frozen
class Undefined(Similarity):
    def between(self, a, b):
        distance = np.abs(a - b).sum(axis=-1)
        return np.where(distance > np.median(distance), np.nan, -distance)


@pytest.mark.parametrize(
    ("call", "recipe", "key"),
    [
        (lambda **o: qp.verify(ASKED, prose(1, 6, 400), OTHERS, **o), "impostors", "verifier."),
        (
            lambda **o: qp.verify(ASKED, prose(1, 6, 400), OTHERS, **o),
            "rank-impostors",
            "verifier.",
        ),
        (lambda **o: qp.attribute(ASKED, OTHERS, **o), "cosine-delta", "attributor."),
        (lambda **o: qp.explore(OTHERS, **o), "explore", ""),
    ],
)
def test_a_similarity_that_gives_nan_is_refused(call, recipe, key):
    with pytest.raises(qp.RecipeError, match="Undefined gave NaN"):
        call(recipe=recipe, overrides={f"{key}similarity": Undefined()})


def test_a_similarity_that_gives_infinity_is_refused():
    @attrs.frozen
    class Unbounded(Similarity):
        def between(self, a, b):
            return np.nan_to_num(Undefined().between(a, b), nan=np.inf)

    with pytest.raises(qp.RecipeError, match="Unbounded gave infinity"):
        qp.verify(ASKED, prose(1, 6, 400), OTHERS, overrides={"similarity": Unbounded()})


def test_a_series_that_is_grouped_by_author_keeps_its_authors():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"author": [0, 1, 0], "text": ["One.", "Two.", "Three."]})
    grouped = as_documents(frame.groupby("author")["text"].apply(list), "reference")
    assert [(d.author, d.text) for d in grouped] == [("0", "One."), ("0", "Three."), ("1", "Two.")]
    assert [d.author for d in as_documents(frame["text"], "known")] == [None] * 3


def test_an_index_takes_a_data_frame(frame, tmp_path):
    assert qp.Index(tmp_path).add(frame).documents == len(OTHERS)


def test_a_problem_takes_texts_as_verify_does():
    verifier, known = qp.load_recipe("impostors").fit(OTHERS), prose(1, 6, 400)
    problems = (qp.Problem("p", ASKED, texts) for texts in (known, [known], iter([known])))
    scores = [answer.score for answer in verifier.solve(problems)]
    assert scores == [verifier.verify(ASKED, known).score] * 3


def test_zeta_takes_numbered_authors():
    works = {n: [prose(n + 1, work, 400) for work in (0, 1)] for n in range(3)}
    named, *numbered = (qp.explore(works, zeta=zeta).zeta.preferred for zeta in ("0", 0, [0]))
    assert named and numbered == [named] * 2


@pytest.mark.parametrize("call", ["reuse --case", "evaluate --recipe cosine-delta --csv"])
def test_an_output_that_is_a_cycle_of_links_is_named(cli, tmp_path, call):
    (tmp_path / "loop").symlink_to(tmp_path / "loop")
    ran = cli(*call.split(), tmp_path / "loop", write(OTHERS, tmp_path / "texts"))
    assert ran.code == 2 and "loop: " in ran.err


def test_a_list_may_stand_for_a_tuple():
    assert hash(Masked(keep=["the", "of"])) == hash(Masked(keep=("the", "of")))


@pytest.mark.parametrize("command", ["fit", "evaluate"])
def test_a_cycle_of_links_is_named(cli, tmp_path, command):
    folder = write(OTHERS, tmp_path / "texts")
    (folder / "loop").symlink_to(folder / "loop")
    output = ["-o", tmp_path / "fitted"] if command == "fit" else []
    ran = cli(command, folder, "--recipe", "cosine-delta", *output)
    assert ran.code == 2 and "loop: " in ran.err and ran.out
