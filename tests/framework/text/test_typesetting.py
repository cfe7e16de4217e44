"""Text as people type and save it gives the same words, sentences and features."""

import re
import textwrap
import unicodedata

import pytest

import quillprint as qp
from passages import PASSAGES, SERVED, cut, words
from quillprint_plugins.languages.generic import Generic


def everything(text, language=None):
    tokens = cut(text, language)
    layers = tokens.layer("form").strings(), tokens.characters().strings()
    return *layers, tokens.sentences.tolist(), tokens.paragraphs.tolist()


def test_turkish_has_two_letters_i():
    assert words("İÇİN için İçin IŞIK ışık Işık") == ["için"] * 3 + ["ışık"] * 3


@pytest.mark.parametrize("code", PASSAGES)
def test_decomposed_text_is_the_same_text(code):
    assert everything(unicodedata.normalize("NFD", PASSAGES[code])) == everything(PASSAGES[code])


@pytest.mark.parametrize("text", ["καλημέρα κόσμε", "שָׁלוֹם עוֹלָם", "नमस्ते दुनिया", "բարեւ աշխարհ"])
def test_words_keep_their_combining_marks(text):
    assert words(text) == unicodedata.normalize("NFC", text).split()


UNSPACED = [
    "私 は 学校 で 新しい ゲーム を 作る",
    "วัน นี้ อากาศ ดี มาก เรา จึง ไป เดิน เล่น",
    "ខ្ញុំ ចូលចិត្ត អាន សៀវភៅ",
    "ຂ້ອຍ ມັກ ອ່ານ ປຶ້ມ",
    "ကျွန်တော် စာအုပ် ဖတ် တယ်",
]


@pytest.mark.parametrize("spaced", UNSPACED)
def test_scripts_without_spaces_have_words_however_they_are_typeset(spaced):
    text = spaced.replace(" ", "")
    wrapped = "\r\n".join(re.findall(r"\w\W*", text))
    for typeset in (text, unicodedata.normalize("NFD", text), wrapped, "\u200b".join(text)):
        assert words(typeset) == spaced.split()


@pytest.mark.parametrize("tokenizer", [Generic(segment=False), Generic(edition=1)])
def test_single_letters_on_request(tokenizer):
    (tokens,) = tokenizer.tokenize([qp.Document("text", "学校でゲーム")])
    assert tokens.words().strings() == list("学校でゲーム")


def test_the_first_edition_folds_nothing_new():
    text = "ＡＢＣ καὶ δ᾽ كَتَبَ; τί;"
    (tokens,) = Generic(edition=1).tokenize([qp.Document("text", text)])
    assert tokens.layer("form").strings() == ["ＡＢＣ", "καὶ", "δ", "᾽", "كَتَبَ", ";", "τί", ";"]


@pytest.mark.parametrize("mark", "᾽᾿’ʼ΄\u0313")
@pytest.mark.parametrize("space", ["", " "])
def test_greek_elision_is_an_apostrophe(mark, space):
    text = "ὁ δ{}ἐπὶ τὸν ποταμόν"
    assert everything(text.format(mark + space)) == everything(text.format("'" + space))


@pytest.mark.parametrize("mark", ";\u037e")
@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Πού είναι το πλοίο; Έφυγε το 2020; Ναι.", 3),
        ("τί λέγεις; οὐκ οἶδα.", 2),
        ("«Πού είναι το πλοίο;» ρώτησε ο γέρος.", 1),
        ("The word is λόγος; Plato uses it often.", 1),
    ],
)
def test_the_greek_question_mark_ends_a_sentence(text, count, mark):
    assert len(cut(text.replace(";", mark)).sentences) - 1 == count


@pytest.mark.parametrize(
    "text",
    [
        "don't don’t don´t donʼt",
        "ещё еще ЕЩЁ еще\u0308 еще\u0301",
        "уже уже\u0301 у\u0301же",
        "ինչու ինչո՞ւ ինչո՜ւ",
        "كتاب كتـــاب كِتَابٌ ﻛﺘﺎﺏ",
        "καί καὶ κα\u03b9\u0300 κα\u1f77",
        "abc ＡＢＣ ａｂｃ",
        "ガイド ｶﾞｲﾄﾞ",
        "office of\u00adfice of\u200bfice oﬃce o\u2060ffice of\u00ad\r\nfice",
    ],
)
def test_spellings_of_one_word(text):
    found = words(text)
    assert len(found) == len(text.replace("\r\n", "").split())
    assert len(set(found)) == 1


def test_russian_in_the_spelling_before_1918():
    old = "Онъ сказалъ, что въ Россіи всѣ уже знаютъ объ этомъ объявленіи."
    assert words(old) == words("Он сказал, что в России все уже знают об этом объявлении.")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("width", [23, 40, 61, 72])
@pytest.mark.parametrize("code", [*SERVED, "de", "ja"])
def test_hard_wrapping_is_not_style(code, width, line_end):
    extra = {"en": " A well-known, good-for-nothing so-and-so--he left.", "ru": " Из-за кого-то."}
    quoted = f"“{PASSAGES[code]}”" + extra.get(code, "") * 5
    paragraphs = [PASSAGES[code], quoted, PASSAGES[code][:30], PASSAGES[code]]
    wrapped = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in paragraphs)
    assert everything(wrapped.replace("\n", line_end)) == everything("\n\n".join(paragraphs))


@pytest.mark.parametrize("quotes", ["“”", "„“", "«»", "»«"])
def test_the_shape_of_quotes_is_not_style(quotes):
    text = "He said, {0}Go home.{1} Then he left... {0}Why?{1} she asked -- and {0}so{1} it was."
    typeset = text.format(*quotes).replace("...", "…").replace("--", "—")
    assert everything(typeset) == everything(text.format('"', '"'))


HEADER = """The Project Gutenberg eBook of A Made-Up Book

This eBook is for the use of anyone anywhere.

*** START OF THE PROJECT GUTENBERG EBOOK A MADE-UP
BOOK ***

Produced by Nobody at All

"""
LICENCE = """

End of the Project Gutenberg EBook of A Made-Up Book

*** END OF THE PROJECT GUTENBERG EBOOK A MADE-UP BOOK ***

Terms of the Project Gutenberg licence stand here.

So does its last line.
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_gutenbergs_header_and_licence_are_not_the_authors(line_end):
    tokens = cut((HEADER + PASSAGES["cs"] + LICENCE).replace("\n", line_end))
    assert tokens.text == PASSAGES["cs"]
    assert tokens.lexicon.tokenizer.language == "cs"
    assert ["Gutenberg" in warning for warning in tokens.document.warnings] == [True]


def test_gutenbergs_header_can_be_kept():
    text, keep = HEADER + "Book one." + LICENCE, {"use": "english", "keep_gutenberg": True}
    tokenizer = qp.load_recipe("tokens", {"tokenizer": keep}).tokenizer
    (tokens,) = tokenizer.tokenize([qp.Document("book", text)])
    assert (tokens.text, tokens.document.warnings) == (text.strip(), ())


def test_books_in_one_file_and_text_before_them_are_all_kept():
    text = "My note.\n\n" + "".join(HEADER + f"Book {name}." + LICENCE for name in ("one", "two"))
    assert words(text) == ["my", "note", "book", "one", "book", "two"]


def test_a_mention_of_gutenberg_is_the_authors():
    document = qp.Document("essay", "On PROJECT GUTENBERG.\n\nEnd of Project Gutenberg? Hardly.")
    assert document.own_ranges == ((0, len(document.text)),)
    assert not document.warnings


def hyphenated(text, hyphen, line_end):
    """Set a text in lines of about 30 characters, breaking long words at the margin."""
    lines, line = [], ""
    for word in text.split():
        if len(line) + len(word) < 30:
            line += f"{word} "
        elif re.fullmatch(r"\w{6,}", word) and word[4:].islower():
            lines.append(line + word[:4] + hyphen)
            line = f"{word[4:]} "
        else:
            lines.append(line.rstrip())
            line = f"{word} "
    return line_end.join([*lines, line])


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \n  "])
@pytest.mark.parametrize("hyphen", "-\u2010¬\xad")
@pytest.mark.parametrize("code", ["cs", "en", "ru", "tr", "de"])
def test_hyphenation_is_not_style(code, hyphen, line_end):
    text = " ".join(f"{'la ' * shift}{PASSAGES[code]}" for shift in range(9))
    typeset = hyphenated(text, hyphen, line_end)
    assert typeset.count(hyphen + line_end) > 2
    assert everything(typeset)[:3] == everything(text)[:3]
    assert words(unicodedata.normalize("NFD", typeset)) == words(text)


def test_a_compound_at_a_line_end_keeps_its_hyphen():
    assert words("It is a well-\nknown fact.") == words("It is a well-known fact.")
    text = "An example, an exam-\nple, a half-hearted and half-\nhearted one."
    assert words(text) == words("An example, an example, a half-hearted and half-hearted one.")


def test_hyphens_are_judged_by_their_own_text_alone():
    texts = ["It is an exam-\nple of it.", "It is an example of it."]
    assert qp.tokenize(texts)[0].words.tolist() == qp.tokenize(texts[0])[0].words.tolist()


@pytest.mark.parametrize("language", ["zh", "xx"])
def test_radicals_from_a_pdf_are_the_characters_that_they_look_like(language):
    text = "一个大人在长江西边看见了日出。"
    printed = text.translate(str.maketrans("一大人长西见日", "⼀⼤⼈⻓⻄⻅⽇"))
    assert everything(printed, language) == everything(text, language)


def test_russian_stress_typed_with_other_letters():
    assert words("бóльшая всѐ ужé", "ru") == ["большая", "все", "уже"]


@pytest.mark.parametrize("word", ["col·lecció", "צה״ל", "ג׳ון"])
def test_marks_that_belong_to_a_word(word):
    assert words(word) == [word]


def test_a_wrapped_passage_among_long_lines_keeps_its_paragraphs():
    paragraphs = [" ".join([PASSAGES["en"]] * 3)] * 10
    pasted = paragraphs[:7] + [textwrap.fill(paragraph, 70) for paragraph in paragraphs[7:]]
    assert everything("\n\n".join(pasted)) == everything("\n\n".join(paragraphs))


def test_indents_part_wrapped_paragraphs_of_one_line():
    paragraphs = [
        PASSAGES["en"] * 2,
        "This one line is nearly as long as the margin will allow it.",
    ] * 3
    wrapped = [textwrap.fill(paragraph, 70, initial_indent="    ") for paragraph in paragraphs]
    assert everything("\n".join(wrapped)) == everything("\n\n".join(paragraphs))
