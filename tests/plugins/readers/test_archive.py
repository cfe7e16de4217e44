"""A ZIP archive is read like a folder."""

import zipfile

import pytest

from made_files import docx, outcomes, packed, refusal, run


def listing(parts, name="course_2024.zip"):
    return [(d.id.removeprefix(f"{name}/"), d.author) for d in outcomes(name, packed(parts))]


def test_authors_order_and_hidden_files():
    parts = {
        "all/bob/10.txt": "a",
        "all/bob/2.DOCX": docx(f"<w:p>{run('b')}</w:p>"),
        "all/ann/": "",
        "all/ann/drafts/2.txt": "c",
        "all/Cy_Essay.txt": "d",
        "all/Di_upload.zip": packed({"my_essay.txt": "e"}),
        "all/ann/~$essay.docx": "lock",
        "__MACOSX/all/._a.txt": "fork",
    }
    assert listing(parts) == [
        ("all/ann/drafts/2.txt", "ann"),
        ("all/bob/2.DOCX", "bob"),
        ("all/bob/10.txt", "bob"),
        ("all/Cy_Essay.txt", "Cy"),
        ("all/Di_upload.zip/my_essay.txt", "Di"),
    ]


def test_odd_paths_stay_inside_the_archives_name():
    assert listing({"../ann\\a.txt": "a", "/bob/b.txt": "b"}) == [
        ("ann/a.txt", "ann"),
        ("bob/b.txt", "bob"),
    ]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Dvořáková_Úvaha.txt", "utf-8"),
        ("Иванова_Сочинение о весне.txt", "cp866"),
        ("Müller_Aufsatz über Bäume.txt", "cp850"),
        ("Yılmaz_Şehir ve deniz.txt", "cp857"),
        ("Dvořáková_Úvaha o jaře.txt", "cp852"),
        ("王小明_我的第一篇作文.txt", "gbk"),
    ],
)
def test_names_in_an_unmarked_encoding(name, encoding):
    stand_in = b"x" * len(name.encode(encoding))
    data = packed({stand_in.decode(): "a"}).replace(stand_in, name.encode(encoding))
    (document,) = outcomes("a.zip", data)
    assert document.id == f"a.zip/{name}"
    assert ["a guess" in note for note in document.warnings] == [True] * (encoding != "utf-8")


def test_a_bad_member_is_named_and_the_rest_are_read():
    parts = {"a.docx": "broken", "b.txt": "changed", "c.txt": "good"}
    data = packed(parts, zipfile.ZIP_STORED).replace(b"changed", b"CHANGED")
    broken, damaged, good = outcomes("a.zip", data)
    assert str(broken).startswith("a.zip/a.docx: not a readable DOCX")
    assert str(damaged) == "a.zip/b.txt: the packed data is damaged."
    assert good.text == "good"


def test_a_locked_member():
    data = bytearray(packed({"a.txt": "a"}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    assert "password" in refusal("a.zip", bytes(data))
