"""The answer may be none of the candidates."""

import math

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import quillprint as qp
from invented import corpus, prose, write
from quillprint.attribution.attributor import Decision
from quillprint.attribution.choice import Choice

KNOWN = corpus(range(3), works=6)


@pytest.fixture(scope="module")
def fitted():
    return qp.load_recipe("attribute").fit(KNOWN)


def choose(ratios, prior, withheld=None):
    logs = np.log(np.array(ratios, float))
    return Choice.of("abcdef"[: len(logs)], Decision(logs, log_ratios=logs), prior, withheld)


def test_probabilities_follow_bayes_rule():
    # The weights are 0.25 × 1, 0.25 × 9, and 0.5 × 1 for the outsider.
    choice = choose([1, 9], 0.5)
    assert [entry.probability for entry in choice.ranking] == pytest.approx([9 / 12, 1 / 12])
    assert (choice.author, choice.nobody) == ("b", pytest.approx(2 / 12))
    assert choice.log10_lr == pytest.approx(math.log10(9), abs=1e-3)


@pytest.mark.parametrize(
    ("ratios", "reason"), [([0.2, 0.1], "probably by none"), ([50, 45, 40], "more likely than not")]
)
def test_a_name_must_be_earned_unless_the_set_is_closed(ratios, reason):
    assert reason in choose(ratios, 0.5).reason
    assert (choose(ratios, 0).author, choose(ratios, 0).nobody) == ("a", 0)


def test_a_withheld_answer_leaves_the_prior_as_it_is():
    choice = choose([900, 1], 0.4, "Too short.")
    assert [entry.probability for entry in choice.ranking] == pytest.approx([0.3, 0.3])
    assert (choice.author, choice.nobody, choice.log10_lr) == (None, pytest.approx(0.4), None)


@given(st.lists(st.floats(1e-30, 1e30), min_size=2, max_size=6), st.floats(0, 0.999))
def test_probabilities_sum_to_one_and_fall_down_the_ranking(ratios, prior):
    choice = choose(ratios, prior)
    shares = [entry.probability for entry in choice.ranking]
    assert sum(shares) + choice.nobody == pytest.approx(1)
    assert shares == sorted(shares, reverse=True)


@pytest.mark.parametrize("candidates", [2, 5])
def test_most_outsiders_are_not_named_and_most_insiders_are(candidates):
    fitted = qp.load_recipe("attribute").fit(corpus(range(candidates), works=6))
    insiders = list(fitted.solve([prose(1, work) for work in range(20, 30)]))
    outsiders = list(fitted.solve([prose(author) for author in range(50, 70)]))
    assert sum(result.author == "a1" for result in insiders) >= 9
    assert sum(result.author is not None for result in outsiders) <= 4


def test_a_text_of_another_kind_is_noticed(fitted):
    listing = "; ".join(f"{word} ({n})" for n, word in enumerate(prose(1, 9).split()))
    result = fitted.attribute(listing)
    assert (result.author, result.nobody > 0.5) == (None, True)
    assert any("unlike the candidates' texts" in warning for warning in result.warnings)


def test_a_method_without_probabilities_gives_none_and_names_the_nearest():
    line = qp.attribute(prose(50), KNOWN, recipe="cosine-delta").to_dict()
    assert (line["nobody"], line["log10_lr"], line["ranking"][0]["probability"]) == (None,) * 3
    assert line["author"] == line["ranking"][0]["author"]
    assert "among the candidates" in line["assumption"]


def test_closed_names_somebody_also_from_a_fitted_folder(cli, fitted, tmp_path):
    fitted.save(tmp_path / "fit")
    asked = write([qp.Document("a.txt", prose(53))], tmp_path / "q")
    command = "attribute", asked, "--recipe", tmp_path / "fit"
    (usual,), (closed,) = cli(*command, "--json").lines, cli(*command, "--json", "--closed").lines
    assert (usual["author"], closed["author"]) == (None, usual["ranking"][0]["author"])
    assert (closed["nobody"], closed["log10_lr"]) == (0, usual["log10_lr"])
    assert "none of them" in cli(*command).out


def test_a_reference_moves_the_probabilities(fitted):
    verifier = qp.load_recipe("verify").fit(corpus(range(10, 22)))
    alone, checked = (fitted.attribute(prose(53), verifier=v) for v in (None, verifier))
    own = alone.ranking[0].probability / alone.nobody * 0.4 / 0.2
    pooled = checked.ranking[0].probability / checked.nobody * 0.4 / 0.2
    assert pooled == pytest.approx(math.sqrt(own * 10**checked.verification.log10_lr), rel=1e-3)


def test_the_warning_says_why_a_reference_cannot_confirm(fitted):
    verifier = qp.load_recipe("verify").fit(corpus(range(10, 22)))
    result = fitted.attribute(prose(1, 9, 40), verifier=verifier, closed=True)
    (doubt,) = (warning for warning in result.warnings if "does not confirm" in warning)
    assert doubt.endswith(result.verification.reason)


def test_windows_may_name_nobody_and_the_report_says_who_leads_where(fitted):
    mixed = " ".join(prose(author, 9, 2000) for author in (0, 53, 2))
    result, plain = fitted.solve([mixed, prose(1, 9, 2000)], window=1000, step=500)
    assert [stretch.author for stretch in result.stretches] == ["a0", None, "a2"]
    assert result.leaders == pytest.approx(dict.fromkeys(("a0", None, "a2"), 1 / 3), abs=0.17)
    assert "changes hands. The windows name a0 to " in qp.Report(result).html()
    brief = attrs.evolve(result.stretches[0], end=result.windows[0].end // 2)
    assert not attrs.evolve(result, stretches=(brief, *result.stretches[1:])).changes_hands
    page = qp.Report([result, plain]).html()
    assert "Of 2 texts, 1 changes hands" in page
    assert "Who leads where" in page
    assert "could not be" not in page
