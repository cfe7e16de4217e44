"""Addresses, the Back button, search, and the ways from a plot to its text."""

import re

import attrs
import pytest

import quillprint as qp
from invented import corpus, prose
from quillprint.text_reuse.result import Passage

NAMES = ["Dvořák", "Ёлкин", *(f"t{n}" for n in range(18)), "Łoś"]

BETWEEN_LINES = """(pane) => {
    let { x, y } = pane.getBoundingClientRect();
    for (x += 200, y += 200; document.elementFromPoint(x, y) !== pane; ) y++;
    return [x, y];
}"""


@pytest.fixture(scope="module")
def batch(verified):
    bare = attrs.evolve(verified, calibration=None, details=None, log10_lr=None, verdict=None)
    return [attrs.evolve(bare, id=name) for name in NAMES]


@pytest.fixture(scope="module")
def pair():
    return qp.reuse([qp.Document(name, prose(0, 0, 200)) for name in "ab"])[0]


def focused(page):
    return page.evaluate("document.activeElement.textContent")


def click_at(page, figure, x, y=None):
    """Click a figure at the horizontal place of one tick label, and at the height of another."""
    svg = figure.locator("svg")
    across = svg.locator(f"[id^=xtick] text:text-is('{x}')").bounding_box()
    box = svg.bounding_box()
    down = svg.locator("[id^=ytick] text", has_text=y).bounding_box() if y else box
    middle = across["x"] + across["width"] / 2, down["y"] + down["height"] / 2
    svg.click(position={"x": middle[0] - box["x"], "y": middle[1] - box["y"]})


def test_a_result_has_an_address_and_a_way_back(batch, visit):
    page = visit(batch)
    start = page.url
    page.press("a:text-is('t3')", "Enter")
    assert page.url == f"{start}#result-6" and focused(page).startswith("t3 was scored")
    page.go_back()
    page.wait_for_function("() => document.activeElement.textContent === 't3'")
    assert page.url == start
    page.goto("about:blank")
    page.goto(f"{start}#result-7")
    assert page.inner_text(".part[open] > summary").startswith("t4 ")
    assert 0 <= round(page.locator(".part[open]").bounding_box()["y"]) < 400
    page.click(".part[open] >> text=Back to the list")
    assert focused(page) == "t4"
    assert 0 <= page.locator("a:text-is('t4')").bounding_box()["y"] < 800


def test_next_goes_on_and_the_list_opens_as_far_as_the_reader_came(batch, visit):
    page = visit(batch)
    page.click("a:text-is('t7')")
    page.press("#result-10 a:text-is('Next')", "Enter")
    assert focused(page).startswith("t8 was scored")
    page.click("#result-11 >> text=Back to the list")
    assert focused(page) == "t8"


def test_search_stands_above_its_table_and_forgives(batch, visit):
    page = visit(batch)
    search, rows = page.locator("#evidence input"), page.locator("#evidence td a:visible")
    assert search.bounding_box()["y"] < page.locator("#evidence table").bounding_box()["y"]
    for typed, found in ((" dvorak ", "Dvořák"), ("елкин", "Ёлкин"), ("los", "Łoś")):
        search.fill(typed)
        assert rows.all_inner_texts() == [found]


def test_pairs_have_addresses_and_the_next_one_follows_the_search(pair, visit):
    names = [f"{'odd' if n % 2 else 'even'}{n}" for n in range(20)]
    firsts = [attrs.evolve(pair.documents[0], id=name) for name in names]
    page = visit([attrs.evolve(pair, a=d.id, documents=(d, pair.documents[1])) for d in firsts])
    page.locator("#evidence .block:has(a[href='#pair-1']) input").last.fill("odd")
    for expected in ("odd1 ", "odd3 "):
        page.click("#next-pair")
        assert page.inner_text("#name-a").startswith(expected)
    assert page.url.endswith("#pair-4")
    page.go_back()
    page.wait_for_selector("#name-a:has-text('odd1 ')")
    page.reload()
    assert page.inner_text("#name-a").startswith("odd1 ")
    page.locator("#evidence a[href='#pair-3']").last.press("Enter")
    assert page.evaluate("document.activeElement.id") == "viewer"


def test_a_click_inside_a_long_passage_brings_up_the_matching_sentence(pair, visit):
    sentences = [f"Item {n} of the 😀 list costs {n * 7} crowns." for n in range(300)]
    texts = " ".join(sentences), " ".join(sentences[:20] + sentences[120:]).replace("the", "a")
    documents = tuple(map(qp.Document, "ab", texts))
    passage = Passage((0, len(texts[0])), (0, len(texts[1])), "reworded")
    page = visit(attrs.evolve(pair, documents=documents, passages=(passage,)))
    page.locator("#pane-a").scroll_into_view_if_needed()
    page.eval_on_selector("#pane-a", "pane => pane.scrollTop = pane.scrollHeight * 0.7")
    # The click falls between two lines.
    page.mouse.click(*page.eval_on_selector("#pane-a", BETWEEN_LINES))
    (own, height), (twin, level) = page.evaluate(
        "[...CSS.highlights.get('sentence')].map(r => [`${r}`, r.getBoundingClientRect().top])"
    )
    assert own in sentences[180:250] and twin == own.replace("the", "a")
    assert level == pytest.approx(height, abs=2)


def test_a_click_on_the_strengths_shows_the_text_on_both_sides(examples, visit):
    result = qp.segment(examples / "mixed.txt")
    page, units = visit(result), [result.document.text[a:b] for a, b in result.spans]

    def shows(at):
        before, after = page.locator(".sides .text").all_text_contents()
        return before.endswith(units[at - 1][-60:]) and after.startswith(units[at][:60])

    assert shows(result.cuts[0].at)
    tick = int(page.locator("[id^=xtick] text").first.text_content())
    click_at(page, page.locator("figure"), tick)
    assert not shows(result.cuts[0].at) and (shows(tick - 1) or shows(tick))
    page.click("text=Next change")
    assert shows(result.cuts[0].at)
    page.click("text=Read on from here")
    assert focused(page).startswith(units[result.cuts[0].at][:60])


def test_hongloumeng_is_read_on_from_the_first_line_of_chapter_81(data, visit):
    page = visit(qp.segment(data / "hongloumeng", unit="file"))
    click_at(page, page.locator("figure"), 80)
    assert page.locator(".sides h4").all_inner_texts()[1].startswith("After: 081.txt")
    page.click("text=Read on from here")
    chapter, box = (page.locator(s).last.bounding_box() for s in (":focus", ".bands .text"))
    assert 0 < box["y"] <= chapter["y"] < box["y"] + 100 < 800


def test_every_point_and_cell_of_a_large_corpus_can_be_identified(visit):
    works = corpus(range(25), words=300)[:73]
    works[40] = attrs.evolve(works[40], author=works[0].author)
    found = qp.explore(works, overrides={"consensus.sizes": [100]})
    page = visit(found)
    tree, plane, heat = (
        page.locator(f"figure:has(h3:text-is('The {name}'))")
        for name in ("cluster tree", "map", "distances")
    )
    rows = [re.fullmatch(r"(† )?(.+) · (\d+)", t) for t in tree.locator("text").all_text_contents()]
    numbers = {row[2]: row[3] for row in rows if row}
    assert set(numbers) == set(found.labels)
    assert f"† {found.labels[40]} · " in tree.text_content()
    # On paper each point has its name or its number, and each row of the heat map both.
    written = {text.removeprefix("† ") for text in plane.locator("text").all_text_contents()}
    assert all(
        {n, name.split("/")[-1].removesuffix(".txt")} & written for name, n in numbers.items()
    )
    assert {row[0] for row in rows if row} <= set(heat.locator("text").all_text_contents())
    fills = "uses => uses.map(use => use.style.fill)"
    assert len(set(plane.locator("[id^=legend] use").evaluate_all(fills))) == 25

    first, second = (next(name for name, n in numbers.items() if n == at) for at in ("61", "20"))
    click_at(page, heat, "20", " · 61")
    distance = found.distances[found.labels.index(first), found.labels.index(second)]
    assert heat.locator(
        "output"
    ).inner_text() == f"{first} and {second}: distance {distance:.3f}".rstrip("0")

    own = [
        label
        for label, s in zip(found.labels, found.samples, strict=True)
        if s.author == works[0].author
    ]
    # Matplotlib's own marker for a text of the first author.
    plane.locator("[id^=axes] > [id^=line2d] use").first.hover(force=True)
    assert plane.locator("output").inner_text().split(", by ")[0] in own
    plane.locator("select").select_option(works[0].author)
    titles = sorted(label.removeprefix(f"{works[0].author}/") for label in own)
    for figure in (plane, tree):
        assert sorted(figure.locator(".picked text").all_text_contents()) == titles

    # The pointer's ring is no part of a saved figure.
    with page.expect_download() as download:
        heat.locator("button:text-is('SVG')").click()
    assert 'class="cursor"' not in download.value.path().read_text("utf-8")

    page.set_viewport_size({"width": 360, "height": 800})
    line, readout = (heat.locator(part).bounding_box() for part in ("output", ".readout"))
    assert line["y"] + line["height"] <= readout["y"] + readout["height"]
