"""How a recipe lists guards, and that verify, attribute and evaluate all run them."""

import attrs
import numpy as np
import pytest

import quillprint as qp
from invented import corpus, prose
from quillprint.features.extractor import FeatureExtractor
from quillprint.features.matrix import Features
from quillprint.recipes.tables import name_of
from quillprint.testing import ContractError, check
from quillprint.text.tokenizer import Tokenizer
from quillprint.verification.guard import Corpus, Guard
from quillprint.verification.guarding import clean_corpus
from quillprint.verification.verifier import Case

REFERENCE = corpus(range(8), works=2, words=400, habit=0.8)
QUESTIONED, KNOWN = prose(20, 0, 400, habit=0.8), prose(20, 1, 400, habit=0.8)


@attrs.frozen
class Never(Guard):
    """Withholds every answer."""

    def check(self, cases, corpus):
        return [case.withhold("Never.") for case in cases]


def names(recipe):
    return list(map(name_of, recipe.active_guards))


def test_an_added_guard_serves_every_task():
    mine = {"guards.add": [Never()]}
    assert qp.verify(QUESTIONED, KNOWN, REFERENCE, overrides=mine).reason == "Never."
    assert qp.attribute(QUESTIONED, REFERENCE, overrides=mine).reason == "Never."
    (result,) = qp.evaluate(REFERENCE, "cosine-delta", overrides=mine)
    assert result.metrics["declined"] == 1


def test_one_added_guard_needs_no_list():
    assert names(qp.load_recipe("attribute", {"guards.add": "repeats"}))[0] == "repeats"


def test_the_kit_catches_a_guard_that_cleans_to_strings():
    @attrs.frozen
    class Strings(Guard):
        """Returns strings in place of tokens."""

        def clean(self, corpus):
            return [text.text for text in corpus], []

    with pytest.raises(ContractError, match="`clean` must return the corpus's texts"):
        check(Strings())


def test_what_one_guard_cleans_away_stays_away_after_the_next():
    @attrs.frozen
    class FirstWordless(Guard):
        """Cuts the first token of each text."""

        def clean(self, corpus):
            return [text[1:] for text in corpus], []

    signed = [attrs.evolve(d, text=f"xyzzy {d.text}\nSent from my phone\n") for d in REFERENCE]
    recipe = qp.load_recipe("verify", {"guards": [FirstWordless(), "boilerplate"]})
    cleaned, _ = clean_corpus(recipe.active_guards, Corpus.of(Tokenizer().tokenize(signed)))
    assert len(cleaned) == len(signed)
    assert not any("xyzzy" in text.text or "phone" in text.text for text in cleaned)


def test_a_list_in_a_file_and_the_settings_work_together(tmp_path):
    (tmp_path / "a.toml").write_text('extends = "verify"\nguards = ["length", "shared-passages"]')
    (tmp_path / "b.toml").write_text('extends = "a.toml"\nguards.min_words = 500')
    recipe = qp.load_recipe(tmp_path / "b.toml")
    assert names(recipe) == ["length", "shared-passages"]
    assert "needs 500" in recipe.fit(REFERENCE).verify(QUESTIONED, KNOWN).reason
    assert names(qp.load_recipe(tmp_path / "b.toml", {"guards.cut_overlap": False})) == ["length"]
    own = qp.load_recipe(tmp_path / "b.toml", {"guards": [{"use": "length", "min_words": 9}]})
    assert own.active_guards[0].min_words == 9


def test_a_guard_of_attribution_can_be_turned_off():
    copy = REFERENCE[0].text + QUESTIONED
    off = {"guards.skip": ["candidate-passages"]}
    assert qp.attribute(copy, REFERENCE, recipe="cosine-delta").words < 450
    assert qp.attribute(copy, REFERENCE, recipe="cosine-delta", overrides=off).words == 800


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"guards.skip": ["lenght"]}, 'guards.skip: .*Did you mean "length"'),
        ({"guards": ["suitability"]}, "guards.run: .*no guard for attribute"),
    ],
)
def test_a_wrong_list_is_refused(overrides, message):
    with pytest.raises(qp.RecipeError, match=message):
        qp.load_recipe("attribute", overrides)


@pytest.mark.parametrize("reference", [[], REFERENCE[:2], REFERENCE[:4], REFERENCE])
def test_each_guard_stands_alone(reference):
    for guards in ([], *([name] for name in names(qp.load_recipe("verify")))):
        fitted = qp.load_recipe("verify", {"guards": guards, "trials": 50}).fit(reference)
        assert fitted.verify(KNOWN, KNOWN).verdict


def test_another_calibrator_is_another_calibration():
    plain = qp.verify(QUESTIONED, KNOWN, REFERENCE, overrides={"calibrator": "plain-logistic"})
    calibration = plain.calibration
    line = qp.load_recipe("verify").calibrator.learn(
        calibration.trials.same, calibration.trials.different
    )
    assert calibration.basis == "trials" and calibration.highest_log10_lr == 1.447
    assert calibration.curve.log10_lr(1.0) == pytest.approx(line.log10_lr(1.0))
    single = qp.verify(
        QUESTIONED, KNOWN, REFERENCE[::2], overrides={"calibrator": "plain-logistic"}
    )
    assert single.log10_lr is None and "two or more by each author" in single.reason


def test_solve_takes_a_generator_and_a_list_of_known_texts():
    problem = qp.Problem("p", qp.Document("q", QUESTIONED), [qp.Document("k", KNOWN)])
    fitted = qp.load_recipe("impostors").fit(REFERENCE)
    assert [result.id for result in fitted.solve(problem for _ in range(2))] == ["p", "p"]


def test_the_kit_catches_a_forgetful_guard_and_an_extractor_that_reads_what_was_cut():
    @attrs.frozen
    class Forgetful(Guard):
        """Makes new cases."""

        def check(self, cases, corpus):
            return [Case(case.questioned, case.known) for case in cases]

    @attrs.frozen
    class Peeking(FeatureExtractor):
        """The length of the whole document."""

        def measure(self, texts):
            return Features(np.array([[len(t.document.text)] for t in texts], float), ["length"])

    with pytest.raises(ContractError, match="keeps_what_earlier_guards_found"):
        check(Forgetful())
    with pytest.raises(ContractError, match="a passage that a guard cut"):
        check(Peeking())
