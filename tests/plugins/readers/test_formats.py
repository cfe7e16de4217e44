"""Every format gives the same text for the same writing."""

import pytest

import quillprint as qp
from invented import prose
from made_files import in_every_format, outcomes, packed, refusal, text_of
from quillprint.reports.destination import SIGNATURE

TEXTS = {
    "en": [
        "The café was “closed”, so we walked on & on, down to the river and back.",
        "It rained; nobody came.",
    ],
    "cs": ["Příliš žluťoučký kůň úpěl.", "Šel domů, protože pršelo."],
    "ru": ["Мы ещё долго шли вдоль реки.", "Никто не пришёл."],
    "zh": ["他说：“我们走吧。”", "雨下了一整天，谁也没有来。"],
}
FILES = in_every_format(TEXTS["en"])


@pytest.mark.parametrize("language", TEXTS)
def test_every_format_gives_the_same_text(language):
    files = in_every_format(TEXTS[language])
    texts = {suffix: text_of(f"a.{suffix}", data) for suffix, data in files.items()}
    assert texts == dict.fromkeys(files, "\n\n".join(TEXTS[language]))


def test_every_format_gives_the_same_words_for_a_long_text():
    text = prose(1, words=3000)
    for suffix, data in in_every_format(text.strip().split("\n\n")).items():
        assert text_of(f"a.{suffix}", data).split() == text.split(), suffix


@pytest.mark.parametrize("suffix", ["pdf", "rtf", "docx", "odt", "epub", "zip"])
@pytest.mark.parametrize("name", ["essay", "essay.doc", "essay.txt"])
def test_a_file_under_another_name_is_known_by_its_content(suffix, name):
    assert text_of(name, FILES[suffix]) == "\n\n".join(TEXTS["en"])


@pytest.mark.parametrize("suffix", FILES)
def test_an_empty_file_is_named(suffix):
    assert "no text" in refusal(f"a.{suffix}", b"")


@pytest.mark.parametrize("suffix", ["docx", "odt", "epub", "zip", "xml", "fb2", "rtf", "jsonl"])
def test_a_file_cut_short_is_refused_and_not_half_read(suffix):
    refusal(f"a.{suffix}", FILES[suffix][:-25])


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("scan.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(40), "a picture"),
        ("old.doc", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(40), "Save it as DOCX"),
        ("locked.docx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(40), "password"),
        ("marks.xlsx", packed({"[Content_Types].xml": "", "xl/workbook.xml": ""}), "workbook"),
        ("notes.docx", b"Only text.", "not a readable DOCX"),
        ("hollow.docx", packed({"a": "b"}), "word/document.xml is missing"),
        ("notes.pdf", b"Only text.", "not a readable PDF"),
        ("notes.eml", b"Only text.", "not an e-mail"),
        ("report.html", SIGNATURE.encode() + b"<p>Text", "a quillprint report"),
        ("data.xml", b"<rows><row>1</row></rows>", "root <rows>"),
    ],
)
def test_what_cannot_be_read_is_named_with_the_cause(name, data, cause):
    assert cause in refusal(name, data)


def test_other_projects_files(data):
    expected = {
        "comments.docx": "Ouch.",
        "footnotes.docx": "Ouch.",
        "strict-format.docx": "Test",
        "tables.docx": "Above\n\nTop left\n\nTop right",
        "text-box.docx": "Datum plane",
        "alice.epub": "Down The Rabbit-Hole\n\nAlice was beginning to get very tired of sitting",
        "poem.fb2": "Verse\nMore verse",
        "raw_text.odt": "with tabs and multiple spaces",
        "multicolumn.pdf": "Nam feugiat lacus vel est.",
        "pdflatex-4-pages.pdf": "you will get no information. Really?",
        "raw_text.rtf": "where http://hipsum.co comes in handy.",
    }
    refused = {
        "empty.docx": "no text",
        "epigraph.fb2": "no text",
        "grayscale-image.pdf": "scanned",
        "libreoffice-writer-password.pdf": "password",
    }
    for path in sorted((data / "formats").glob("*/*")):
        (found,) = outcomes(path.name, path.read_bytes())
        if path.name in refused:
            assert isinstance(found, qp.InputError)
            assert refused[path.name] in str(found)
        else:
            assert expected.get(path.name, "") in found.text
            assert "ELTeC" not in found.text
