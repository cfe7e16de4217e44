"""Text of a PDF that a person cannot see is left out and reported; all other text stays."""

import pytest

from made_files import outcomes, pdf, refusal

SEEN = "The tide was out when we came down to the boats."
OTHER = "padding of a stranger"
FIRST, SECOND = (72, 700, 10, SEEN), (72, 600, 10, OTHER)
BOX = "60 590 300 30 re f"
PICTURE = "q {} cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 30> EI Q"
WHOLE_PAGE, BANNER = PICTURE.format("842 0 0 842 0 0"), PICTURE.format("300 0 0 30 60 590")


def read(*page):
    (document,) = outcomes("a.pdf", pdf([page]))
    return document


HIDDEN = {
    "white": ["1 g", SECOND],
    "nearly white": [".97 .98 .96 rg", SECOND],
    "white in CMYK": ["0 0 0 0 k", SECOND],
    "white and large": ["1 g", (72, 600, 30, OTHER)],
    "white on a white box": ["1 g", BOX, SECOND],
    "white within a black frame": ["50 580 320 50 re 52 582 316 46 re f* 1 g", SECOND],
    "blue on blue": ["0 0 .6 rg", BOX, SECOND],
    "covered": [SECOND, "1 g", BOX],
    "covered by a rounded box": [
        SECOND,
        "1 g 60 590 m 360 590 l 380 600 380 610 360 620 c 60 620 l f",
    ],
    "behind a picture": [SECOND, BANNER],
    "white on a white picture": [BANNER.replace("30>", "FF>"), "1 g", SECOND],
    "clipped away": ["0 0 9 9 re W n", SECOND],
    "tiny": [(72, 600, 1, OTHER)],
    "scaled down": [".1 0 0 .1 0 0 cm", SECOND],
    "squeezed": ["2 Tz", SECOND],
    "not painted": ["3 Tr", SECOND],
    "left of the page": [(-900, 600, 10, OTHER)],
    "below the page": [(72, -50, 10, OTHER)],
}
VISIBLE = {
    "white on a dark box": [BOX, "1 g", SECOND],
    "white on a dark triangle": [
        "0 500 m 800 500 l 60 690 l 30 660 l 20 640 l 10 620 l f 1 g",
        SECOND,
    ],
    "white on a thick line": ["30 w 60 603 m 400 603 l S 1 g", SECOND],
    "white on a picture": [BANNER, "1 g", SECOND],
    "white with an outline": ["1 g 2 Tr", (72, 600, 30, OTHER)],
    "black within a black frame": ["50 580 320 50 re 52 582 316 46 re f*", SECOND],
    "under a box that is clipped away": [SECOND, "0 0 9 9 re W n 1 g", BOX],
    "grey": [".6 g", SECOND],
    "yellow": ["1 1 0 rg", SECOND],
    "small print": [(72, 600, 5, OTHER)],
    "scaled up": ["10 0 0 10 0 0 cm", (7.2, 60, 1, OTHER)],
    "the words of a picture": [BANNER, "3 Tr", SECOND],
    "the words under a scan": [SECOND, WHOLE_PAGE],
    "under a highlighter that is too thin to cover it": [SECOND, "1 1 0 rg 60 602 300 4 re f"],
    "within its clip": ["60 599 300 9 re W n", SECOND],
}


@pytest.mark.parametrize("turn", ["", "0 1 -1 0 842 0 cm"])
@pytest.mark.parametrize("trick", HIDDEN)
def test_hidden(trick, turn):
    document = read(turn, FIRST, *HIDDEN[trick])
    assert (document.text, document.hidden) == (SEEN, (OTHER,))
    assert "hidden text" in document.warnings[0]


@pytest.mark.parametrize("turn", ["", "0 1 -1 0 842 0 cm"])
@pytest.mark.parametrize("look", VISIBLE)
def test_visible(look, turn):
    document = read(turn, FIRST, *VISIBLE[look])
    assert document.text.split() == f"{SEEN} {OTHER}".split()
    assert (document.hidden, document.warnings) == ((), ())


@pytest.mark.parametrize("turn", ["", "0 1 -1 0 842 0 cm"])
@pytest.mark.parametrize(
    ("before", "after"),
    [("0 0 364 842 re W n", ""), ("364 690 200 30 re f", ""), ("", "1 g 364 690 200 30 re f")],
)
def test_words_that_are_hidden_within_a_line(before, after, turn):
    document = read(turn, before, (72, 700, 10, f"{SEEN} {OTHER}"), after)
    assert (document.text, document.hidden) == (SEEN, (OTHER,))


def test_a_scan_with_its_words_and_a_stamp():
    document = read(WHOLE_PAGE, (72, 750, 10, "Copy"), "3 Tr", FIRST, SECOND)
    assert document.text.split() == f"Copy {SEEN} {OTHER}".split()
    assert not document.hidden


def test_the_words_of_a_crooked_scan_make_lines():
    rows = [SEEN[:-1] + " and", "the boats lay on their sides."]
    words = [
        item
        for row, text in enumerate(rows)
        for n, word in enumerate(text.split())
        for item in (f"{90 + n} Tz", (72 + 45 * n, 700 - 14 * row + n, 10 + n % 2, word))
    ]
    assert read(WHOLE_PAGE, "3 Tr", *words).text == " ".join(rows)


def test_a_background_does_not_excuse_text_that_is_not_painted():
    assert read(WHOLE_PAGE, "1 g", FIRST, "3 Tr", SECOND).hidden == (OTHER,)


def with_between(pieces, hidden):
    return f"BT /F 10 Tf 72 700 Td {f' {hidden} '.join(f'({piece}) Tj' for piece in pieces)} ET"


@pytest.mark.parametrize("ground", ["", "0 0 5 5 re f"])
@pytest.mark.parametrize("hidden", ["1 g (i) Tj 0 g", "3 Tr (x) Tj 0 Tr", "1 g ( of ) Tj 0 g"])
def test_a_hidden_letter_for_each_space_leaves_the_words_apart(hidden, ground):
    document = read(ground, with_between(SEEN.split(), hidden))
    assert document.text == SEEN
    assert len(document.hidden) == SEEN.count(" ")


def test_hidden_words_that_stand_one_under_another_make_no_columns():
    rows = [f"{side} boats lay on {n} their sides" for n in range(4) for side in ("old", "new")]
    page = [
        with_between(rows[n : n + 2], "1 g ( padding ) Tj 0 g").replace("700", str(700 - 6 * n))
        for n in range(0, len(rows), 2)
    ]
    assert read(*page).text == " ".join(rows)


def test_a_tiny_letter_within_a_word_leaves_it_whole():
    pieces = ["The ti", "de was o", "ut."]
    assert read(with_between(pieces, "/F 1 Tf (q) Tj /F 10 Tf")).text == "The tide was out."


def test_a_white_space_is_no_disguise():
    document = read(with_between(SEEN.split(), "1 g ( ) Tj 0 g"))
    assert (document.text, document.hidden) == (SEEN, ())


def test_nothing_but_hidden_text():
    assert "no text in this PDF that can be seen" in refusal("a.pdf", pdf([["1 g", FIRST]]))
