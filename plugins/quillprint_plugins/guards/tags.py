"""A guard against markup that is known by its syntax, and so needs no reference.

Among candidates nobody can stand for plain prose: any number of them may come from one web site.
"""

import html
import re
from collections.abc import Sequence

import attrs

from quillprint.text.tokens import Tokens
from quillprint.verification.guard import Case, Corpus, Guard
from quillprint_plugins.guards.cutting import cut_each_text, rewritten

# The lookahead passes quickly over the characters that begin none of these.
_MARKUP = re.compile(
    r"""(?=[][<&\\{}*_`=#•])(?:
      </?[a-zA-Z][\w:-]* (?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))* \s*/?>  # <p id="a">
    | &(?:[a-zA-Z]{2,8}|\#\d{1,7}|\#[xX][\da-fA-F]{1,6});  # &nbsp;
    | \[(?:/[a-z]+|[bius]|quote|code|[a-z]+=[^][\s]+|\^?\d{1,3})]  # [/b] [12]
    | \\[a-zA-Z]{2,} | [{}] | \[\[ | ]]  # \emph{} [[link]]
    | \[(?=[^][\n]*]\() | ]\([^()\s]+\) | ^[*•\#](?=\ +["“]?\w)  # [words](link), a bullet
    | (?<!\w)[*_`]{1,3}(?=\w) | (?<=[\w.,;:!?])[*_`]{1,3}(?![^\W_])  # **bold**
    | (?<!\S)[=\#]{2,6}(?!\S)  # == heading ==
    )""",
    re.VERBOSE | re.MULTILINE,
)
_ENDS_A_LINE = re.compile(r"</?(?:p|br|div|li|t[dhr]|h\d|blockquote)\b", re.IGNORECASE)


@attrs.frozen
class Tags(Guard):
    """Cuts the markup of HTML, forums, wikis, Markdown and LaTeX, and note marks such as [12].

    The corpus loses its own too.
    """

    heeds_left_out = True

    def clean(self, corpus: Corpus) -> tuple[Sequence[Tokens], list[str]]:
        return rewritten(corpus, [_MARKUP.sub(_shown, text) for text in corpus.texts]), []

    def check(self, cases: Sequence[Case], corpus: Corpus) -> list[Case]:
        warning = "{id} has tags or other markup, which is not style and was cut out."
        return [cut_each_text(case, _without_tags, warning) for case in cases]


def _without_tags(text: Tokens) -> Tokens:
    spans = text.memo("tags", lambda t: [*map(re.Match.span, _MARKUP.finditer(t.document.text))])
    return text[~text.within(spans)] if spans else text


def _shown(markup: re.Match[str]) -> str:
    """Return what a reader of the page sees in its place."""
    if markup[0].startswith("&"):
        return html.unescape(markup[0])
    return "\n" if _ENDS_A_LINE.match(markup[0]) else ""
