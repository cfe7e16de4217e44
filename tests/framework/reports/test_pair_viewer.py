"""The reuse report: the list of pairs, and the texts side by side."""

import json
import random
import textwrap

import attrs
import pytest

import quillprint as qp
from quillprint.text_reuse.result import Passage, SentencePair


def words(seed, count):
    draw = random.Random(seed)
    return " ".join("".join(draw.choices("abcdefghij", k=6)) for _ in range(count))


PAIRS = ".block:has(> h3:text-is('The pairs'))"
FIRST, SECOND = words(1, 80), words(2, 80)


@pytest.fixture(scope="module")
def found():
    """Characters beyond 16 bits, and line ends of two, stand before each passage."""
    return qp.reuse(
        [
            qp.Document("a", f"𠀀😀\r\n{words(3, 900)}. {FIRST}. {words(4, 900)}\r\n{SECOND}."),
            qp.Document("b", f"{SECOND}. 😀😀 {words(5, 1500)}. {FIRST}. {words(6, 300)}"),
            qp.Document("c", words(7, 200)),
            qp.Document("d", words(7, 150)),
        ]
    )


def in_view(page, pane):
    mark, box = (page.locator(s).bounding_box() for s in (f"{pane} .chosen", pane))
    return box["y"] <= mark["y"] < box["y"] + box["height"]


def test_a_click_on_a_passage_brings_up_its_twin(found, visit):
    page = visit(found)
    page.click(f"{PAIRS} a:text-is('a')")
    pair = next(pair for pair in found if pair.a == "a")
    assert len(pair.passages) == 2
    assert page.locator("#pane-a mark").all_text_contents() == [
        pair.texts(passage)[0] for passage in pair.passages
    ]
    page.locator("#pane-a mark").nth(1).click()
    assert page.text_content("#pane-b .chosen") == pair.texts(pair.passages[1])[1]
    assert in_view(page, "#pane-b")
    page.locator("#pane-b mark").nth(1).click()
    assert page.text_content("#pane-a .chosen") == pair.texts(pair.passages[0])[0]
    assert in_view(page, "#pane-a")
    page.click("#next-passage")
    assert "Passage 2 of 2: word for word" in page.inner_text("#status")


def test_pairs_sort_and_the_buttons_follow_the_order(found, visit):
    page = visit(found)
    assert page.inner_text("#name-a").startswith("c")
    page.click(f"{PAIRS} th:text-is('Passages')")
    assert page.locator(f"{PAIRS} tbody a").all_inner_texts() == ["a", "c"]
    page.click("#previous-pair")
    assert page.inner_text("#name-b").startswith("b")
    assert page.inner_text("tr.chosen a") == "a"


def test_print_sets_each_passage_beside_its_twin(found, visit):
    page, pair = visit(found), next(pair for pair in found if pair.a == "a")
    page.click(f"{PAIRS} a:text-is('a')")
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator(".text:visible").all_text_contents() == [
        text for passage in pair.passages for text in pair.texts(passage)
    ]


def test_print_shows_what_was_reworded_and_that_other_pairs_are_left_out(found, visit):
    documents = qp.Document("x", "one two three"), qp.Document("y", "one two four")
    passages = (Passage((0, 13), (0, 12), "reworded"),)
    page = visit(attrs.evolve(found[0], a="x", b="y", documents=documents, passages=passages))
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator("#twins .changed").all_inner_texts() == ["three", "four"]
    assert "Only the pair that was chosen" in page.inner_text("#viewer")


def test_hard_wrapped_texts_show_in_their_paragraphs(visit):
    page = visit(qp.reuse([qp.Document(name, textwrap.fill(f"{FIRST}.")) for name in "ab"]))
    assert page.text_content("#pane-a") == f"{FIRST}."


def test_overlapping_reworded_and_missing_passages(found, visit):
    documents = qp.Document("x", "one two three 你好 five"), qp.Document("y", "one two 你们 five")
    passages = Passage((0, 21), (0, 15)), Passage((4, 7), (4, 7), "verbatim", a_quoted=True)
    pair = attrs.evolve(found[0], a="x", b="y", documents=documents, passages=passages)
    page = visit([pair, attrs.evolve(pair, passages=())])
    assert page.locator(".panes .changed").all_inner_texts() == ["three", "好", "们"]
    page.click("#pane-a mark:text-is('two')")
    assert "in quotation marks in the first text" in page.inner_text("#status")
    assert page.locator(".panes .changed").count() == 0
    page.click("#next-pair")
    assert "marks no passages" in page.inner_text("#status")
    assert page.text_content("#pane-b") == documents[1].text


def test_texts_too_long_for_the_page_keep_their_passages(found, visit, monkeypatch):
    monkeypatch.setattr("quillprint.reports.page._PAGE_CHARACTERS", 100)
    page = visit(found)
    page.click(f"{PAIRS} a:text-is('a')")
    pair = next(pair for pair in found if pair.a == "a")
    marked = page.locator("#pane-b mark").all_text_contents()
    assert sorted(marked) == sorted(pair.texts(passage)[1] for passage in pair.passages)
    assert page.locator("#pane-b .gap").count() == 2
    assert len(page.text_content("#pane-b")) < len(pair.documents[1].text) / 4


def test_the_common_text_is_listed_and_unpaired_texts_are_not_in_the_page():
    texts = [qp.Document(f"t{n}", f"{words(10 + n, 200)}. {FIRST}.") for n in range(5)]
    html = qp.Report(qp.reuse(texts, overrides={"detector.crowd": 3})).html()
    assert "No pair with shared passages was found among 5 texts." in html
    assert FIRST[10:-10] in html and "t0, t1, t2, t3, t4" in html
    assert words(10, 10) not in html


def test_the_report_on_czech_news_is_small_and_shows_any_pair(data, visit, tmp_path):
    found = qp.reuse(data / "reuse" / "czech-news" / "documents")
    page = visit(found)
    assert len(found) > 1000 and (tmp_path / "report.html").stat().st_size < 20e6
    assert page.locator(f"{PAIRS} tbody tr:visible").count() == 10
    assert len(json.loads(page.text_content("#pairs"))["pairs"]) == len(found)
    page.click("#previous-pair")
    shown = "".join(page.locator("#pane-b .chosen").all_text_contents())
    assert shown == found[-1].texts(found[-1].passages[0])[1]


def test_a_translated_passage_is_aligned_sentence_by_sentence(found, visit):
    a, b = qp.Document("a", "😀 Prší. Jdu <b>domů."), qp.Document("b", "It rains. I go home.")
    sentences = SentencePair((2, 7), (0, 9), 0.9), SentencePair((8, 20), (10, 20), 0.85)
    passage = Passage((2, 20), (0, 20), "translated", 0.88, sentences=sentences)
    page = visit(attrs.evolve(found[0], a="a", b="b", documents=(a, b), passages=(passage,)))
    rows = ["Prší.", "0.90", "It rains.", "Jdu <b>domů.", "0.85", "I go home."]
    assert page.locator(".aligned > :visible").all_text_contents() == rows
    assert "translated, 2 pairs of sentences" in page.inner_text("#status")
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator(".aligned > :visible").all_text_contents() == rows
