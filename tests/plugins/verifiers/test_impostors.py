import math

import attrs
import numpy as np
import pytest
from scipy.spatial.distance import braycurtis, cosine

import quillprint as qp
from invented import corpus, prose, tokenize
from quillprint.verification.verifier import Case
from quillprint_plugins.features.words import Words
from quillprint_plugins.similarity.cosine import Cosine
from quillprint_plugins.verifiers.impostors import Impostors

REFERENCE = corpus(range(1, 7), words=300)


def slowly(method, questioned, known, reference, distance):
    """The published algorithm, a round at a time, on the same draws."""
    vectorizer, pool = method.features.fit(reference)
    pool = pool.dense()
    q, *own = vectorizer.transform([questioned, *known]).dense()
    own = own if method.aggregate == "nearest" else [np.mean(own, axis=0)]
    random, (size, width) = np.random.default_rng(42), pool.shape
    columns = [random.choice(width, round(width / 2), replace=False) for _ in range(100)]
    rivals = [random.choice(size, math.ceil(size**0.5), replace=False) for _ in range(100)]
    return sum(
        min(distance(q[c], k[c]) for k in own) < min(distance(q[c], pool[i, c]) for i in drawn)
        for c, drawn in zip(columns, rivals, strict=True)
    )


@pytest.mark.parametrize("aggregate", ["centroid", "nearest"])
@pytest.mark.parametrize(
    ("similarity", "scale", "distance"),
    # Bray-Curtis orders rows as min-max does.
    [("cosine", "zscore", cosine), ("minmax", "relative", braycurtis)],
)
def test_wins_are_those_of_the_plain_algorithm(aggregate, similarity, scale, distance):
    options = {"aggregate": aggregate, "similarity": similarity, "features.scale": scale}
    method = qp.load_recipe("impostors", {f"verifier.{k}": v for k, v in options.items()}).verifier
    reference = tokenize(*(document.text for document in REFERENCE))
    texts = tokenize(*(prose(author, work, 300, 0.2) for author in (0, 9) for work in range(3)))
    cases = [Case(texts[0], (texts[1], texts[2])), Case(texts[3], (texts[1],))]
    wins = [score.details.wins for score in method.fit(reference).score(cases)]
    assert wins == [slowly(method, c.questioned, c.known, reference, distance) for c in cases]
    assert any(0 < won < 100 for won in wins)


def test_the_cases_own_texts_count_as_if_never_in_the_reference():
    questioned, known, other_work = corpus([0], words=300)
    retyped = attrs.evolve(known, id="copy.txt", text=known.text.replace(" ", "\r\n").upper())
    polluted = [*REFERENCE, attrs.evolve(questioned, author="anonymous"), retyped, other_work]
    clean = qp.verify(questioned, known, REFERENCE, recipe="impostors")
    result = qp.verify(questioned, known, polluted[::-1], recipe="impostors")
    assert result.details == clean.details
    assert len(result.warnings) == len(clean.warnings) + 2


def test_too_few_impostors_are_refused():
    with pytest.raises(qp.InputError, match="at least 2 reference texts"):
        qp.verify(prose(0), prose(0, 1), REFERENCE[:1], recipe="impostors")


def test_the_disputed_federalist_papers_lean_to_madison(cli, data):
    papers = data / "federalist"

    def scores(author):
        known = ["--known", papers / "known" / author, "--reference", papers / "known"]
        ran = cli("verify", papers / "disputed", *known, "--recipe", "impostors", "--json")
        return {line["id"][-6:]: line["score"] for line in ran.lines}

    madison, hamilton = scores("madison"), scores("hamilton")
    assert len(madison) == 12
    assert {paper for paper in madison if madison[paper] <= hamilton[paper]} <= {"55.txt"}


def test_a_measure_meets_each_rounds_columns_in_their_order():
    seen = []

    @attrs.frozen
    class Watching(Cosine):
        def between(self, a, b):
            seen.append(a)
            return super().between(a, b)

    text = " ".join(word for count, word in enumerate("hgfedcba", 1) for _ in range(count))
    asked, known, *others = tokenize(*[text] * 4)
    verifier = Impostors(similarity=Watching(), features=Words(top=8))
    verifier.fit(others).score([Case(asked, (known,))])
    assert seen
    assert all((np.diff(rows) < 0).all() for rows in seen)
