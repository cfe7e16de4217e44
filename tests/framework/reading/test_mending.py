"""Garbled text is mended with a warning, and clean text is left alone. The texts are made up."""

import json

import ftfy
import pytest

from made_files import outcomes
from quillprint.reading.mending import count_garbled, mend

TEXTS = {
    "en": "I don’t know, and she doesn’t either, so we won’t go to the café.",
    "one quote": "There was one curly quote in the whole of it, and we didn’t see it.",
    "de": "Die Bäume blühen früh, und über der Straße hängt schon der Duft.",
    "fr": "Il était déjà tard quand nous sommes rentrés à la maison.",
    "cs": "Když jsme se večer vraceli domů, už se stmívalo. Šťastný pes běžel před námi.",
    "tr": "Akşam eve dönerken hava kararmıştı. İhtiyar köpeğimiz önümüzde koşuyordu.",
    "ru": "Когда мы вечером возвращались домой, уже темнело.",
    "el": "Όταν γυρίζαμε το βράδυ στο σπίτι, είχε ήδη σκοτεινιάσει.",
    "zh": "我们晚上回家的时候，天已经黑了。",
}


@pytest.mark.parametrize("times", [1, 30])
@pytest.mark.parametrize("stray", ["’", "é", "\xa0"])
@pytest.mark.parametrize("language", TEXTS)
def test_a_stray_byte_costs_no_other_character(language, stray, times):
    text = " ".join([TEXTS[language]] * times)
    data = text.encode() + f" a{stray}b ".encode("cp1252") + text.encode()
    (document,) = outcomes("a.txt", data)
    assert document.text == f"{text} a{stray}b {text}"
    assert document.warnings == (
        "a.txt: is UTF-8 with stray bytes, first in line 1. They were mended.",
    )


@pytest.mark.parametrize(
    ("language", "code_page"),
    [("en", "cp1252"), ("en", "mac-roman"), ("de", "cp1252"), ("cs", "latin-1"), ("zh", "latin-1")],
)
def test_text_that_was_saved_garbled_is_mended_in_any_format(language, code_page):
    garbled = TEXTS[language].encode().decode(code_page)
    for name, data in [("a.txt", garbled), ("a.jsonl", json.dumps({"text": garbled}))]:
        (document,) = outcomes(name, data)
        assert document.text == TEXTS[language]
        assert "They were mended" in document.warnings[0]
    assert count_garbled(garbled) >= 3
    assert count_garbled(TEXTS[language]) == 0


def test_a_stray_byte_after_a_byte_order_mark_or_a_character_cut_in_half():
    (marked,) = outcomes("a.txt", "We didn".encode("utf-8-sig") + b"\x92t go.")
    (cut,) = outcomes("a.txt", TEXTS["ru"].encode()[:-2])
    assert (marked.text, cut.text[:-1]) == ("We didn’t go.", TEXTS["ru"][:-2])
    assert "stray bytes" in marked.warnings[0]
    assert "stray bytes" in cut.warnings[0]


def test_what_cannot_be_mended_is_named():
    garbled = TEXTS["cs"].encode().decode("cp852")
    (document,) = outcomes("a.txt", garbled)
    assert document.text == garbled
    assert "cannot be mended" in document.warnings[0]


def test_a_garbled_line_late_in_a_long_text():
    clean = (TEXTS["en"] + "\n") * 2000
    assert mend(clean + TEXTS["de"].encode().decode("cp1252"))[0] == clean + TEXTS["de"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_one_garbled_row_costs_a_table_no_other(encoding):
    rows = [TEXTS["de"]] * 50 + [TEXTS["de"].encode().decode("cp1252")]
    documents = outcomes("a.csv", "\n".join(["text", *rows]).encode(encoding))
    assert [document.text for document in documents] == [TEXTS["de"]] * 51
    assert [len(document.warnings) for document in documents] == [0] * 50 + [1]


@pytest.mark.parametrize(
    ("text", "code_page"),
    [
        ("Ăştia sunt băieţii care au venit ieri la şcoală şi au rămas până târziu. ", "cp1250"),
        ("Er sagte ‚Äpfel‘, später „groß“ und ‚Änderung‘, und aß draußen vor der Tür. ", "cp1252"),
        ("Úžas! ÚŽASNÉ, řekl, a už se těšil, až příští léto uvidí moře. ", "cp1250"),
    ],
    ids=["ro", "de", "cs"],
)
def test_what_only_looks_garbled_is_left_alone(text, code_page):
    for encoding in (code_page, "utf-8"):
        (document,) = outcomes("a.txt", (text * 9).encode(encoding))
        assert document.text == text * 9
        assert "garbled" not in str(document.warnings)


def test_the_code_page_of_a_few_words_is_called_a_guess():
    (document,) = outcomes("a.txt", "Ťažký deň mali tí ľudia.".encode("cp1250"))
    assert "is a guess" in document.warnings[0]


@pytest.mark.parametrize("encoding", ["latin-1", "cp1251", "mac-roman", "cp437"])
@pytest.mark.parametrize("line", ["Don’t go.", "Příliš žluťoučký kůň", "Всё хорошо", "老船夫每天"])
def test_one_garbled_line_is_found_among_clean_ones(line, encoding):
    clean = "Старый паромщик čeká u přívozu.\n" * 20
    garbled = line.encode().decode(encoding)
    assert mend(f"{clean}{garbled}\n{clean}")[0] == f"{clean}{ftfy.fix_encoding(garbled)}\n{clean}"
