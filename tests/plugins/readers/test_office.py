"""Word, LibreOffice and RTF: the body as it now reads."""

import pytest

import quillprint as qp
from made_files import docx, odt, outcomes, refusal, run, text_of
from office_files import links, pptx, seen, shape, slide_run, word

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


def test_deleted_text_that_stands_between_marks_in_an_odt():
    changes = "".join(
        f'<text:changed-region text:id="{name}"><text:{kind}/></text:changed-region>'
        for name, kind in [("a", "deletion"), ("b", "insertion"), ("c", "deletion")]
    )
    start, end = (f'<text:change-{side} text:change-id="{{}}"/>' for side in ("start", "end"))
    body = f"""<text:tracked-changes>{changes}</text:tracked-changes><text:p>I {start.format("a")}
        do <text:span>not</text:span> much {end.format("a")}{start.format("b")}quite
        {end.format("b")}like {start.format("c")}it.</text:p>"""
    assert text_of("a.odt", odt(body)) == "I quite like it."


@pytest.mark.parametrize(("fill", "boxed"), [(0x402010, "Black, white."), (0xFFFFFF, "Black,")])
def test_an_rtf_text_box_follows_the_body_and_is_judged_by_its_fill(fill, boxed):
    box = rb"{\shp{\*\shpinst{\sp{\sn fillColor}{\sv %d}}{\shptxt Black, \cf1 white.}}}" % fill
    head = rb"{\rtf1{\colortbl;\red255\green255\blue255;}{\header %s}" % box
    assert text_of("a.rtf", head + b"One " + box + b"two.}") == f"One two.\n\n{boxed}"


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


PROSE = "In 1987 the ferry left the island a little after six, and nobody on deck had much to say."
REFERENCE = "Lee, A. (2020). The tides of the northern islands. London: Harbour Press."


def paragraphs(*texts):
    return "".join(f"<w:p>{run(text)}</w:p>" for text in texts)


def field(instruction, result):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{separate}{result}{end}"


def control(properties, content):
    return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


BIBLIOGRAPHY = '<w:docPartObj><w:docPartGallery w:val="Bibliographies"/></w:docPartObj>'
ENTRIES = f"{run('Why? ')}{field('PAGEREF a', run('3'))}</w:p><w:p>{run('Methods 7')}"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (
            f'<w:p><w:pPr><w:framePr w:dropCap="drop"/></w:pPr>{run("W")}</w:p>'
            + paragraphs("hen we"),
            "When we",
        ),
        (
            f"<w:p>{run('Soon ')}<w:r><mc:AlternateContent><mc:Choice>"
            '<w16se:symEx w16se:char="1F642"/></mc:Choice><mc:Fallback><w:t>🙂</w:t>'
            "</mc:Fallback></mc:AlternateContent></w:r></w:p>",
            "Soon 🙂",
        ),
        (f"<w:p>{field(' TOC ', ENTRIES)}</w:p>{paragraphs('Chapter 1')}", "Chapter 1"),
        (f"<w:p>{field(' REF a ', run('Table 1'))}</w:p>", "Table 1"),
        (f"<w:p>{field(' TOC ', run(PROSE))}</w:p>", PROSE),
        (control(BIBLIOGRAPHY, paragraphs("Works Cited", REFERENCE, PROSE)), PROSE),
        (control("<w:showingPlcHdr/>", paragraphs("Type here.")) + paragraphs("a"), "a"),
        (control("<w:showingPlcHdr/>", paragraphs(PROSE * 9)), PROSE * 9),
    ],
)
def test_what_word_writes_itself_is_told_from_the_authors_text(body, text):
    assert text_of("a.docx", word(body)) == text


@pytest.mark.parametrize(("entries", "is_named"), [(0, True), (20, False)])
def test_a_bibliography_that_is_mostly_prose_is_named_as_a_disguise(entries, is_named):
    body = control(BIBLIOGRAPHY, paragraphs(*[PROSE] * 6, *[REFERENCE] * entries))
    (document,) = outcomes("a.docx", word(body))
    assert document.text == "\n\n".join([PROSE] * 6)
    assert ["114 words of prose" in each for each in document.warnings] == [True] * is_named
    (pair,) = qp.reuse(document, document.text)
    assert ["bibliography" in name for name in pair.disguises] == [True] * is_named


@pytest.mark.parametrize(
    ("name", "part"),
    [
        ("c.html", '<p>Inner é <span style="color:white">x</span>'),
        ("c.rtf", r"{\rtf1 Inner \'e9 {\v x}}"),
        ("c.docx", word(f"<w:p>{run('Inner é ')}{run('x', '<w:vanish/>')}</w:p>")),
        (
            "c.mht",
            'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n--b\n'
            "Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n"
            "<p>Inner &eacute; <i style=3D'display:none'>x</i>\n--b--",
        ),
    ],
    ids=["html", "rtf", "docx", "mht"],
)
def test_a_part_embedded_in_a_docx_is_read_in_its_place(name, part):
    parts = {"word/_rels/document.xml.rels": links(("aFChunk", name)), f"word/{name}": part}
    body = paragraphs("Before") + '<w:altChunk r:id="r0"/>' + paragraphs("After")
    assert seen("a.docx", word(body, parts=parts)) == ("Before\n\nInner é\n\nAfter", ["x"])


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (r"\mac th\'8e", "thé"),
        (r"\pc th\'82", "thé"),
        (r"\mac{\fonttbl{\f0\fcharset88 T;}}\f0 k\'f3\'cb", "kůň"),
        (r"\ansicpg10007 \'e4\'e0", "да"),
        (r"{\fonttbl{\f0\cpg1251 T;}}\f0 \'e4\'e0", "да"),
        (r"{\upr{??}{\*\ud{\u1076?\u1072?}}} a{\info{\upr{\title ?}{\*\ud{\title b}}}}", "да a"),
        (r"{\field{\*\fldinst{ TOC }}{\fldrslt Aims\tab 2\par Ends\tab 9\par}}Body", "Body"),
        (r"\pard\dropcapli3\dropcapt1 W\par\pard hen\par we", "When\n\nwe"),
    ],
)
def test_rtf_from_other_systems_and_with_words_devices(body, text):
    assert text_of("a.rtf", "{\\rtf1" + body + "}") == text


@pytest.mark.parametrize("name", ["a.pptx", "slides"])
def test_slides_are_read_in_their_order_without_footers_and_unshown_ones(name):
    footer = shape(slide_run("Course"), placeholder='<p:ph type="ftr"/>')
    first = shape(slide_run("On") + slide_run("e") + "<a:br/>" + slide_run("line")) + footer
    slides = [first, shape(slide_run("Spare")), shape(slide_run("Two"))]
    (document,) = outcomes(name, pptx(slides, layout=shape(slide_run("Click")), unshown=[1]))
    assert (document.text, document.hidden) == ("One\nline\n\nTwo", ())
    assert "not to be shown are left out: 1" in document.warnings[0]
