"""The page in the dark, on a phone and on paper."""

import io
import textwrap

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import quillprint as qp
from quillprint.reports.exhibits import Table
from quillprint.reports.line_wraps import unwrapped


@attrs.frozen
class Showing:
    shown: tuple

    def exhibits(self, subject):
        return self.shown


@pytest.fixture(scope="module")
def segmented(examples):
    return qp.segment(examples / "mixed.txt")


def greys(target):
    return np.asarray(Image.open(io.BytesIO(target.screenshot())).convert("L"))


def saved(page, figure):
    with page.expect_download() as download:
        figure.locator("button:text-is('PNG')").click()
    return download.value.suggested_filename, Image.open(download.value.path())


def test_the_dark_theme_reaches_the_figures_but_not_paper_or_saved_files(segmented, visit):
    page = visit(segmented)
    page.emulate_media(color_scheme="dark")
    for shot in (greys(page), greys(page.locator("svg"))):
        assert np.median(shot) < 60 and shot.max() > 200
    assert np.median(saved(page, page.locator("figure"))[1].convert("L")) > 200
    page.emulate_media(media="print")
    assert np.median(greys(page)) > 200


def test_labels_can_be_read_on_a_phone(segmented, verified, visit):
    sizes = """texts => texts.map((text) => {
        const { a, b } = text.getScreenCTM();
        return parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
    })"""
    for result in (segmented, verified):
        page = visit(result, width=360)
        assert min(page.eval_on_selector_all("svg text", sizes)) >= 9
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_saved_png_has_its_resolution_and_its_texts_name(segmented, visit):
    page = visit([attrs.evolve(segmented, id=f"papers/{n}.txt") for n in (49, 50)])
    for number, name in enumerate((49, 50), 1):
        page.click(f"#result-{number} > summary")
        file, image = saved(page, page.locator(f"#result-{number} figure"))
        assert file == f"{name} - The strength of change along the document.png"
        image.load()
        assert image.info["dpi"] == pytest.approx((300, 300), abs=0.01) and image.width == 2700


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_hard_wrapped_text_shows_in_its_paragraphs(end, verified, visit):
    paragraphs = [" ".join(p.split()) for p in verified.questioned.text.strip().split("\n\n")]
    lines = (textwrap.wrap(p, 70, break_on_hyphens=False) for p in paragraphs)
    wrapped = qp.Document("letter", (2 * end).join(map(end.join, lines)))
    page = visit(attrs.evolve(verified, questioned=wrapped, calibration=None, details=None))
    assert page.inner_text(".sheet").split("\n\n") == paragraphs


def test_verse_keeps_its_lines():
    verse = (
        "The bus will come on Wednesdays, so they say,\nand stop for any hand along the way.\n\n"
    )
    assert unwrapped(qp.Document("verse", verse * 9)) == verse * 9


@given(
    st.lists(st.sampled_from(["a long line " * 5, "😀 End.", "-", "\n", "\r\n", " "]), max_size=30)
)
def test_joining_lines_moves_no_letter(parts):
    text = "".join(parts)
    joined = unwrapped(qp.Document("text", text))
    assert all(
        old == new or (old.isspace() and new == " ") for old, new in zip(text, joined, strict=True)
    )


def test_long_words_stay_on_the_printed_page(verified, visit):
    word = "достопримечательность"[:20]
    narrow = Table(
        "Narrow",
        ("Feature", "Questioned", "Known", "Others", "Weight"),
        [(word, 1.5, 2.5, 3.5, 9)],
        bars="Weight",
    )
    wide = Table("Wide", [word] * 7, [[word] * 7])
    details = Showing((narrow, narrow, wide))
    # The width of A4 within its margins.
    page = visit(attrs.evolve(verified, calibration=None, details=details), width=672)
    page.emulate_media(media="print")
    beyond = "all => all.map(t => t.offsetWidth - t.parentNode.clientWidth)"
    assert max(page.eval_on_selector_all("table", beyond)) <= 1
    assert page.evaluate("document.documentElement.scrollWidth") <= 672


def test_tables_for_and_against_stand_side_by_side(verified, visit):
    titles = visit(verified).locator(".two:has(.bar) h3").all_inner_texts()
    assert titles == [f"What speaks most for {who}" for who in ("one author", "different authors")]


def test_print_says_that_a_folded_text_is_left_out(verified, visit):
    long = qp.Document("long", "A made-up line. " * 4000)
    page = visit(attrs.evolve(verified, questioned=long, calibration=None, details=None))
    assert "too long to be printed" not in page.inner_text("main")
    page.emulate_media(media="print")
    assert "too long to be printed" in page.inner_text("main")


def test_print_keeps_the_shading_of_passages(examples, visit):
    page = visit(qp.reuse(examples / "essays/class"))
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert np.median(greys(page.locator("#twins mark").first)) < 250
