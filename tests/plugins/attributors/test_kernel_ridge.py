import re
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import quillprint as qp
from invented import corpus, prose, tokenize
from quillprint.attribution.candidates import grouped
from quillprint_plugins.attributors import layout, slicing, view_ridge
from quillprint_plugins.attributors.findings import HeldOutMargins
from quillprint_plugins.attributors.kernel_ridge import VIEWS, KernelRidge
from quillprint_plugins.attributors.least_squares import Ridge
from quillprint_plugins.attributors.open_set import Background
from quillprint_plugins.attributors.ridge_model import _widths
from quillprint_plugins.attributors.slicing import OnDemand
from quillprint_plugins.features.words import Words
from quillprint_plugins.kernel.fusion import Kernel
from quillprint_plugins.kernel.views import View
from quillprint_plugins.languages.generic import Generic


def candidates(documents):
    return grouped(Generic().tokenize(documents))


def plain_ridge(rows, authors, others):
    """scikit-learn's ridge on the features themselves, then the two corrections."""
    from sklearn import linear_model

    targets = np.eye(authors.max() + 1)[authors]
    ridge = linear_model.Ridge(alpha=0.1).fit(rows, targets)
    reach = 0.25 / (1 + 5 / targets.sum(axis=0).min())
    borders = (1 - reach) * targets.mean(axis=0) + reach / targets.shape[1]
    return (ridge.predict(others) - borders) / np.linalg.norm(ridge.coef_, axis=1)


def test_the_closed_form_equals_fitting_again_without_each_work():
    rows, new = np.split(np.random.default_rng(0).normal(size=(17, 40)) / 6, [14])
    authors = np.repeat([0, 1, 2], [7, 5, 2])
    ridge = Ridge.fit(rows @ rows.T, authors, 0.1)
    for left_out in ([], [0, 1, 2], [6], [3, 7, 8, 13]):
        left_out = np.array(left_out, int)
        rest = np.delete(rows, left_out, axis=0), np.delete(authors, left_out)
        weights, offsets = ridge.solution(left_out)
        assert new @ rows.T @ weights + offsets == pytest.approx(plain_ridge(*rest, new))
        if len(left_out):
            assert ridge.held_out(left_out) == pytest.approx(plain_ridge(*rest, rows[left_out]))


def test_leaving_a_work_out_comes_close_to_a_fit_without_it():
    works = corpus(range(3), works=6)
    (text,) = tokenize(works[7].text)
    whole = KernelRidge().fit(candidates(works))
    (updated,), (fitted_on_itself,) = whole.rank_without([text], [[7]]), whole.rank([text])
    (refitted,) = KernelRidge().fit(candidates(works[:7] + works[8:])).rank([text])
    assert updated.scores == pytest.approx(refitted.scores, abs=0.15 * refitted.scores.max())
    assert fitted_on_itself.scores[1] > 1.3 * updated.scores[1]
    assert updated.details.evidence
    assert whole.rank_without([text], [range(6, 12)]) == [None]


def test_candidates_in_panels_are_ranked_explained_and_left_out(monkeypatch):
    monkeypatch.setattr(layout, "_MOST_WITHOUT_PANELS", 0)
    monkeypatch.setattr(layout, "_SLICES_IN_A_PANEL", 8)
    monkeypatch.setattr(layout, "_FEWEST_IN_A_PANEL", 3)
    works = corpus(range(7), works=4)
    ranker = KernelRidge().fit(candidates(works))
    assert [p.members.tolist() for p in ranker.models[1000].layout.panels] == [
        [0, 2, 4, 6],
        [1, 3, 5],
    ]
    decisions = ranker.rank(tokenize(*(prose(author, 9) for author in range(7))))
    assert [decision.scores.argmax() for decision in decisions] == list(range(7))
    assert all(decision.details.evidence[0].weight > 0 for decision in decisions)
    own = tokenize(works[13].text)
    assert 0 < ranker.rank_without(own, [[13]])[0].scores[3] < ranker.rank(own)[0].scores[3]


def test_a_candidate_for_whom_others_score_widely_is_scaled_down():
    slices = layout.SliceLayout(np.repeat(np.arange(6), 2), np.arange(12), None, 1)
    scores = np.tile([[1.0], [-1.0]], (6, 6)) * [5, 1, 1, 1, 1, 1]
    scores[np.arange(12), slices.authors] = 99
    # The mean squares are 25 and five times 1, their mean is 5, and six authors count half.
    assert _widths(slices, [scores]) ** 2 == pytest.approx([3, *[0.6] * 5])
    pair = layout.SliceLayout(np.repeat([0, 1], 2), np.arange(4), None, 1)
    assert _widths(pair, [scores[:4, :2]]).tolist() == [1, 1]


def test_the_same_scores_earn_less_in_a_shorter_text():
    scores, words = np.tile([3.0, -1, -2], (3, 1)), np.array([80, 1000, 9000])
    short, usual, long = Background(3, 3, 12, 12, 0.02).log_ratios(scores, np.zeros(3), words, 1000)
    assert short[0] < usual[0] == long[0]
    assert short[0] - short[1] < usual[0] - usual[1]


def test_a_view_that_tells_nobody_apart_loses_its_weight():
    views = View(Words()), View(Words(top=1))
    noise = {
        name: [f"{'zz ' * (200 + 40 * w)}{prose(a, w)}" for w in range(6)]
        for a, name in enumerate("xyz")
    }
    attributor = KernelRidge(kernel=Kernel(views=views))
    result = qp.attribute(prose(0, 9), noise, overrides={"attributor": attributor})
    assert result.details.view_weights[0] > 0.8


@pytest.mark.parametrize("key", ["similarity", "attributor.similarity"])
def test_the_similarity_measure_can_be_swapped(key):
    known, text = corpus(range(3), works=4), prose(1, 9)
    usual, swapped = (qp.attribute(text, known, overrides=o) for o in ({}, {key: "manhattan"}))
    assert swapped.ranking[0].author == "a1"
    assert swapped.margin != usual.margin
    assert swapped.details.evidence == ()


def test_a_view_can_be_added_without_restating_the_rest():
    added = {"attributor.kernel.views.add": {"features": "prefixes"}}
    result = qp.attribute(prose(1, 9), corpus(range(2)), overrides=added)
    assert len(result.details.view_weights) == len(VIEWS) + 1


def test_any_pair_can_be_explained_with_the_texts_true_rates():
    known, text = corpus(range(4)), prose(1, 9, 2600)
    result = qp.attribute(text, known)
    (third,) = result.details.comparisons
    assert (third.author, third.against) == (result.ranking[0].author, result.ranking[2].author)
    (asked,) = qp.attribute(
        text, known, overrides={"attributor.compare": ["a3", "a0"]}
    ).details.comparisons
    assert (asked.author, asked.against) == ("a3", "a0")
    words = re.findall(r"\w+", text)
    single = [e for e in (*result.details.evidence, *asked.evidence) if e.feature.isalpha()]
    assert single
    for entry in single:
        assert entry.rate == pytest.approx(1000 * words.count(entry.feature) / len(words), abs=0.01)
    with pytest.raises(qp.InputError, match='"a9" is no candidate'):
        qp.attribute(text, known, overrides={"attributor.compare": ["a9", "a0"]})


def test_weights_by_feature_give_the_kernels_scores(monkeypatch):
    ranker = KernelRidge().fit(candidates(corpus(range(3), words=600)))
    texts = tokenize(prose(0, 9, 700), prose(1, 9, 2500), prose(2, 9, 80))
    quick = np.array([decision.scores for decision in ranker.rank(texts)])
    monkeypatch.setattr(view_ridge, "_MOST_CANDIDATES_SPELT_OUT", 0)
    ranker = KernelRidge().fit(candidates(corpus(range(3), words=600)))
    assert np.array([d.scores for d in ranker.rank(texts)]) == pytest.approx(quick, abs=1e-4)
    assert quick.argmax(axis=1).tolist() == [0, 1, 2]


def test_the_features_weights_add_up_to_the_margin():
    kernel = Kernel(views=(View(Words(top=40), explain=True),))
    ranker = KernelRidge(kernel=kernel, evidence=100).fit(candidates(corpus(range(4), works=4)))
    (decision,) = ranker.rank(tokenize(prose(0, 9, 2000)))
    model = ranker.models[1000]
    best_two = np.argsort(-decision.scores)[:2]
    margin = np.subtract(*(decision.scores - model.factors[0] * model.ridges[0].offsets)[best_two])
    assert sum(e.weight for e in decision.details.evidence) == pytest.approx(margin, abs=2e-3)


def test_a_planted_habit_is_named_both_where_it_is_and_where_it_is_not():
    def text(work, word):
        return prose(0, work).replace(", ", f" {word}, ")

    known = {"ann": [text(n, "upon") for n in range(4)], "bob": [prose(0, n) for n in range(4, 8)]}
    fitted = qp.load_recipe("attribute").fit(known)
    for questioned, author, more in ((text(9, "upon"), "ann", True), (prose(0, 9), "bob", False)):
        result = fitted.attribute(questioned)
        first = next(entry for entry in result.details.evidence if "upon" in entry.feature)
        assert (result.author, first.weight > 0, first.more) == (author, True, more)


def test_cross_validation_keeps_works_whole():
    """Every work has habits of its own, and the authors have none: only a leak would find them."""
    known = {name: [prose(10 * a + w, w, 3000) for w in range(4)] for a, name in enumerate("wxyz")}
    tested = qp.attribute(prose(99), known).details.cross_validation
    assert tested.accuracy < 0.55
    assert (tested.slices, tested.words, tested.candidates_tested) == (48, 1000, 4)
    assert qp.attribute(prose(0, 9), corpus(range(4))).details.cross_validation.accuracy > 0.9


def test_accuracy_is_the_mean_over_candidates_and_follows_the_margin():
    margins = np.arange(1.0, 101)
    authors = (margins <= 20).astype(int)
    order = np.argsort(authors, kind="stable")
    slices = layout.SliceLayout(authors[order], np.arange(100), None, 1)
    trials = HeldOutMargins.of([np.column_stack([margins[order], np.zeros(100)])], slices, 1000)
    assert trials.at(50).accuracy == 0.5
    assert [trials.at(margin).accuracy_at_margin for margin in (10, 21, 500)] == [0, 0.5, 1]


def test_a_margin_narrower_than_any_tested_does_not_borrow_their_accuracy():
    fitted = qp.load_recipe("attribute").fit(corpus(range(3), works=15))
    insider, outsider = fitted.solve([prose(1, 99), prose(50)])
    assert insider.details.cross_validation.accuracy == 1
    assert outsider.details.cross_validation.accuracy_at_margin is None
    assert outsider.details.cross_validation.narrower == 0
    assert "does not hold here" in outsider.trust


def test_a_text_in_capitals_is_declined_unless_the_candidates_write_so_too():
    known, text = corpus(range(2)), prose(1, 9).upper()
    assert "capitals" in qp.attribute(text, known).reason
    assert qp.attribute(text, known, recipe="cosine-delta").author == "a1"
    shouted = [qp.Document(d.id, d.text.upper(), d.author) for d in known]
    assert qp.attribute(text, shouted).author == "a1"


def test_eight_threads_make_a_model_once():
    made = []
    models = OnDemand([1], lambda length: (made.append(length), time.sleep(0.05)))
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(models.__getitem__, [1] * 8))
    assert made == [1]


def test_a_candidate_with_thirty_times_the_text_does_not_take_the_others_texts():
    fitted = qp.load_recipe("attribute").fit(corpus([0], works=60) + corpus([1], works=2))
    for author in (0, 1):
        results = fitted.solve([prose(author, work) for work in range(100, 120)])
        assert sum(result.author == f"a{author}" for result in results) >= 18


def test_a_text_meets_slices_of_its_own_length():
    fitted = qp.load_recipe("attribute").fit(corpus(range(2), works=4))
    sizes = [fitted.attribute(prose(0, 9, n)).details.slice_words for n in (130, 480, 950, 5000)]
    assert sizes == [125, 500, 1000, 1000]


def test_too_many_slices_are_sampled_from_the_largest_and_said_so():
    known = corpus([0], works=12) + corpus([1], works=4)
    slices = slicing.Slices.of(candidates(known), 1000, 10)
    assert np.bincount(slices.layout.authors).tolist() == [6, 4]
    result = qp.attribute(prose(1, 9), known, overrides={"attributor.max_slices": 10})
    assert any("16 slices" in warning for warning in result.warnings)


@given(st.lists(st.lists(st.integers(1, 400), min_size=1, max_size=9), min_size=2, max_size=3))
def test_slices_know_their_works_and_no_work_is_in_two_groups(sizes):
    names = iter("abcdefghijklmnopqrstuvwxyzß")
    works = [(str(author), next(names), size) for author, own in enumerate(sizes) for size in own]
    slices = slicing.Slices.of(
        candidates([qp.Document(word, f"{word} " * size, by) for by, word, size in works]), 100, 999
    )
    holds = slices.layout.works.toarray()
    for text, author, held in zip(slices.texts, slices.layout.authors, holds.T, strict=True):
        inside = {(str(author), word) for word in text.words().strings()}
        assert inside == {works[number][:2] for number in np.flatnonzero(held)}
    assert all(len(set(slices.layout.groups[row])) <= 1 for row in holds)


@pytest.mark.parametrize("recipe", ["attribute", "cosine-delta"])
def test_the_disputed_federalist_papers_go_to_madison(data, recipe):
    fitted = qp.load_recipe(recipe).fit(data / "federalist/known")
    authors = [result.author for result in fitted.solve(data / "federalist/disputed")]
    assert authors.count("madison") >= 11
