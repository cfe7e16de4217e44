"""A text from which passages were cut keeps its paragraphs and sentences, and no other text."""

import re

import pytest

from invented import tokenize
from quillprint.text.slicing import detached
from quillprint_plugins.languages.english import English


def without_brackets(marked):
    """Tokenize the text without the brackets, and cut what stood between them."""
    spans = [
        (found.start() - 2 * n, found.end() - 2 * n - 2)
        for n, found in enumerate(re.finditer(r"\[[^]]*]", marked))
    ]
    (text,) = tokenize(re.sub(r"[][]", "", marked), tokenizer=English())
    return text[~text.within(spans)]


def bounds(text):
    return text.paragraphs.tolist(), text.sentences.tolist()


@pytest.mark.parametrize(
    ("marked", "paragraphs", "sentences"),
    [
        ("Dear Ann\n\n[Cut this.]\n\nIt goes on\n\n[Cut.] Next one.", [0, 2, 5, 8], [0, 2, 5, 8]),
        ("One two [three.\n\nFour] five six.", [0, 2, 5], [0, 2, 5]),
        ("One two [three. Four] five six.", [0, 5], [0, 2, 5]),
        ("One two [three.] Four five.", [0, 5], [0, 2, 5]),
        ("One two [three four] five six.", [0, 5], [0, 5]),
        ("First one.\nSecond one.\n[Cut this.]\nThird one.", [0, 3, 6, 9], [0, 3, 6, 9]),
    ],
)
def test_a_cut_keeps_the_bounds(marked, paragraphs, sentences):
    kept = without_brackets(marked)
    # A fitted folder tokenizes the text again.
    (stored,) = tokenize(kept.text, tokenizer=English())
    for text in (kept, detached(kept), stored):
        assert bounds(text) == (paragraphs, sentences)


def test_a_second_cut_keeps_the_bounds_of_the_first():
    once = detached(without_brackets("One two [three. Four] five six seven."))
    assert bounds(detached(once[once.positions != 2])) == ([0, 5], [0, 2, 5])


def test_the_licence_between_two_books_is_not_their_text():
    book = (
        "The Project Gutenberg eBook of X\n\n*** START OF THE PROJECT GUTENBERG EBOOK X ***\n\n{}"
        "\n\n*** END OF THE PROJECT GUTENBERG EBOOK X ***\n\nGive to Project Gutenberg.\n\n"
    )
    (text,) = tokenize(book.format("First book.") + book.format("Second book."))
    assert text.text == "First book.\n\nSecond book."
    assert text.excerpt()[1].tolist() == [0, 6, 10, 13, 20, 24]
    assert detached(text[1:4]).document.text == "book.\n\nSecond"
