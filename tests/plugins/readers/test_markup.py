"""HTML, Markdown, EPUB, TEI and FB2: the author's text only."""

import pytest

from made_files import epub, outcomes, refusal, tei, text_of


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("<title>T</title><style>p{}</style><p>a<script>x</script> b<!-- c --> d", "a b d"),
        (
            "<p>un<b>broken</b>\n  word<br>next<li>item<td>cell",
            "unbroken word\nnext\n\nitem\n\ncell",
        ),
        ("<header>Site</header><nav>Home</nav><p>Text</p><footer>©</footer>", "Text"),
        ("<div>Menu</div><main><header>Title</header>Text</main>", "Title\n\nText"),
        ('<p>co<span style="display: none">x</span><i hidden>y</i>py', "copy"),
        ('<body style="display:none"><form><p>Text</form>', "Text"),
        ("<p>a</p></html><p>after the end", "a\n\nafter the end"),
        ("<pre>one\n two</pre>&eacute;&#150;&amp;", "one\ntwo\n\né–&"),
        ("<p>我们\n  走吧，\n“好”。 and\nso", "我们走吧，“好”。 and so"),
        ("<p><ruby>漢<rt>kan</rt></ruby>字", "漢字"),
        ("<font>a " * 600 + "end", "a " * 600 + "end"),
    ],
    ids=lambda value: value[:20],
)
def test_html(page, text):
    assert text_of("a.html", page) == text


@pytest.mark.parametrize("declared", ["windows-1250", "utf-8"])
@pytest.mark.parametrize("actual", ["cp1250", "utf-8", "utf-16"])
def test_a_page_saved_again_in_another_encoding_than_it_declares(declared, actual):
    text = "Příliš žluťoučký kůň se večer vrátil domů, protože už nevěděl, kam by šel."
    page = f'<html><meta charset="{declared}"><p>{text}'
    book = f'<?xml version="1.0" encoding="{declared}"?>' + tei(f"<p>{text}</p>")
    assert text_of("a.html", page.encode(actual)) == text
    assert text_of("a.xml", book.encode(actual)) == text


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (
            "---\ntitle: T\n---\n# Head\n\nA *b* [c](http://example.org)![d](e.png).",
            "Head\n\nA b c.",
        ),
        ("---\n\nKept.\n\n---\n\nToo.", "Kept.\n\nToo."),
        ("a\n\n```\ncode\n```\n\n    Indented prose.", "a\n\nIndented prose."),
        ("Noted.[^1] snake_case_name\n\n[^1]: The note.", "Noted. snake_case_name"),
        ("| a | b |\n|---|---|\n| c | d |", "a\n\nb\n\nc\n\nd"),
    ],
)
def test_markdown(source, text):
    assert text_of("a.md", source) == text


def test_epub_follows_the_spine_and_leaves_out_the_publishers_pages():
    chapters = {
        "imprint.xhtml": "<p>All rights reserved.</p>",
        "z first.xhtml": '<p>One.<a epub:type="noteref">1</a></p>'
        '<aside epub:type="footnote">N</aside>',
        "a.xhtml": "<p>Two.</p>",
    }
    guide = '<reference type="copyright-page" href="imprint.xhtml"/>'
    guide += '<reference type="toc" href="a.xhtml#contents"/>'
    assert text_of("a.epub", epub(chapters, guide)) == "One.\n\nTwo."


def test_epub_is_locked_only_where_its_text_is_encrypted():
    def book(locked):
        encryption = f'<encryption><CipherReference URI="OPS/{locked}"/></encryption>'
        return epub({"a.xhtml": "Text"}, encryption=encryption)

    assert text_of("a.epub", book("font.otf")) == "Text"
    assert "DRM" in refusal("a.epub", book("a.xhtml"))


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (
            '<p>Mine<note resp="ed">The editor’s.</note>, all <fw>12</fw>mine.</p>',
            "Mine, all mine.",
        ),
        ("<p>a<choice>\n <sic>x</sic>\n <corr>y</corr>\n</choice>b <corr>c</corr></p>", "axb c"),
        ("<p><app><rdg>x</rdg><lem>a</lem><rdg>y</rdg></app> <del>z</del><add>b</add></p>", "a b"),
        ('<p>bro-\n <lb break="no"/>ken<lb/>line&nbsp;&mdash;</p>', "broken line\xa0—"),
        ("<lg><l>One</l>\n<l>Two</l></lg><sp><speaker>A</speaker><p>Hi</p></sp>", "One\nTwo\n\nHi"),
        ('<div type="notes"><p>N</p></div><div><head>I</head><p>T</p></div>', "I\n\nT"),
    ],
)
def test_tei(body, text):
    assert text_of("a.xml", tei(body)) == text


def test_a_tei_corpus_gives_each_text_with_its_author():
    header = (
        "<teiHeader><fileDesc><titleStmt><author>{}</author></titleStmt></fileDesc></teiHeader>"
    )
    work = "<TEI {}>" + header + "<text><front>F</front><body><p>{}</p></body></text></TEI>"
    works = work.format('xml:id="w"', "Ann", "One") + work.format("", "Bob", "Two")
    documents = outcomes("c.xml", f"<teiCorpus>{works}</teiCorpus>")
    assert [(d.id, d.author, d.text) for d in documents] == [
        ("c.xml#w", "Ann", "One"),
        ("c.xml#2", "Bob", "Two"),
    ]


def test_fb2():
    book = """<?xml version="1.0" encoding="windows-1251"?><FictionBook>
        <description><p>Аннотация</p></description>
        <body><epigraph><p>Чужое</p></epigraph><p>Мы долго шли<a type="note">1</a> домой.</p></body>
        <body name="notes"><p>Сноска</p></body><binary>QUJD</binary></FictionBook>"""
    assert text_of("a.fb2", book.encode("cp1251")) == "Мы долго шли домой."


def test_an_entity_is_never_fetched(tmp_path):
    (tmp_path / "other.txt").write_text("private")
    declaration = f'<!DOCTYPE TEI [<!ENTITY other SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    message = refusal("a.xml", declaration + tei("<p>&other;</p>"))
    assert "&other;" in message
    assert "private" not in message


@pytest.mark.parametrize("name", ["essay", "essay.doc"])
def test_markup_under_another_name_is_known_by_its_start(name):
    assert text_of(name, "<!DOCTYPE html><p>Only <b>this</b><script>x</script>") == "Only this"
    assert text_of(name, '<?xml version="1.0"?>' + tei("<p>Only this</p>")) == "Only this"
    assert "<svg>" in refusal(name, '<?xml version="1.0"?><svg/>')


@pytest.mark.parametrize("suffix", ["mht", "ipynb", "gdoc"])
def test_markup_without_a_reader_is_not_counted_as_words(suffix):
    assert "rename it to .txt" in refusal(f"a.{suffix}", "Some words")


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("A <title> tag.\n\nMore <del>old </del>text", "A <title> tag.\n\nMore text"),
        ("One\n~~~\nTwo\n\n~~~\n\nThree", "One\n\nTwo\n\nThree"),
        ("One\n\n~~~python\ncode\n~~~\n\nTwo", "One\n\nTwo"),
        ("---\rtitle: x\r---\rOne[^1]\r\r[^1]: note\r\rTwo", "One\n\nTwo"),
    ],
)
def test_markdown_loses_no_prose_and_keeps_nothing_else(markdown, text):
    assert text_of("a.md", markdown) == text


def test_tei_mends_the_printers_hyphens_and_keeps_the_authors():
    body = "<p>An exam-<lb/>\n  ple, a half-<lb/>made<lb/>and a half-made ques¬<pb/><lb/>tion</p>"
    assert text_of("a.xml", tei(body)) == "An example, a half-made and a half-made question"


@pytest.mark.parametrize(
    ("label", "encoding", "text"),
    [("iso-8859-3", "iso8859-3", "Ĝis morgaŭ"), ("latin1", "cp1252", "It’s 5 €")],
)
def test_a_page_is_read_in_the_charset_that_it_declares(label, encoding, text):
    old = f'<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset={label}">'
    for meta in (f"<meta charset='{label}'>", old):
        assert text_of("a.html", f"{meta}<p>{text}".encode(encoding)) == text


@pytest.mark.parametrize(
    ("after", "text"),
    [
        ('<div id="comments"><p>First!</p></div>', "Post"),
        ('<ol class="commentlist"><li>First!</ol><div id="disqus_thread">Hi</div>', "Post"),
        ('<div itemscope itemtype="https://schema.org/Comment">First!</div>', "Post"),
        ('<div class="has-comments commentary">More</div>', "Post\n\nMore"),
        ('<section id="comments" class="level2">More</section>', "Post\n\nMore"),
        ('<sup><a id="ftnt_ref1">[1]</a></sup><div><p><a id="ftnt1">[1]</a>Note</p></div>', "Post"),
    ],
)
def test_readers_comments_and_notes_are_not_the_post(after, text):
    assert text_of("a.html", f"<main><article>Post</article>{after}</main>") == text


def test_a_page_of_nothing_but_comments_is_read():
    assert text_of("a.html", '<div class="comment">First!</div>') == "First!"


def test_a_selector_with_a_control_character_gets_a_message():
    assert "broken style sheet" in refusal("a.html", r"<style>[a\1]{color:red}</style><p>Text")
