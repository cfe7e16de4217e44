"""The candidate's other work, or a look-alike's, in the reference under other names."""

import attrs
import pytest

import quillprint as qp
from invented import corpus, prose
from quillprint.verification.task import solve_among_themselves
from quillprint_plugins.verifiers.aliases import SharedNeighbours


def under_many_names(author, count):
    return [qp.Document(f"alias-{n}", prose(author, 50 + n, 1000), f"x{n}") for n in range(count)]


@pytest.fixture(scope="module")
def fitted():
    return qp.load_recipe("verify").fit(corpus(range(10), 2, 1000) + under_many_names(20, 12))


def test_aliases_give_no_different(fitted, monkeypatch):
    def answers():
        return [fitted.verify(prose(20, n, 1000), prose(20, n + 10, 1000)) for n in range(6)]

    allowed = answers()
    monkeypatch.setattr(SharedNeighbours, "allow_for", lambda _, score, *rest: score)
    plain = answers()
    assert "different" in {result.verdict for result in plain}
    for before, after in zip(plain, allowed, strict=True):
        assert after.verdict != "different" and after.score == before.score
        assert before.log10_lr <= after.log10_lr <= max(before.log10_lr, 0)
        assert ("author of alias-" in str(after.warnings)) == (before.verdict == "different")


def test_strangers_are_still_told_from_the_candidate(fitted):
    results = [fitted.verify(prose(30 + n, 0, 1000), prose(20, 1, 1000)) for n in range(8)]
    assert sum(result.verdict == "different" for result in results) >= 3
    assert all(result.verdict != "same" for result in results)


def test_a_look_alike_who_wrote_the_text_gives_no_same(fitted):
    """The candidate writes half as the reference's author 20 does, who is the true writer."""
    for n in range(4):
        known = f"{prose(20, n + 10, 500)} {prose(40, n, 500)}"
        assert fitted.verify(prose(20, n, 1000), known).verdict != "same"


def test_few_novelists_behind_many_problems(data):
    problems = qp.read_problems(data / "verify" / "pan14-en-novels")
    blind = [attrs.evolve(problem, same=None) for problem in problems]
    results = solve_among_themselves(qp.load_recipe("verify"), blind, qp.Workers(1))
    verdicts = [(p.same, result.verdict) for p, result in zip(problems, results, strict=True)]
    assert verdicts.count((True, "different")) <= 2 and (False, "same") not in verdicts
    assert verdicts.count((False, "different")) >= 20
