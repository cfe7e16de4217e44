"""A page says no more and no less than its results do."""

import re

import attrs
import pytest

import quillprint as qp
from invented import corpus, prose
from quillprint.attribution.result import Stretch


def rows(page, title):
    found = page.locator(f'h3:text-is("{title}") ~ .scroll tbody tr')
    return [row.split("\t") for row in found.all_inner_texts()]


@pytest.fixture(scope="module")
def attributor():
    return qp.load_recipe("attribute").fit(corpus(range(3), words=800))


def test_a_rate_is_the_texts_own_and_rarity_is_not_shaded(visit):
    text = prose(0, 7, 1300, habit=1)  # Its two slices overlap.
    verified = qp.verify(text, corpus([0], habit=1), corpus(range(1, 7), habit=1))
    page = visit(verified)
    shaded = set(page.eval_on_selector_all(".sheet mark", "marks => marks.map(m => m.title)"))
    listed = [
        row
        for side in ("one author", "different authors")
        for row in rows(page, f"What speaks most for {side}")
    ]
    words = [
        (word, float(own), float(others)) for word, own, _, others, _ in listed if word.isalpha()
    ]
    for word, rate, _ in words:
        uses = len(re.findall(rf"\b{word}\b", text, re.IGNORECASE))
        assert rate == pytest.approx(1000 * uses / verified.questioned_words, abs=0.06)
    rare = {word for word, rate, others in words if 0 < rate < others}
    assert rare and shaded and not rare & shaded


def test_federalist_51_has_its_own_rates_and_sets_madison_against_hamilton(data, visit):
    paper = qp.read(data / "federalist/disputed/51.txt")[0]
    result = qp.attribute(paper, data / "federalist/known")
    page = visit(result)
    assert "upon" in [row[0] for row in rows(page, "For madison rather than hamilton")]
    listed = [
        row
        for rival in ("hamilton", "jay")
        for title in (f"For madison rather than {rival}", f"For {rival} rather than madison")
        for row in rows(page, title)
    ]
    rates = {word: float(rate) for word, _, rate, _ in listed if word.isalpha()}
    assert len(rates) > 5
    for word, rate in rates.items():
        uses = len(re.findall(rf"\b{word}\b", paper.text))
        assert rate == pytest.approx(1000 * uses / result.words, abs=0.06)


def test_a_withheld_ratio_gives_its_reason_and_no_weighing(letters, visit):
    known = [attrs.evolve(text, author="Miss Pym") for text in qp.read(letters / "known")]
    result = qp.verify(letters / "questioned.txt", known, qp.read(letters / "others")[:6])
    assert result.reason and result.details.features_for
    page = visit(result)
    assert "Miss Pym" in page.inner_text("h1")
    assert result.reason in page.locator(".lead").first.inner_text()
    assert page.locator(".bar, mark, figure").count() == 0
    assert "Score" not in page.inner_text("main")
    page = visit([result, attrs.evolve(result, id="second")])
    assert page.inner_text("h1") == (
        "It cannot be said whether any of the 2 texts is by the author of the texts of Miss Pym."
    )
    assert page.locator(".lead").first.inner_text() == result.reason


def test_a_commands_page_names_the_flag_that_would_help(cli, letters, visit, tmp_path):
    report = tmp_path / "letter.html"
    cli("verify", letters / "questioned.txt", "--known", letters / "known", "--report", report)
    assert "(--reference)" in visit(report).locator(".lead").first.inner_text()


@pytest.mark.parametrize(
    ("ids", "named"),
    [
        (("class/ann/1.txt", "class/ann/2.txt"), "the texts in “ann”"),
        (("class/will.docx",), "will.docx"),
        (("ann/1.txt", "bob/2.txt"), "the known texts"),
    ],
)
def test_known_texts_without_an_author_go_by_their_place(ids, named, verified):
    result = attrs.evolve(verified, known_ids=ids, calibration=None, details=None)
    assert f"questioned.txt and {named} point to" in qp.Report(result).html()


def test_the_winner_is_explained_against_each_close_rival(attributor, visit):
    page = visit(attributor.attribute(prose(0, 7, 800)))
    assert rows(page, "For a0 rather than a1") and rows(page, "For a0 rather than a2")


def test_no_bars_stand_for_a_candidate_who_is_not_named(attributor, visit):
    declined = attrs.evolve(attributor.attribute(prose(0, 7, 800)), author=None, reason="Too near.")
    page = visit(declined)
    assert page.locator(".bar").count() and not page.locator(".bar:visible").count()


def test_a_batchs_warning_names_the_texts_that_it_concerns(verified, visit):
    bare = attrs.evolve(verified, calibration=None, details=None)
    warned = {"a": ("Short.", "Old."), "b": ("Old.",)}
    page = visit([attrs.evolve(bare, id=id, warnings=own) for id, own in warned.items()])
    assert page.locator("main > .warnings li").all_inner_texts() == ["a: Short.", "Old."]


def test_a_batch_shows_who_leads_where(visit):
    texts = {"mixed": f"{prose(0, 7, 1200)}\n{prose(1, 7, 900)}", "plain": prose(2, 7, 1500)}
    candidates = corpus(range(3), words=800)
    results = [qp.attribute(qp.Document(*text), candidates, window=400) for text in texts.items()]
    page = visit(results)
    assert page.inner_text("h1") == "Of 2 texts, 1 changes hands: mixed."
    assert [row[2] for row in rows(page, "All texts")] == ["changes hands", "a2"]
    assert set(texts) <= set(page.locator("#evidence svg text").all_text_contents())
    page.click("a:text-is('mixed')")
    part = page.locator(".part[open]")
    assert re.search("a0 .* then a1", part.locator("> summary").inner_text())
    assert "robability" not in part.inner_text()
    # A candidate has one colour in the batch's figure and in each text's own.
    keys = page.locator("#evidence [id^=legend] path").evaluate_all("p => p.map(p => p.style.fill)")
    authors = page.locator("#evidence [id^=legend] text").all_text_contents()
    bands = page.locator(".bands .band").evaluate_all(
        "all => all.map(b => [b.children[0].textContent, getComputedStyle(b).borderLeftColor])"
    )
    assert dict(bands).items() >= set(zip(authors, keys, strict=True)) and len(set(keys)) == 3
    plot = part.locator(".along svg")
    plot.click(position={"x": 0.85 * plot.bounding_box()["width"], "y": 100})
    assert part.locator(".sides h4").all_inner_texts() == ["Before: a1", "After: a1"]
    before, after = (text.strip("…") for text in part.locator(".sides .text").all_text_contents())
    place = re.search(rf"{re.escape(before)}\s*(){re.escape(after)}", texts["mixed"]).start(1)
    assert place / len(texts["mixed"]) == pytest.approx(0.85, abs=0.04)


def test_known_texts_under_several_names_are_not_headed_with_the_first(visit):
    known = [
        qp.Document(f"{name}_1911.txt", prose(0, len(name), 400), name) for name in ("A", "Bb")
    ]
    heading = visit(qp.verify(prose(0, 7, 400), known)).inner_text("h1")
    assert heading.endswith("the known texts.")


def test_a_text_that_is_half_a_strangers_is_not_headed_with_one_name(attributor, visit):
    whole = attributor.attribute(qp.Document("half", prose(0, 7, 1200)), window=400)
    end = len(whole.document.text)
    whole = attrs.evolve(whole, author="a0", stretches=(Stretch(0, end, "a0", 8),))
    halves = Stretch(0, end // 2, "a0", 4), Stretch(end // 2, end, None, 4)
    assert visit(whole).inner_text("h1") == "Of 3 candidates, half is most like the texts of a0."
    assert visit(attrs.evolve(whole, stretches=halves)).inner_text("h1") == (
        "No one candidate leads throughout half. "
        "The windows name a0 to 50% of the text, then nobody to the end."
    )


def test_a_batch_has_all_its_texts_in_one_figure(attributor, visit):
    texts = [qp.Document(f"t{n}", prose(n, 7, 400)) for n in range(3)]
    page = visit([attributor.attribute(text) for text in texts])
    labels = set(page.locator("#evidence svg text").all_text_contents())
    assert labels >= {"t0", "t1", "t2", "a0", "a1", "a2"}


def test_reuse_lists_clean_texts_and_draws_shares_on_a_full_scale(visit):
    copied = prose(0, 0, 100)
    texts = {name: f"{prose(n, 1, 300)} {copied}" for n, name in enumerate(("ann", "bob"))}
    found = qp.reuse([qp.Document(*text) for text in (*texts.items(), ("cy", prose(2, 1, 300)))])
    page = visit(found)
    assert rows(page, "Every text that was checked")[-1][:3] == ["cy", "0%", "nothing found"]
    assert "Nothing was found in 1 text" in page.inner_text("header")
    assert "A share is" in page.inner_text("#evidence")
    assert "score, from 0 to 1" in page.inner_text("#evidence")
    bars = page.eval_on_selector_all(
        "#evidence .bar", "all => all.map(bar => parseInt(bar.style.getPropertyValue('--bar')))"
    )
    assert max(bars) == pytest.approx(25, abs=4)


def test_no_recipe_wins_where_the_difference_may_be_chance(letters, visit):
    page = visit(qp.evaluate(letters / "others", ["burrows-delta", "cosine-delta"]))
    assert page.inner_text("h1").startswith("No winner")
