import json
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import attrs
import pytest

import invented
import quillprint as qp
from invented import write
from quillprint.verification.lengths import Lengths
from quillprint.verification.problems import Problem
from quillprint.verification.verdicts import verdict_of, wording_of

# Plain habits, so that a few hundred words are enough.
prose, corpus = partial(invented.prose, habit=0.8), partial(invented.corpus, habit=0.8)

REFERENCE = corpus(range(8), works=3, words=400)
KNOWN = [prose(20, work, 400) for work in (1, 2)]
TEXTS = [prose(20, 0, 400), prose(21, 0, 400), prose(20, 5, 120), prose(22, 0, 2000)]
IMPOSTORS = {"verifier": "impostors", "trials": 50, "verifier.iterations": 30}


@pytest.fixture(scope="module")
def fitted():
    return qp.load_recipe("verify").fit(REFERENCE)


@pytest.fixture(scope="module")
def answers(fitted):
    return [fitted.verify(text, KNOWN) for text in TEXTS]


def finding(result):
    line = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    return {key: value for key, value in line.items() if key not in ("id", "provenance")}


def test_a_batch_and_threads_give_the_answers_of_single_cases(answers):
    known = tuple(qp.Document(f"k{n}", text) for n, text in enumerate(KNOWN))
    problems = [Problem(str(n), qp.Document("q", text), known) for n, text in enumerate(TEXTS)]
    expected = list(map(finding, answers))
    fresh = qp.load_recipe("verify").fit(REFERENCE[::-1])
    with ThreadPoolExecutor(8) as pool:
        found = pool.map(fresh.verify, TEXTS * 2, [KNOWN[::-1]] * 8)
        assert list(map(finding, found)) == expected * 2
    assert list(map(finding, fresh.solve(problems[::-1]))) == expected[::-1]


def test_typesetting_is_not_style(fitted, answers):
    wrapped = [text.replace(", ", ",\r\n").replace("\n\n", "\r\n\r\n") for text in KNOWN]
    assert finding(fitted.verify(TEXTS[0].replace(" ", "  "), wrapped)) == finding(answers[0])


def test_a_fitted_folder_serves_any_case(fitted, answers, tmp_path):
    fitted.save(tmp_path / "fitted")
    loaded = qp.load_recipe(tmp_path / "fitted")
    assert Lengths(90, 225) in loaded.methods[0].scored_trials
    assert [finding(loaded.verify(text, KNOWN)) for text in TEXTS] == list(map(finding, answers))
    insider = prose(3, 9, 400), REFERENCE[9].text
    assert finding(loaded.verify(*insider)) == finding(fitted.verify(*insider))
    assert "all by a3" in loaded.verify(*insider).warnings[0]


def test_a_fitted_folder_keeps_the_reference_s_annotation(examples, tmp_path):
    fitted = qp.load_recipe("verify").fit(examples / "languages" / "bridge.conllu")
    fitted.save(tmp_path / "fitted")
    before, after = (f.reference[0] for f in (fitted, qp.load_recipe(tmp_path / "fitted")))
    assert after.layer("lemma").strings() == before.layer("lemma").strings()
    assert after.syntax.relations.strings() == before.syntax.relations.strings()


def test_trials_match_the_case_as_far_as_the_reference_allows(answers):
    lengths = [(a.calibration.questioned_words, a.calibration.known_words) for a in answers]
    assert lengths == [(320, 650), (320, 650), (90, 650), (450, 650)]


@pytest.mark.parametrize("calibrator", ["logistic", "plain-logistic", "isotonic"])
def test_any_verifier_is_calibrated(calibrator):
    fitted = qp.load_recipe("verify", IMPOSTORS | {"calibrator": calibrator}).fit(REFERENCE)
    same, different, _, long = (fitted.verify(text, KNOWN) for text in TEXTS)
    assert same.log10_lr > 0.5 > 0 > different.log10_lr and same.details.wins > 20
    assert "shortened" in long.warnings[0]


def test_any_verifier_gets_a_ratio_from_one_work_an_author():
    fitted = qp.load_recipe("verify", IMPOSTORS).fit(corpus(range(10), works=1))
    same, different = (fitted.verify(text, KNOWN) for text in TEXTS[:2])
    assert same.log10_lr > 0 and same.log10_lr > different.log10_lr
    assert same.calibration.basis == "built-in line"


def test_of_two_opinions_the_more_cautious_counts():
    second = {"second_opinion": {"use": "impostors", "iterations": 30}, "trials": 50}
    result = qp.verify(TEXTS[0], KNOWN, REFERENCE, overrides=second)
    ratios = [opinion.log10_lr for opinion in result.details.opinions]
    assert result.details.agree and result.log10_lr == min(ratios) < max(ratios)
    assert "agree" in result.summary
    silent = qp.verify(TEXTS[0], KNOWN, REFERENCE, overrides={"second_opinion": "unmasking"})
    assert silent.log10_lr is None and "chunks" in silent.reason and silent.details.agree is None


@pytest.mark.parametrize(
    "overrides",
    [{"second_opinion": "impostors", "calibrator": None}, {"without_reference": "impostors"}],
)
def test_parts_that_cannot_work_together_are_refused(overrides):
    with pytest.raises(qp.RecipeError, match=next(iter(overrides))):
        qp.load_recipe("verify", overrides)


def test_short_messages_count_as_one_text(cli, tmp_path):
    messages = [qp.Document(f"sms/{n}.txt", prose(20, 50 + n, 15)) for n in range(20)]
    known = [qp.Document(f"known/{n}.txt", prose(20, 100 + n, 30)) for n in range(20)]
    others = [attrs.evolve(d, id=f"others/{d.id}") for d in corpus(range(8), works=20, words=40)]
    write(messages + known + others, tmp_path)
    call = "--known", tmp_path / "known", "--reference", tmp_path / "others", "--json"
    (joined,) = cli("verify", tmp_path / "sms", "--join", *call).lines
    assert joined["questioned_words"] == 300 and joined["log10_lr"] > 0.3
    assert qp.verify(messages[::-1], known, others, join=True).score == joined["score"]
    assert {line["log10_lr"] for line in cli("verify", tmp_path / "sms", *call).lines} == {None}


def test_problems_are_one_another_s_reference(cli, tmp_path):
    for n in range(10):
        texts = {"unknown": prose(n + 50 * (n % 2), 0, 300)}
        texts |= {f"known{work}": prose(n, work, 300) for work in (1, 2)}
        write([qp.Document(f"P{n}/{name}.txt", text) for name, text in texts.items()], tmp_path)
    lines = cli("verify", "--problems", tmp_path, "--json").lines
    assert [line["id"] for line in lines] == [f"P{n}" for n in range(10)]
    assert min(line["score"] for line in lines[::2]) > max(line["score"] for line in lines[1::2])
    assert not any("left out" in warning for line in lines for warning in line["warnings"])


def test_the_sample_letters(cli, examples):
    letters = examples / "letters"
    call = "--known", letters / "known", "--reference", letters / "others"
    one = " ".join(cli("verify", letters / "questioned.txt", *call).out.split())
    assert "support for the same author" in one and "Weighing most for one author" in one
    several = cli("verify", letters / "questioned.txt", examples / "languages", *call)
    assert several.code == 0 and "No ratio for" in several.out
    withheld = [line.split()[-2:] for line in several.out.splitlines() if " inconclusive " in line]
    assert withheld and all(cells == ["-", "-"] for cells in withheld)


@pytest.mark.parametrize(
    ("ratio", "verdict", "wording"),
    [
        (0.1, "inconclusive", "no support"),
        (0.999, "inconclusive", "weak support for the same"),
        (1, "same", "moderate support for the same"),
        (-1, "different", "moderate support for different"),
        (2.5, "same", "moderately strong"),
        (-3, "different", "strong"),
    ],
)
def test_verdicts_and_their_wording(ratio, verdict, wording):
    assert verdict_of(ratio) == verdict and wording_of(ratio).startswith(wording)
