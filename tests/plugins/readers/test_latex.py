"""LaTeX source gives the prose that it would print."""

import pytest

from made_files import outcomes, refusal, text_of


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("One\ntwo % note\nthree%\n  fold\n% note\n\nNext 5\\%.", "One two threefold\n\nNext 5%."),
        (r"``So''---it's 1--2~km\dots{} \& \{x\}", "“So”—it's 1–2 km… & {x}"),
        (r"d\'ej\`a p\v{r}\'{\i}li\v s {\"u}ber Stra\ss e \c{c}a", "déjà příliš über Straße ça"),
        (r"\section*[S]{A \emph{b}}\label{s}Text \unknown[x]{kept}.", "A b\n\nText kept."),
        (
            r"It sank~\citep[p.~3]{a,b}. We\footnote{No {t}e.} swam \cite{c} on.",
            "It sank. We swam on.",
        ),
        (r"If $a<b$, then \[x\] $12$ of \(y\).", "If, then 12 of."),
        (r"Type \verb|\begin{document}| first.", r"Type \begin{document} first."),
        ("A\n\\begin{align*}\na\n\n\\end{align*}\nb \\iffalse c \\ifx d\\fi e\\fi f", "A b f"),
        (r"\begin{itemize}[nosep]\item a \item[B] c\end{itemize}d\\[2mm]e", "a\n\nB c\n\nd\ne"),
        (r"\href{http://example.org/a%20b}{Link} \verb|%\x| \enquote{q}", "Link %\\x “q”"),
        (r"\begin{table}[h]\begin{tabular}{ll}a&b\end{tabular}\caption{C}\end{table}", "C"),
        (
            r"\newcommand{\p}{Port\xspace}\newcommand\g[2][Hi]{#1 #2}\g{\p is} \p.",
            "Hi Port is Port.",
        ),
        ('\\usepackage[ngerman]{babel}"`sch"on"\'', "„schön“"),
    ],
)
def test_prose(source, text):
    assert text_of("a.tex", source) == text
    assert text_of("a.tex", source.replace("\n", "\r\n")) == text


def test_only_the_body_is_read_and_included_files_are_named():
    source = r"""\documentclass[12pt]{article}\usepackage{x} stray
        \title{T}\author{Ann Lee\thanks{A} \and Bo\v{z}ena Roe}
        % \begin{document}
        \begin{document}\maketitle Text.\input{two}\end{document} Scraps"""
    (document,) = outcomes("a.tex", source)
    assert (document.text, document.author) == ("Text.", None)
    assert document.file.author == "Ann Lee, Božena Roe"
    assert document.warnings[0].endswith("not read with it: two.")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (r"\begin{document}Cut sho", r"\end{document} is missing"),
        (r"a\footnote{never closed", '} is missing after "{never closed"'),
        (r"a\begin{equation}x", r"\end{equation} is missing"),
        (r"\def\a{\a\a}\a", "without end"),
    ],
)
def test_broken_source_is_refused(source, cause):
    assert cause in refusal("a.tex", source)


SHORT = r"""\newcommand{\be}{\begin{equation}}\newcommand{\ee}{\end{equation}}\def\stop{\ee}
\def\bd{\[}\def\ed{\]}\def\dd{$$}\newcommand{\eq}[1]{\be #1\ee}\def\bv{\begin{verbatim}}
\def\ev{\end{verbatim}}\newcommand{\half}[1]{\frac{#1}{2}}\def\next{\ee\be}"""


@pytest.mark.parametrize(
    "skipped",
    [
        r"\be x=\half{y} \ee",
        r"\begin{equation} x \ee",
        r"\be x \end {equation}",
        r"\be x \next y \stop",
        r"\eq{x}",
        r"\bd x \\[2mm] y \ed",
        r"\dd x \dd",
        "\\be x % \\ee\n y \\ee",
        r"\begin{tabular}{cc}\begin{tabular}{c}a\\b\end{tabular} & cell \\ \end{tabular}",
        r"\begin{tabular}{c}5\% \verb|\begin{tabular}%| \url{a%20b} \end{tabular}",
        r"\bv \begin{verbatim} \ev code % \end{verbatim}",
    ],
)
def test_what_is_left_out_ends_where_latex_ends_it(skipped):
    assert text_of("a.tex", rf"{SHORT}One. {skipped} Two. {skipped} Three.") == "One. Two. Three."
