"""A document keeps the hash of its file, and what that file says of itself."""

import hashlib

import attrs
import pytest

import quillprint as qp
from made_files import outcomes, packed, run
from office_files import flat_odt, word

FACTS = {
    "author": "Žofie Lee",
    "last_editor": "Bob Fox",
    "created": "2024-03-01T09:30:00",
    "modified": "2024-03-02T10:00:00",
    "program": "Writer 7",
    "editing_seconds": 5400,
}
CORE = """<core><creator>Žofie Lee</creator><lastModifiedBy>Bob Fox</lastModifiedBy>
<created>2024-03-01T09:30:00</created><modified>2024-03-02T10:00:00</modified></core>"""
APP = "<Properties><TotalTime>90</TotalTime><Application>Writer 7</Application></Properties>"
META = """<meta:initial-creator>Žofie Lee</meta:initial-creator><dc:creator>Bob Fox</dc:creator>
<meta:creation-date>2024-03-01T09:30:00.123456789</meta:creation-date>
<dc:date>2024-03-02T10:00:00</dc:date><meta:generator>Writer 7</meta:generator>
<meta:editing-duration>PT1H29M60S</meta:editing-duration>"""
INFO = r"""{\rtf1{\*\generator Writer 7;}{\info{\title T}{\author \u381?ofie Lee}{\operator Bob Fox}
{\creatim\yr2024\mo3\dy1\hr9\min30}{\revtim\yr2024\mo3\dy2\hr10}{\edmins90}}Text}"""
BODY = f"<w:p>{run('Text')}</w:p>"
ESSAY = word(BODY, parts={"docProps/core.xml": CORE, "docProps/app.xml": APP})


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.docx", ESSAY),
        ("a.fodt", flat_odt("<text:p>Text</text:p>", meta=META).encode()),
        (
            "a.odt",
            packed(
                {
                    "content.xml": flat_odt("<text:p>Text</text:p>"),
                    "meta.xml": flat_odt("", "", META),
                }
            ),
        ),
        ("a.rtf", INFO.encode()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_facts_of_an_office_file(name, data):
    (document,) = outcomes(name, data)
    assert (document.text, document.author) == ("Text", None)
    own = {"name": name, "sha256": hashlib.sha256(data).hexdigest()}
    assert attrs.asdict(document.file) == own | FACTS


def test_the_facts_of_a_page_and_of_markdown():
    (page,) = outcomes("a.html", '<meta name="Author" content="Ann"><p>Text')
    (note,) = outcomes("a.md", '---\nauthor: "Ann"\ndate: 2024-03-01\n---\nText')
    assert (page.file.author, note.file.author, note.file.created) == ("Ann", "Ann", "2024-03-01")


@pytest.mark.parametrize("core", ["<broken", "<c><created>1601-01-01T00:00:00Z</created></c>"])
def test_damaged_facts_do_not_cost_the_text(core):
    (document,) = outcomes("a.docx", word(BODY, parts={"docProps/core.xml": core}))
    assert (document.text, document.file.created) == ("Text", None)


def test_a_result_gives_the_hash_of_a_packed_file_beside_that_of_its_text():
    (document,) = outcomes("c.zip", packed({"a.docx": ESSAY}))
    provenance = qp.tokenize([document])[0].to_dict()["provenance"]
    assert provenance["inputs"] == {"c.zip/a.docx": hashlib.sha256(b"Text").hexdigest()}
    own = {"name": "c.zip/a.docx", "sha256": hashlib.sha256(ESSAY).hexdigest()}
    assert provenance["files"] == {"c.zip/a.docx": own | FACTS}
