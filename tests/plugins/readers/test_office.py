"""Word, LibreOffice and RTF: the body as it now reads."""

import pytest

import quillprint as qp
from made_files import docx, odt, outcomes, refusal, run, text_of

BOX = f"<w:txbxContent><w:p>{run('Boxed.')}</w:p></w:txbxContent>"
CONTENTS = '<w:docPartObj><w:docPartGallery w:val="Table of Contents"/></w:docPartObj>'


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (
            f"<w:p>{run('I ')}<w:del><w:r><w:delText>hate</w:delText><w:br/></w:r></w:del>"
            f"<w:ins>{run('like')}</w:ins>{run(' it.')}</w:p>",
            "I like it.",
        ),
        (
            f"<w:p><w:moveFrom>{run('A ')}</w:moveFrom>{run('B ')}"
            f"<w:moveTo>{run('A')}</w:moveTo></w:p>",
            "B A",
        ),
        (
            f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('One ')}</w:p>"
            f"<w:p>{run('paragraph.')}</w:p>",
            "One paragraph.",
        ),
        (f"<w:p>{run('co')}{run('x', '<w:vanish/>')}{run('py')}</w:p>", "copy"),
        ("<w:p>" + run("shown", '<w:vanish w:val="0"/>') + "</w:p>", "shown"),
        (
            f"<w:p><w:commentRangeStart/>{run('Text')}<w:r><w:commentReference/></w:r>"
            "<w:r><w:instrText>PAGE</w:instrText></w:r></w:p>",
            "Text",
        ),
        (
            f"<w:tbl><w:tr><w:tc><w:p>{run('a')}</w:p></w:tc>"
            f"<w:tc><w:p>{run('b')}</w:p></w:tc></w:tr></w:tbl>",
            "a\n\nb",
        ),
        (
            "<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>a</w:t><w:noBreakHyphen/>"
            "<w:t>b</w:t><w:softHyphen/><w:t>c</w:t><w:tab/><w:t>d</w:t><w:br/><w:t>e</w:t>"
            "</w:r></w:p>",
            "a-bc\td\ne",
        ),
        (
            f"<w:p>{run('Whole ')}<w:r><mc:Choice>{BOX}</mc:Choice><mc:Fallback>{BOX}"
            f"</mc:Fallback></w:r>{run('sentence.')}</w:p>",
            "Whole sentence.\n\nBoxed.",
        ),
        (
            f"<w:sdt><w:sdtPr>{CONTENTS}</w:sdtPr><w:p>{run('Contents')}</w:p></w:sdt>"
            f"<w:sdt><w:p>{run('Answer')}</w:p></w:sdt>",
            "Answer",
        ),
    ],
)
def test_docx(body, text):
    assert text_of("a.docx", docx(body)) == text


def test_a_part_of_a_docx_that_is_not_read_is_said():
    (document,) = outcomes("a.docx", docx(f"<w:p>{run('a')}</w:p><w:altChunk/>"))
    assert "not read" in document.warnings[0]


def test_odt():
    body = """<text:tracked-changes><text:p>deleted</text:p></text:tracked-changes>
        <text:h>Title</text:h>
        <text:p>One<text:s text:c="999999999"/>t<text:span>w</text:span>o<text:note><text:p>note
        </text:p></text:note><office:annotation><text:p>comment</text:p></office:annotation>
        <draw:text-box><text:p>Boxed.</text:p></draw:text-box>
        three<text:line-break/>four</text:p>"""
    assert text_of("a.odt", odt(body)) == "Title\n\nOne two three\nfour\n\nBoxed."


def test_a_locked_odt():
    assert "password" in refusal("a.odt", odt("", "<m:encryption-data/>"))


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (r"\ansicpg1250 k\'f9\'f2", "kůň"),
        (r"{\fonttbl{\f0 A;}{\f1\fcharset204 B;}}\f0 \'e9 {\f1 \'e4\'e0} \'e9", "é да é"),
        (r"\ansicpg936 \'c4\'e3\'ba" + "\n" + r"\'c3", "你好"),
        (r"\u269\'63\u-10179?\u-8704?{\uc2\u20320\'c4\'e3}\uc0\u269 aj", "č😀你čaj"),
        (r"\uc0\u1076 \u1072  1\uc1\u1076" + "\n" + r"?\u1072\'3f\\'41", "да 1да\\'41"),
        (r"half\u-10179?", "half\ufffd"),
        (r"I {\deleted hate }{\revised like }\v hidden \v0 it", "I like it"),
        (r"{\header Head}a{\footnote note}{\*\annotation c}\cell b\row", "a\n\nb"),
        (r'{\field{\*\fldinst{HYPERLINK "http://example.org"}}{\fldrslt{ link}}}', "link"),
        (r"a{\pict\bin3 }{}}b \{\\\} \ldblquote c\-d\rdblquote\line e", "ab {\\} “cd”\ne"),
    ],
)
def test_rtf(body, text):
    assert text_of("a.rtf", "{\\rtf1\\ansi " + body + "}") == text


@pytest.mark.parametrize("start", ["", "\ufeff"])
@pytest.mark.parametrize("text", ["Café, isn’t it?", "Привет, мир.", "你好，世界。", "A 🙂"])
def test_rtf_with_unescaped_utf8(start, text):
    body = rf"{text} \'e9\u233é\u8212 — {{\v скрыто}}end"
    assert text_of("a.rtf", rf"{start}{{\rtf1\ansi\ansicpg1252 {body}}}") == f"{text} éé— end"


@pytest.mark.parametrize(
    ("page", "text"), [(1252, "Café, isn’t it?"), (1251, "Привет, мир."), (936, "你好，世界。")]
)
def test_rtf_with_unescaped_bytes_of_its_own_code_page(page, text):
    assert text_of("a.rtf", rf"{{\rtf1\ansi\ansicpg{page} {text}}}".encode(f"cp{page}")) == text


@pytest.mark.parametrize(
    ("declared", "body", "given"),
    [
        *(
            (rb"\ansicpg1251", body, given)
            for body in ("Привет".encode("cp1251"), "Привет".encode(), rb"\'cf\'f0\'e8\'e2\'e5\'f2")
            for given in ("utf-8", "cp1251", "cp1250")
        ),
        *(
            (declared, "Привет".encode("koi8-r"), "koi8-r")
            for declared in (b"", rb"\ansicpg9", rb"\ansicpg1252")
        ),
    ],
)
def test_a_named_encoding_replaces_only_a_doubtful_page_of_rtf(tmp_path, declared, body, given):
    (tmp_path / "a.rtf").write_bytes(rb"{\rtf1\ansi%s %s}" % (declared, body))
    assert qp.read(tmp_path, encoding=given)[0].text == "Привет"
