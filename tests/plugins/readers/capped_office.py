"""Reads damaged, oversized and awkward files with styles, in a process that is capped.

Run as `python capped_office.py fuzz|oversized|awkward [SEED [ROUNDS]]`, like `capped.py`.
"""

import random

import capped
import test_file_facts as facts
import test_hidden_text as hidden

import office_files as made
from caps import run_part
from made_files import run
from quillprint_plugins.readers import limits

capped.SPLINTERS += rb"""$ $$ % # #9 \\ \def \begin{ \end{ \item[ \verb \iffalse \cf-1 \s1 \cell
    \upr \ud \fs-9 var( calc( url( @media{ ! 1e99999 0.0.0 -0 : ( ) ~ * :not( :nth-child( :lang(
    |""".split()
LATEX = r"""\documentclass{article}\definecolor{c}{rgb}{1,.9,1}\newcommand{\g}[2][a]{#1 #2}
\author{A \and B}\begin{document}\section{T} \g{b} \'e $x$ \[y\] \cite[1]{k}. % c
\begin{itemize}\item[a] {\color{c!50!black}\fontsize{2}{3}x}\verb|v|\end{itemize}\end{document}"""
PAGE = """<meta charset="koi8-r"><script></script><style>@media screen{p>.c:not([a="b"]),#i
{--v:#fff;color:var(--v,red);font:1em/2 a}} li:nth-child(2n+1){background:hsl(9 50% 9%/.5);
position:absolute;left:-99em}</style><p>a <i class=c style="opacity:50%;color:lab(9 0 0)">b</i>
<font color=fff size=1>c</font><li>d<div id=comments>e</div><pre>f</pre>"""
RTF = r"""{\info{\author A}{\creatim\yr2024\mo1\dy2}}{\*\background{\sp{\sn fillColor}{\sv 9}}}
\trowd\clcbpat2\clshdng50\cellx9\intbl\s1\cf1 a\cell\row\pard{\upr{?}{\*\ud{\u9?}}}{\v b}
{\field{\*\fldinst TOC}{\fldrslt c 1\par}}\dropcapli2 d\par e}"""


def styled_files():
    shaded = '<w:shd w:val="pct20" w:themeFill="accent1" w:themeFillTint="33"/><w:sz w:val="9"/>'
    body = hidden.table(hidden.PALE, style="Grid") + hidden.box(hidden.PALE, made.solid("bg1"))
    body += hidden.paragraph(run("a", shaded) + '<w16se:symEx w16se:char="1F642"/>')
    parts = {
        "docProps/core.xml": facts.CORE,
        "docProps/app.xml": facts.APP,
        "word/_rels/document.xml.rels": made.links(("aFChunk", "c.html")),
        "word/c.html": "<p>b",
    }
    yield "docx", made.word(body + '<w:altChunk r:id="r0"/>', hidden.WORD_STYLES, parts=parts)
    style = hidden.odt_style("T", 'fo:color="#ffffff" fo:font-size="50%"', parent="T")
    text = '<text:p>a<text:span text:style-name="T">b</text:span></text:p>'
    yield "fodt", made.flat_odt(text, style, facts.META).encode()
    layout = made.shape(placeholder=hidden.BODY, levels=hidden.PALE_LEVEL)
    slide = hidden.DARK_GROUND + made.shape(hidden.PALE_RUN, placeholder=hidden.BODY)
    yield "pptx", made.pptx([slide], layout)
    yield from (("tex", LATEX.encode()), ("html", PAGE.encode()))
    yield "rtf", (hidden.RTF_HEADER + RTF).encode()


def fuzz(seed=0, rounds=150):
    for suffix, data in styled_files():
        draw = random.Random(f"{suffix} {seed}")
        for _ in range(rounds):
            case = capped.damaged(data, draw)
            try:
                capped.read(suffix, case)
            except Exception as error:
                error.add_note(f"a.{suffix}: {case!r}")
                raise


def oversized():
    for suffix, data, cause in [
        ("tex", bytes(limits.MOST_LATEX_BYTES + 1), "limit of 16 MB"),
        ("tex", "{" * (limits.MOST_NESTING + 9), "nested deeper"),
        ("tex", r"\def\a#1{\a {#1#1#1#1}}\a{x}", "expand without end"),
        ("pptx", made.pptx(["<a/>" * limits.MOST_MARKUP_NODES]), "tags and attributes"),
        ("html", f"<style>{' ' * limits.MOST_STYLE_SHEET_BYTES}a</style>a", "style sheets"),
        ("html", f"<style>{'[a]{top:0}' * 2000}</style>{'<p>a' * 30_000}", "style sheets"),
    ]:
        assert cause in str(capped.read(suffix, data)[-1]), (suffix, cause)


def awkward(n=20_000):
    """Within the limits, but of a shape on which careless code takes quadratic time."""
    for suffix, data in [
        ("tex", "\\a[" * n + "$\n\n" * n + "\\cite{a}." * n + " " * n + "\\item[" * n),
        ("html", "<style>p~p,p:nth-of-type(2){color:red}</style>" + "<p>a<i hidden>b</i>" * n),
        (
            "html",
            "<style>" + "(" * n + "</style><p style='" + "[" * n + "'>" + "<i hidden>b</i>a" * n,
        ),
        ("docx", made.word(hidden.table(*[hidden.PALE] * n, style="Grid"), hidden.WORD_STYLES)),
        ("pptx", made.pptx([made.shape(hidden.PALE_RUN, made.solid("000000")) * (n // 10)])),
        ("rtf", hidden.RTF_HEADER + "a{\\v b}" * n + "}"),
    ]:
        capped.read(suffix, data)


if __name__ == "__main__":
    run_part(fuzz, oversized, awkward)
