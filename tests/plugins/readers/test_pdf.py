"""What the typesetter added to a PDF is not the author's."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from caps import passes
from invented import prose
from made_files import COURIER, outcomes, pdf, refusal, text_of, typeset
from quillprint.reading.hyphens import LINE_END_HYPHEN, rejoin_words

PARAGRAPHS = prose(2, words=1500).strip().split("\n\n")


def lines(*texts, top=750, left=72, size=10):
    return [(left, top - 12 * row, size, text) for row, text in enumerate(texts)]


def test_heads_and_numbers_go_and_paragraphs_come_back():
    pages = typeset(PARAGRAPHS)
    assert len(pages) > 2
    assert text_of("a.pdf", pdf(pages)).split("\n\n") == PARAGRAPHS


def test_heads_that_change_with_each_page():
    pages = typeset(PARAGRAPHS, lines_a_page=25)
    for number, page in enumerate(pages):
        page[0] = (72, 790, 9, f"Section {'ABCDEFGHIJKL'[number]}ish    {number + 17}")
        page[-1] = (250, 50, 9, f"Page {number + 1} of 12")
    assert text_of("a.pdf", pdf(pages)).split() == " ".join(PARAGRAPHS).split()


def test_a_line_that_happens_to_open_two_pages_is_kept():
    openings = ['"Yes."', "So it began.", '"Yes."', "And then?", "Nobody knew."]
    pages = [
        lines(first, f"Then came {word}.") for first, word in zip(openings, "abcde", strict=True)
    ]
    assert text_of("a.pdf", pdf(pages)).count('"Yes."') == 2


def test_a_word_broken_over_lines_and_pages():
    pages = [
        [*lines("the garden was a very beau-", "tiful one, and the old gar-"), (290, 50, 10, "1")],
        [*lines("den wall was well-known and", "stood beside a rather well-", "known inn.")],
    ]
    assert text_of("a.pdf", pdf(pages)) == (
        "the garden was a very beautiful one, and the old garden wall was well-known and "
        "stood beside a rather well-known inn."
    )


@pytest.mark.parametrize(
    ("text", "line_count", "joined"),
    [
        ("a hand¬made one", 500, "a hand-made one"),  # one break in 500 lines: no hyphenation
        ("an exam¬ple", 10, "an example"),
        ("anti¬American and 3¬fold", 10, "anti-American and 3-fold"),
        ("an old and grey old¬grey", 10, "an old and grey old-grey"),
        ("je¬-li", 10, "je-li"),
    ],
)
def test_whose_hyphen(text, line_count, joined):
    assert rejoin_words(text.replace("¬", LINE_END_HYPHEN), line_count) == joined


def test_footnotes_and_their_marks_go_and_the_other_column_stays():
    left = [(72, 750, 10, "The first column says so."), (222, 754, 6, "1")]
    left += [*lines("It has more to say, and it", top=738), (72, 714, 8, "1 See elsewhere.")]
    right = lines(
        "goes on in the second one,", "which is longer and runs", "past the note on", left=320
    )
    right += lines("its left, down to 1984.", left=320, top=714)
    (document,) = outcomes("a.pdf", pdf([left + right]))
    assert " ".join(document.text.split()) == (
        "The first column says so. It has more to say, and it goes on in the second one, "
        "which is longer and runs past the note on its left, down to 1984."
    )
    assert "footnotes" in document.warnings[0]


def test_pages_that_are_stored_on_their_side():
    paragraphs = [*PARAGRAPHS, "It cost no more than a pound or two, in 1984, or (3) in 2001."]
    assert text_of("a.pdf", pdf(typeset(paragraphs), turned=True)).split("\n\n") == paragraphs


def test_blank_pages():
    assert "no text" in refusal("a.pdf", pdf([[], []]))


def test_threads_get_the_same_text():
    data = pdf(typeset(PARAGRAPHS))
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(text_of, ["a.pdf"] * 16, [data] * 16)) == {"\n\n".join(PARAGRAPHS)}


@pytest.mark.parametrize("text", ["Мы шли домой, и уже темнело.", "我们回家的时候，天已经黑了。"])
def test_a_font_of_two_byte_characters(text):
    assert text_of("a.pdf", pdf([[(72, 700, 10, text)]], wide=True)) == text


@pytest.mark.parametrize("part", ["fuzz", "awkward"])
def test_pages_that_make_no_sense(part):
    passes(Path(__file__).with_name("capped_pdf.py"), part)


def test_a_font_that_names_no_letters_gets_a_warning():
    data = pdf([lines("The café was shut.")])
    assert not outcomes("a.pdf", data)[0].warnings
    nameless = b"<</Type/Font/Subtype/Type3/FontMatrix[.001 0 0 .001 0 0]/Widths[%s]>>" % (
        b"600 " * 256
    )
    (document,) = outcomes("a.pdf", data.replace(COURIER, nameless))
    assert "do not say which letters" in document.warnings[0]
