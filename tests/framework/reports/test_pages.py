"""Each command's report, in a browser."""

import re

import attrs
import pytest

import quillprint as qp
from invented import corpus, prose, write

CASE = "verify letters/questioned.txt --known letters/known"
COMMANDS = {
    "verify": (
        f"{CASE} --reference letters/others",
        "questioned.txt and the known texts point to one author",
        ["This case among the trials", "The ratios that the trials got"],
    ),
    "no reference": (CASE, "It cannot be said whether questioned.txt", []),
    "unmasking": (
        f"{CASE} --recipe unmasking --set verifier.chunk_words=30",
        "gives no verdict",
        ["The unmasking curve"],
    ),
    "attribute": (
        "attribute mixed.txt --candidates letters/others --window 200",
        "mixed.txt changes hands. The windows name clerk to ",
        ["The candidates along the text", "The candidates' scores"],
    ),
    "reuse": ("reuse essays/class", "with shared passages", []),
    "segment": (
        "segment mixed.txt",
        "The style changes once",
        ["The strength of change along the document"],
    ),
    "explore": (
        "explore letters/others --zeta clerk student",
        "of 24 texts lie nearest",
        ["The map", "The cluster tree", "The consensus tree", "The distances", "Craig's plot"],
    ),
    "evaluate attribution": (
        "evaluate letters/others --recipe cosine-delta",
        "on accuracy",
        ["Who was taken for whom"],
    ),
    "evaluate a sweep": (
        "evaluate letters/others --recipe cosine-delta --sweep attributor.features.top=1,2,3,4,300",
        "the highest accuracy",
        ["Accuracy against top", "Who was taken for whom: cosine-delta top=300"],
    ),
    "evaluate verification": (
        "evaluate letters/others --recipe verify --recipe impostors --words 150 --trials 3 "
        "--folds 4",
        "highest AUC",
        [
            "The recipes side by side",
            "The ROC curve",
            "Tippett plot: verify",
            "Calibration: verify",
        ],
    ),
}


def table(page, title):
    """The text of the rows that show."""
    rows = page.locator(f'h3:text-is("{title}") ~ .scroll tbody tr:visible')
    return [row.split("\t") for row in rows.all_inner_texts()]


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_writes_its_page(name, cli, visit, examples, tmp_path, monkeypatch):
    command, finding, figures = COMMANDS[name]
    monkeypatch.chdir(examples)
    ran = cli(*command.split(), "--json", "--report", tmp_path / "page.html")
    assert ran.code == 0, ran.err
    page = visit(tmp_path / "page.html", width=360)
    assert finding in page.inner_text("h1")
    assert page.locator("figure:has(svg) h3").all_inner_texts() == figures
    assert "could not be shown" not in page.content()
    assert page.inner_text("#command").startswith(f"quillprint {command}")
    assert page.locator("#limits li").count() >= 2
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    for figure in page.locator("figure.wide").all()[:1]:
        figure.locator(".fit button").click()
        assert figure.locator("svg").bounding_box()["width"] < 360


def test_the_features_are_marked_where_they_stand(verified, visit):
    page, text = visit(verified), verified.questioned.text
    assert page.text_content(".sheet") == text
    details = verified.details
    for side, reasons in (("for", details.features_for), ("against", details.features_against)):
        word = next(r.feature for r in reasons if r.feature.isalpha() and r.questioned)
        page.select_option("select", word)
        marks = page.locator(f".sheet mark.{side}:not(.muted)").all_inner_texts()
        assert marks == re.findall(rf"\b{word}\b", text, re.IGNORECASE) != []


def test_the_page_gives_the_results_own_numbers(verified, visit):
    page, trials = visit(verified), verified.calibration.trials
    assert verified.summary in page.inner_text("header")
    as_high = sum(score >= verified.score for score in trials.same)
    assert f"{as_high:,} of {len(trials.same):,} pairs by one author" in page.inner_text("main")
    one, two = table(page, "How often the method was right")
    assert one[4] == f"{verified.calibration.false_different_rate:.1%}"
    assert two[2] == f"{verified.calibration.false_same_rate:.1%}"


@pytest.mark.parametrize(("log10_lr", "zone"), [(-5.5, 0), (-1.1, 0), (0.9, 1), (1.1, 2)])
def test_the_case_stands_in_its_zone_of_the_scale(log10_lr, zone, verified, visit):
    page = visit(attrs.evolve(verified, log10_lr=log10_lr, calibration=None, details=None))
    case, box = (
        page.locator(s).nth(n).bounding_box() for s, n in ((".scale b", 0), (".zones *", zone))
    )
    assert box["x"] < case["x"] + case["width"] / 2 < box["x"] + box["width"]


def test_a_copied_passage_is_struck_out(letters, visit):
    known = qp.read(letters / "known")
    copied = " ".join(known[0].text.split()[:40])
    result = qp.verify(f"{qp.read(letters / 'questioned.txt')[0].text}\n\n{copied}", known)
    page = visit(result)
    assert copied[:100] in page.inner_text(".sheet del")
    assert "Warning" in page.inner_text(".warnings")


def test_lambdag_shades_tokens_by_their_sign(letters, visit):
    texts = letters / "questioned.txt", letters / "known", letters / "others"
    result = qp.verify(*texts, recipe="lambdag", overrides={"trials": 50, "verifier.references": 3})
    page, tokens = visit(result), result.details.tokens
    for side, at in (("for", tokens.values.argmax()), ("against", tokens.values.argmin())):
        word = result.questioned.text[tokens.starts[at] : tokens.ends[at]]
        assert word in page.locator(f".sheet mark.{side}").all_inner_texts()


def test_a_second_opinion_gets_its_own_figures(letters):
    texts = letters / "questioned.txt", letters / "known", letters / "others"
    result = qp.verify(*texts, overrides={"second_opinion": "impostors", "trials": 50})
    html = qp.Report(result).html()
    assert html.count("<h3>This case among the trials") == 2
    assert "The method “impostors”" in html


def test_marusenkos_tables_hold_the_questioned_text(letters, visit):
    overrides = {"attributor.features": {"use": "words", "top": 3}}
    texts = letters / "questioned.txt", letters / "others"
    result = qp.attribute(*texts, recipe="marusenko-euclidean", overrides=overrides)
    page = visit(result)
    name, *values = table(page, "The parameters")[-1]
    assert name == "Questioned text"
    assert list(map(float, values)) == pytest.approx(result.details.raw[-1], abs=1e-3)
    assert [row[1] for row in table(page, "The ranking")] == [r.author for r in result.ranking]


def test_segments_show_their_own_text(examples, visit):
    result = qp.segment(examples / "mixed.txt")
    texts = [result.document.text[slice(*segment.span)] for segment in result.segments]
    assert visit(result).locator(".bands .text").all_text_contents() == texts


def test_a_batch_sorts_searches_and_leads_to_each_result(visit, monkeypatch):
    monkeypatch.setattr("quillprint.reports.layout.MOST_FIGURES", 2)
    fitted = qp.load_recipe("cosine-delta").fit(corpus(range(3), words=400))
    texts = [qp.Document(f"t{n}", prose(n % 3, 9 + n, 100 + 30 * n)) for n in range(40)]
    page = visit([fitted.attribute(text) for text in texts])
    assert page.locator("figure").count() == 2
    assert len(table(page, "All texts")) == 10
    page.click("th:text-is('Words')")
    assert [row[0] for row in table(page, "All texts")[:2]] == ["t39", "t38"]
    page.click("th:text-is('Text')")
    assert [row[0] for row in table(page, "All texts")[:3]] == ["t0", "t1", "t2"]
    page.click("#evidence button:text('Show more')")
    assert len(table(page, "All texts")) == 40
    page.fill("#evidence input", "T37")
    assert [row[0] for row in table(page, "All texts")] == ["t37"]
    page.click("a:text-is('t37')")
    assert page.text_content(".part[open] .sheet") == texts[37].text
    assert "only its first figures" in page.inner_text(".part[open]")


def test_batches_of_verifications_and_segmentations_are_counted(verified, examples):
    bare = attrs.evolve(verified, calibration=None, details=None)
    withheld = attrs.evolve(bare, log10_lr=None, verdict="inconclusive", reason="Too short.")
    html = qp.Report([bare, bare, withheld]).html()
    assert "the style points to one author in 2; no answer can be given in 1." in html
    results = qp.segment(examples / "mixed.txt"), qp.segment("One line only.")
    assert "found in 1 of 2 documents" in qp.Report(results).html()


def test_reuse_is_evaluated_at_each_threshold(tmp_path):
    write([qp.Document(f"documents/{n}.txt", prose(n // 2, 0, 300)) for n in range(4)], tmp_path)
    (tmp_path / "truth.csv").write_text("a,b,relation\n0.txt,1.txt,copied\n")
    html = qp.Report(qp.evaluate(tmp_path)).html()
    assert "scores 0.667 on F1" in html and "Threshold on the score" in html


def test_print_shows_what_the_screen_folds(verified, visit):
    import pypdfium2

    pages = pypdfium2.PdfDocument(visit(verified).pdf())
    printed = " ".join(" ".join(p.get_textpage().get_text_range() for p in pages).split())
    assert "partial-correlation" in printed
    assert " ".join(verified.questioned.text.split()[-3:]) in printed
    assert "Save as" not in printed


def test_no_table_is_clipped_on_a_tablet(verified, visit):
    page = visit(verified, width=900)
    clipped = "tables => tables.filter(t => t.offsetWidth > t.parentElement.clientWidth + 1).length"
    assert page.locator(".two table").count() >= 2
    assert page.eval_on_selector_all(".two table", clipped) == 0
