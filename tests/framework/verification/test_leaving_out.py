"""A case whose texts stand in the reference is answered by updating the fit."""

from functools import partial

import attrs
import numpy as np
import pytest

import invented
import quillprint as qp
from quillprint.text.corpus import Corpus
from quillprint.verification.problems import Problem

prose, corpus = partial(invented.prose, habit=0.5), partial(invented.corpus, habit=0.5)

EVERYONE = corpus(range(12), works=3, words=500)


@pytest.fixture(scope="module")
def fitted():
    return qp.load_recipe("verify").fit(EVERYONE)


def by(author):
    return [document for document in EVERYONE if document.author == f"a{author}"]


def test_the_answer_is_that_of_a_fit_without_them_and_no_kinder(fitted):
    gaps = []
    for candidate in range(4):
        own, strangers = by(candidate), by(candidate + 4)[0]
        for questioned in own[0], strangers:
            rest = [d for d in EVERYONE if d not in (*own, questioned)]
            updated, fresh = (
                fitted.verify(questioned, own[1:]),
                qp.verify(questioned, own[1:], rest),
            )
            gaps.append((updated.score - fresh.score, updated.log10_lr - fresh.log10_lr))
    assert (np.abs(gaps).max(axis=0) < (0.15, 0.4)).all()  # other trials are drawn
    assert (np.mean(gaps, axis=0) < 0.02).all()


def test_nothing_is_fitted_again(fitted, monkeypatch):
    monkeypatch.setattr(Corpus, "_reduced", property(lambda _: pytest.fail("a reduced corpus")))
    result = fitted.verify(by(1)[0], by(0))
    assert result.calibration.authors == 10 and result.details.reference_slices == 32


def test_a_batch_gives_each_case_its_own_answer(fitted):
    problems = [Problem(str(n), by(n // 2)[0], by(n % 3)[1:]) for n in range(6)]
    problems.append(Problem("outside", qp.Document("q", prose(30, 0, 500)), corpus([31], 2, 500)))
    for problem, result in zip(problems, fitted.solve(problems), strict=True):
        alone = fitted.verify(problem.questioned, problem.known)
        assert (result.score, result.log10_lr) == (alone.score, alone.log10_lr)
        reasons = [[reason.feature for reason in r.details.features_for] for r in (result, alone)]
        assert reasons[0] == reasons[1]


def test_a_named_candidate_is_left_out_without_a_warning(fitted):
    known = [attrs.evolve(document, author=None) for document in by(0)[1:]]
    (result,) = fitted.solve([Problem("", by(0)[0], known, candidate="a0")])
    assert not result.warnings and result.score == fitted.verify(by(0)[0], known).score


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (str.upper, "typed in capitals"),
        (lambda text: text.replace("a", "ä").replace(" b", " bh"), "reference"),
        (lambda text: text.replace(". ", ". # "), "looks like markup"),
    ],
)
def test_the_guards_do_not_take_the_case_s_own_texts_for_the_norm(spoil, said):
    odd = [attrs.evolve(d, text=spoil(d.text)) for d in corpus([20], works=3, words=500)]
    (result,) = (
        qp.load_recipe("verify", {"language": "xx"})
        .fit(EVERYONE + odd)
        .solve([Problem("", odd[0], odd[1:], candidate="a20")])
    )
    assert said in f"{result.reason} {result.warnings}"


def test_a_small_reference_is_fitted_again():
    few = EVERYONE[:12]
    result, fresh = (qp.verify(by(1)[0], corpus([30], 2, 500), r) for r in (few, few[:3] + few[4:]))
    assert (result.score, result.log10_lr) == (fresh.score, fresh.log10_lr)
