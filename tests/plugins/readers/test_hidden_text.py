"""Text that a person cannot see is left out and reported, and all other text is read."""

import random

import pytest

import quillprint as qp
from invented import prose
from made_files import epub, outcomes, packed, refusal, run
from office_files import flat_odt, pptx, seen, shape, slide_run, solid, word

HIDDEN, SHOWN = ("one two", ["x"]), ("one x two", [])
WHITE, DARK = '<w:color w:val="FFFFFF"/>', '<w:shd w:val="clear" w:fill="203864"/>'
WORD_STYLES = f"""
<w:style w:type="character" w:styleId="Off"><w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:type="character" w:styleId="White"><w:rPr>{WHITE}</w:rPr></w:style>
<w:style w:type="character" w:styleId="Heir"><w:basedOn w:val="White"/></w:style>
<w:style w:type="character" w:styleId="Filled"><w:rPr><w14:textFill>{solid("000000")}</w14:textFill>
</w:rPr></w:style>
<w:style w:type="character" w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>
<w:style w:type="paragraph" w:styleId="Pale"><w:rPr>{WHITE}</w:rPr></w:style>
<w:style w:type="paragraph" w:styleId="Gone"><w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:type="paragraph" w:styleId="Band"><w:basedOn w:val="Pale"/><w:pPr>{DARK}</w:pPr>
</w:style><w:style w:type="table" w:styleId="Grid"><w:tblStylePr w:type="firstRow">
<w:rPr>{WHITE}</w:rPr><w:tcPr>{DARK}</w:tcPr></w:tblStylePr></w:style>
<w:style w:type="table" w:styleId="Corner"><w:rPr>{WHITE}</w:rPr><w:tblStylePr w:type="nwCell">
<w:tcPr>{DARK}</w:tcPr></w:tblStylePr></w:style>"""


def paragraph(runs, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{runs}</w:p>"


@pytest.mark.parametrize(
    ("properties", "expected"),
    [
        (WHITE, HIDDEN),
        ('<w:color w:val="FAFAF7"/>', HIDDEN),
        ('<w:sz w:val="2"/>', HIDDEN),
        ('<w:w w:val="1"/>', HIDDEN),
        ("<w:vanish/>", HIDDEN),
        ('<w:rStyle w:val="Off"/>', HIDDEN),
        ('<w:rStyle w:val="Heir"/>', HIDDEN),
        ('<w:color w:val="000000" w:themeColor="background1"/>', HIDDEN),
        ('<w:color w:val="000000" w:themeColor="accent2"/>', HIDDEN),
        ('<w:color w:val="000000" w:themeColor="text1" w:themeTint="05"/>', HIDDEN),
        ('<w:color w:val="FFFF00"/><w:highlight w:val="yellow"/>', HIDDEN),
        ('<w:color w:val="203864"/>' + DARK, HIDDEN),
        (WHITE + DARK + '<w:highlight w:val="white"/>', HIDDEN),
        ("<w14:textFill><w14:noFill/></w14:textFill>", HIDDEN),
        ('<w:rStyle w:val="Filled"/>' + WHITE, HIDDEN),
        (WHITE + DARK, SHOWN),
        (WHITE + '<w:shd w:val="solid" w:color="auto" w:fill="FFFFFF"/>', SHOWN),
        (WHITE + '<w:shd w:val="clear" w:fill="FFFFFF" w:themeFill="accent1"/>', SHOWN),
        (WHITE + '<w:highlight w:val="darkBlue"/>', SHOWN),
        ('<w:shd w:val="clear" w:fill="000000"/>', SHOWN),
        ('<w:color w:val="7F7F7F" w:themeColor="background1" w:themeShade="80"/>', SHOWN),
        ('<w:color w:val="FFFF00"/><w:sz w:val="10"/><w:webHidden/>', SHOWN),
        ('<w:rStyle w:val="Off"/><w:vanish w:val="0"/>', SHOWN),
        ('<w:rStyle w:val="White"/><w:color w:val="auto"/>', SHOWN),
        ('<w:rStyle w:val="Loop"/>', SHOWN),
        ('<w:sz w:val="2"/><w:szCs w:val="24"/><w:rtl/>', SHOWN),
        (f"<w:rPrChange><w:rPr>{WHITE}</w:rPr></w:rPrChange>", SHOWN),
    ],
)
def test_a_run_in_word(properties, expected):
    body = paragraph(run("one ") + run("x ", properties) + run("two"))
    assert seen("a.docx", word(body, WORD_STYLES)) == expected


def table(*cells, style=""):
    rows = "".join(f"<w:tr><w:tc>{cell}</w:tc></w:tr>" for cell in cells)
    return f'<w:tbl><w:tblPr><w:tblStyle w:val="{style}"/></w:tblPr>{rows}</w:tbl>'


def box(content, fill):
    text = f"<wps:txbx><w:txbxContent>{content}</w:txbxContent></wps:txbx>"
    return paragraph(f"<w:r><wps:wsp><wps:spPr>{fill}</wps:spPr>{text}</wps:wsp></w:r>")


PALE = paragraph(run("x", WHITE))


@pytest.mark.parametrize(
    ("body", "is_hidden"),
    [
        (paragraph(run("x"), '<w:pStyle w:val="Pale"/>'), True),
        (paragraph(run("x"), '<w:pStyle w:val="Band"/>'), False),
        (paragraph(run("x"), '<w:pStyle w:val="Gone"/>'), True),
        (paragraph(run("x", '<w:rStyle w:val="Off"/>'), '<w:pStyle w:val="Gone"/>'), False),
        (paragraph(run("x"), f"<w:rPr>{WHITE}</w:rPr>"), False),
        (paragraph(run("x", WHITE), DARK), False),
        (table(PALE), True),
        (table(f"<w:tcPr>{DARK}</w:tcPr>{table(PALE)}"), False),
        (table(paragraph(run("x")), style="Grid"), False),
        (table(paragraph(run("x")), style="Corner"), False),
        (table("<w:p/>", paragraph(run("x")), style="Corner"), True),
        (table("<w:p/>", PALE, style="Grid"), True),
        (box(PALE, solid("accent1")), False),
        (box(PALE, solid("FFFFFF")), True),
        (box(PALE, "<a:noFill/>"), True),
        (paragraph('<w:r><wp:anchor behindDoc="1"/></w:r>') + PALE, False),
    ],
)
def test_the_ground_and_the_styles_of_a_paragraph_in_word(body, is_hidden):
    found = seen("a.docx", word(paragraph(run("one")) + body, WORD_STYLES))
    assert found == (("one", ["x"]) if is_hidden else ("one\n\nx", []))


def test_the_defaults_and_the_page_colour_of_word():
    defaults = f"<w:docDefaults><w:rPrDefault><w:rPr>{WHITE}</w:rPr></w:rPrDefault></w:docDefaults>"
    body = paragraph(run("light ") + run("dark", '<w:color w:val="000000"/>'))
    assert seen("a.docx", word(body, defaults)) == ("dark", ["light"])
    black_page = '<w:background w:color="000000"/>'
    assert seen("a.docx", word(body, defaults, black_page)) == ("light", ["dark"])


@pytest.mark.parametrize(
    ("parts", "filler", "properties", "text"),
    [
        ("one two three", "e", WHITE, "one two three"),
        ("one two three", " pad ", '<w:sz w:val="2"/>', "one two three"),
        ("wh ich", "q", '<w:sz w:val="2"/>', "which"),
        ("wh ich", " q ", "<w:vanish/>", "which"),
        ("done .", " pad", WHITE, "done."),
        ("我们 走吧", "的", WHITE, "我们走吧"),
        *[("the ferry left the island a little after six", "e", '<w:sz w:val="2"/>', None)],
    ],
)
def test_words_stay_apart_where_hidden_text_stands_for_a_space(parts, filler, properties, text):
    body = paragraph(run(filler, properties).join(map(run, parts.split())))
    assert seen("a.docx", word(body))[0] == (text or parts)


def test_white_spaces_and_empty_paragraphs_are_no_disguise():
    body = paragraph(run("one") + run(" ", WHITE) + run("two")) + paragraph(run(" ", "<w:vanish/>"))
    assert seen("a.docx", word(body)) == ("one two", [])


def test_a_file_of_hidden_text_alone_is_refused():
    assert "only hidden text" in refusal("a.docx", word(PALE))


def odt_style(name, properties, family="text", parent="", kind="text"):
    return (
        f'<style:style style:name="{name}" style:family="{family}" '
        f'style:parent-style-name="{parent}"><style:{kind}-properties {properties}/></style:style>'
    )


@pytest.mark.parametrize(
    ("properties", "expected"),
    [
        ("", HIDDEN),
        ('fo:color="#000000" text:display="none"', HIDDEN),
        ('fo:color="#000000" fo:font-size="1pt"', HIDDEN),
        ('fo:color="#000000" fo:font-size="10%"', HIDDEN),
        ('fo:color="#000000" draw:opacity="0%"', HIDDEN),
        ('fo:background-color="transparent"', HIDDEN),
        ('fo:background-color="#000080"', SHOWN),
        ('style:use-window-font-color="true" draw:opacity="0%"', SHOWN),
        ('fo:color="#000000" fo:font-size="0.2in"', SHOWN),
    ],
)
def test_a_span_whose_parent_style_is_white_in_libreoffice(properties, expected):
    styles = odt_style("W", 'fo:color="#ffffff"') + odt_style("T", properties, parent="W")
    body = '<text:p>one <text:span text:style-name="T">x </text:span>two</text:p>'
    assert seen("a.fodt", flat_odt(body, styles)) == expected
    parts = {"content.xml": flat_odt(body), "styles.xml": flat_odt("", styles)}
    assert seen("a.odt", packed(parts)) == expected


def test_paragraphs_cells_and_sections_in_libreoffice():
    styles = odt_style("P", 'fo:color="#ffffff"', "paragraph") + odt_style(
        "B", 'fo:color="#000000"'
    )
    styles += odt_style("C", 'fo:background-color="#000000"', "table-cell", kind="table-cell")
    body = """<text:p text:style-name="P">a <text:span text:style-name="B">one</text:span></text:p>
        <table:table-cell table:style-name="C"><text:p text:style-name="P">two</text:p>
        </table:table-cell><text:section text:display="none"><text:p>b</text:p></text:section>
        <text:p><text:hidden-paragraph text:is-hidden="true"/>c</text:p>"""
    assert seen("a.fodt", flat_odt(body, styles)) == ("one\n\ntwo", ["a", "b", "c"])


RTF_HEADER = r"""{\rtf1\ansi{\colortbl;\red255\green255\blue255;\red0\green0\blue128;}
{\stylesheet{\fs24 Normal;}{\s1\cf1 Pale;}{\*\cs10\v Off;}{\*\cs11\sbasedon10 Heir;}}"""


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        *[(words, HIDDEN) for words in (r"\cf1", r"\fs2", r"\v", r"\cs11", r"\s1", r"\cf2\cb2")],
        *[(rf"\cf1\{ground}2", SHOWN) for ground in ("cb", "highlight", "chcbpat", "cbpat")],
        *[(words, SHOWN) for words in (r"\cf1\plain", r"\s1\cf0", r"\cf9", r"\cf1\shading10000")],
    ],
)
def test_a_group_in_rtf(words, expected):
    assert seen("a.rtf", f"{RTF_HEADER} one {{{words} x }}two}}") == expected


def test_cells_and_the_page_in_rtf():
    row = r"\trowd\clcbpat2\cellx9\cellx99\pard\intbl\cf1 one\cell x\cell\row\pard\plain two}"
    assert seen("a.rtf", RTF_HEADER + row) == ("one\n\ntwo", ["x"])
    page = r"{\*\background{\shp{\*\shpinst{\sp{\sn fillColor}{\sv 8388608}}}}}\cf1 one \cf2 x}"
    assert seen("a.rtf", RTF_HEADER + page) == ("one", ["x"])


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        *[
            (style, HIDDEN)
            for style in (
                "color:white", "COLOR: #FFF", "color:rgb(254 254 254)", "color:hsl(0,0%,100%)",
                "color:transparent", "color:rgba(0,0,0,.02)", "opacity:0", "font-size:0",
                "font-size:1px", "font-size:.1em", "font:1pt/2 serif", "display:none",
                "visibility:hidden", "position:absolute;left:-9999px", "--c:#fff;color:var(--c)",
                "color:#000;background:#000", "display:inline-block;width:0;overflow:hidden",
                "color:white!important;color:black", "mso-hide:all",
            )
        ],
        *[
            (style, SHOWN)
            for style in (
                "color:white;background:navy", "color:white;background:url(a.png)",
                "color:white;background-color:var(--unknown)", "color:#999;font-size:x-small",
                "font:700 9pt/1 serif", "opacity:0;animation:fade 1s", "font-size:2vw",
                "color:transparent;background-clip:text", "color:white;text-shadow:0 0 2px #000",
            )
        ],
    ],
)  # fmt: skip
def test_a_span_in_html(style, expected):
    assert seen("a.html", f'<p>one <span style="{style}">x </span>two') == expected
    assert (
        seen("a.html", f"<style>p > .c{{{style}}}</style><p>one <i class=c>x </i>two") == expected
    )


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ("<style>#i{color:#fff} .c{color:#000}</style>", HIDDEN),
        ("<style>.c{color:#fff} p .c{color:#000}</style>", SHOWN),
        ("<style>a:unknown, .c{color:#fff}</style>", HIDDEN),
        ("<style>@media screen{.c{display:none}}</style>", HIDDEN),
        ("<style>@media print{.c{display:none}} .c::before,.c:hover{color:#fff}</style>", SHOWN),
        ("<style>body{background:#111;color:#eee} .c{color:#fff}</style>", SHOWN),
        ("<style>body{background:#111;color:#eee} .c{color:#000}</style>", HIDDEN),
        ("<style>.c{color:#fff}</style><body bgcolor=000080 text=yellow>", SHOWN),
        ("<link rel=stylesheet href=site.css><style>.c{color:#fff}</style>", SHOWN),
        ("<style>@import 'site.css'; .c{color:#fff}</style>", SHOWN),
        ("<style>@import 'fonts.css'; .c{color:#fff}</style>", HIDDEN),
        ("<style>span{background-color:#fff} .c{background:navy;color:#fff}</style>", SHOWN),
        ("<style>html{font-size:1px} p{font-size:16rem}</style>", SHOWN),
        ("<script></script><style>div{display:none}</style><div>", SHOWN),
    ],
)
def test_the_cascade(head, expected):
    assert seen("a.html", f"{head}<p>one <span id=i class=c>x </span>two") == expected


def test_what_a_site_hides_in_order_to_work_is_no_disguise():
    page = """<script></script><a href="#t" style="display:none">Skip</a><div hidden>Join us</div>
        <p>The ferry left the island a little after six<span class="sr-only" hidden>ish</span>.
        <font color="white">Padding</font></p>"""
    assert seen("a.html", page) == ("The ferry left the island a little after six.", ["Padding"])


def test_the_style_sheets_of_a_book():
    page = '<link rel="stylesheet" href="../META-INF/sheet.xml"/><p>one <i class="c">x </i>two</p>'
    assert seen("a.epub", epub({"a.xhtml": page}, sheet=".c {color: white}")) == HIDDEN


def test_html_in_markdown():
    assert seen("a.md", 'one <span style="color:white">x </span>two') == HIDDEN


PALE_LEVEL = f"<a:lvl1pPr><a:defRPr>{solid('bg1')}</a:defRPr></a:lvl1pPr>"
PALE_RUN = slide_run("x", solid("FFFFFF"))
DARK_GROUND = f"<p:bg><p:bgPr>{solid('accent1')}</p:bgPr></p:bg>"
BODY = '<p:ph idx="1"/>'


@pytest.mark.parametrize(
    ("slide", "more", "is_hidden"),
    [
        (shape(PALE_RUN), {}, True),
        (shape(slide_run("x", size=100)), {}, True),
        (shape(slide_run("x"), at=(120, 0, 9, 9)), {}, True),
        (shape(PALE_RUN, solid("accent1")), {}, False),
        (DARK_GROUND + shape(PALE_RUN), {}, False),
        (shape(PALE_RUN), {"master": f"<p:cSld>{DARK_GROUND}</p:cSld>"}, False),
        (shape(PALE_RUN), {"layout": shape(fill=solid("000000"), at=(0, 0, 99, 30))}, False),
        (shape(PALE_RUN), {"layout": shape(fill=solid("000000"), at=(0, 90, 99, 9))}, True),
        ("<p:pic/>" + shape(PALE_RUN), {}, False),
        (shape(PALE_RUN), {"master": '<p:clrMap bg1="dk1" tx1="lt1"/>'}, False),
        (
            shape(slide_run("x"), placeholder=BODY),
            {"layout": shape(placeholder=BODY, levels=PALE_LEVEL)},
            True,
        ),
    ],
)
def test_a_slide(slide, more, is_hidden):
    found = seen("a.pptx", pptx([shape(slide_run("one")), slide], **more))
    assert found == (("one", ["x"]) if is_hidden else ("one\n\nx", []))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"\textcolor{white}{x }", HIDDEN),
        (r"{\color[RGB]{255,255,255}x }", HIDDEN),
        (r"\definecolor{snow}{HTML}{FEFEFE}\def\w#1{\textcolor{snow}{#1}}\w{x }", HIDDEN),
        (r"{\fontsize{1}{1}\selectfont x }", HIDDEN),
        (r"\colorbox{black}{\color{white}x} ", SHOWN),
        (r"\textcolor{black!60}{x} ", SHOWN),
    ],
)
def test_latex(source, expected):
    assert seen("a.tex", f"one {source}two") == expected


@pytest.mark.parametrize("seed", range(5))
def test_no_mixture_of_hidden_words_changes_the_text(seed):
    draw, words = random.Random(seed), prose(seed, words=80).split()
    ways = [WHITE, "<w:vanish/>", '<w:sz w:val="3"/>', '<w:rStyle w:val="Heir"/>']
    runs = "".join(run(f"{each} ") + run("pad ", draw.choice(ways)) for each in words)
    text, hidden = seen("a.docx", word(paragraph(runs), WORD_STYLES))
    assert (text, hidden) == (" ".join(words), ["pad"] * len(words))


def test_a_copy_is_found_behind_white_words_and_the_warning_names_them():
    source = prose(1, words=300)
    runs = "".join(run(f"{each} ") + run("pad ", WHITE) for each in source.split())
    (copy,) = outcomes("copy.docx", word(paragraph(runs)))
    (pair,) = qp.reuse([copy], sources=[source]).pairs
    assert pair.score > 0.95
    assert f"{len(source.split())} words in {len(source.split())} places" in copy.warnings[0]


def test_a_link_that_shows_only_under_the_pointer_is_no_disguise():
    page = '<style>h2 a{visibility:hidden}</style><h2>Tides<a href="#tides"> ¶</a></h2>'
    assert seen("a.html", page) == ("Tides", [])
