"""What the commands and environments of LaTeX and its usual packages mean for the prose."""

from quillprint_plugins.readers.extraction.paragraphs import LINE, PARAGRAPH


def _names(names: str) -> list[str]:
    return names.split()


def _each(value: int, names: str) -> dict[str, int]:
    return dict.fromkeys(names.split(), value)


def _pairs(words: str) -> dict[str, str]:
    return dict(zip(words.split()[::2], words.split()[1::2], strict=True))


# The combining mark of each accent.
ACCENTS = _pairs(
    """` \u0300 ' \u0301 ^ \u0302 ~ \u0303 = \u0304 u \u0306 . \u0307 " \u0308 r \u030a H \u030b
    v \u030c d \u0323 c \u0327 k \u0328 b \u0331"""
)
SYMBOLS = {
    **_pairs(
        """ss ß ae æ AE Æ oe œ OE Œ o ø O Ø aa å AA Å l ł L Ł i ı j ȷ dh ð DH Ð th þ TH Þ dj đ DJ Đ
        ng ŋ NG Ŋ S § P ¶ dag † ddag ‡ pounds £ euro € texteuro € textsterling £ textdollar $
        copyright © textcopyright © textregistered ® texttrademark ™ textdegree ° dots … ldots …
        textellipsis … textendash – textemdash — textquoteleft ‘ textquoteright ’ lq ‘ rq ’
        textquotedblleft “ textquotedblright ” textquotesingle ' textquotedbl " glqq „ grqq “
        glq ‚ grq ‘ quotedblbase „ guillemotleft « guillemotright » guillemetleft «
        guillemetright » flqq « frqq » og « fg » textexclamdown ¡ textquestiondown ¿
        textbackslash \\ textasciitilde ~ textasciicircum ^ textless < textgreater > textbar |
        textunderscore _ textbullet • slash / LaTeX LaTeX TeX TeX % % $ $ & & # # _ _ { { } }"""
    ),
    **dict.fromkeys([*" \t\n,;:", "quad", "qquad", "space", "enspace", "hfill", "xspace"], " "),
    **dict.fromkeys(["\\", "newline"], LINE),
    **dict.fromkeys(["par", "item", "newpage", "clearpage"], PARAGRAPH),
}
# What stands before and after the argument of these commands.
WRAPPERS = {
    **dict.fromkeys(
        _names("""part chapter section subsection subsubsection paragraph subparagraph addchap
            addsec caption frametitle framesubtitle"""),
        (PARAGRAPH, PARAGRAPH),
    ),
    **dict.fromkeys(["enquote", "say", "textquote"], ("“", "”")),
    "uv": ("„", "“"),
}
# How many of the arguments of these commands are not prose. Any further ones are read.
SKIPPED_ARGUMENTS = {
    **_each(
        1,
        """documentclass usepackage RequirePackage label index glossary footnote footnotetext
        endnote marginpar thanks todo title subtitle date institute affiliation address email
        keywords includegraphics includepdf bibliography bibliographystyle addbibresource vspace
        hspace pagestyle thispagestyle pagenumbering href hypertarget hyperlink foreignlanguage
        selectlanguage hypersetup geometry graphicspath lstset lstinputlisting captionsetup
        linespread setstretch stepcounter refstepcounter parbox raisebox rotatebox scalebox
        ensuremath deleted lhead chead rhead lfoot cfoot rfoot fancyhead fancyfoot fancyhf
        markright usetheme fontfamily fontseries fontshape fontencoding hyphenation newcounter
        newlength theoremstyle enlargethispage captionof""",
    ),
    **_each(
        2,
        """setlength addtolength setcounter addtocounter rule resizebox markboth epigraph
        newtheorem addtocontents DeclareMathOperator inputminted""",
    ),
    **_each(3, "addcontentsline newenvironment renewenvironment"),
}
# How many arguments follow the \begin of these environments.
ENVIRONMENT_ARGUMENTS = {
    **_each(1, "minipage multicols otherlanguage spacing subfigure"),
    **_each(2, "wrapfigure wraptable adjustwidth list CJK"),
}
SKIPPED_ENVIRONMENTS = frozenset(
    _names("""equation align alignat flalign gather multline eqnarray displaymath math algorithmic
        tikzpicture picture tabular tabularx tabulary longtable thebibliography titlepage""")
)
# These are skipped too, and only their own \end, written out, ends them.
VERBATIM_ENVIRONMENTS = frozenset(_names("verbatim Verbatim minted comment filecontents"))
# These draw no ground of their own. Any other environment may be a coloured box.
PLAIN_ENVIRONMENTS = frozenset(
    _names("""document abstract quote quotation verse center flushleft flushright itemize enumerate
        description minipage multicols spacing singlespace doublespace onehalfspace sloppypar
        otherlanguage figure table""")
)
