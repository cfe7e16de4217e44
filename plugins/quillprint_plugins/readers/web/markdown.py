"""Markdown: the prose as it is rendered."""

import html
import re
from collections.abc import Iterator

import attrs
from markdown_it import MarkdownIt
from markdown_it.token import Token

from quillprint import Document, InputError
from quillprint.reading.source import Reader, Source, with_line_feeds
from quillprint_plugins.readers import limits
from quillprint_plugins.readers.extraction.markup import Role
from quillprint_plugins.readers.extraction.metadata import file_info
from quillprint_plugins.readers.web.html import RULES, parse_html, visible_text

# It must open with a key, as a text may also begin with a rule of dashes.
_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*\r?\n[\w-]+ ?[:=].*?\n(?:\1|\.\.\.)[ \t]*\r?$",
    re.DOTALL | re.MULTILINE,
)
_KEY = re.compile(r"^(author|date) ?[:=](.*)", re.MULTILINE)
_MARKS = "\n\r*_[<>|`~&\\"
_FOOTNOTE = re.compile(
    r"^\[\^[^\]\s]{1,40}\]:.*(?:\n[ \t]+\S.*)*|\[\^[^\]\s]{1,40}\]", re.MULTILINE
)
# Writers part scenes with a row of tildes. It is a fence only where one names a language.
_TILDES = re.compile(r"^ {0,3}~{3,}[ \t]*(?=\r?$)", re.MULTILINE)
_TILDE_FENCE = re.compile(r"^ {0,3}~{3,}[ \t]*[\w{][^~\n]*$", re.MULTILINE)
_START_TAG, _END_TAG = re.compile(r"<(\w+)"), re.compile(r"</(\w+)")


@attrs.frozen
class Markdown(Reader):
    """Markdown: the prose, without marks, link targets, front matter, footnotes or fenced code."""

    def read(self, source: Source) -> Iterator[Document]:
        limits.check_size(source, limits.MOST_MARKDOWN_BYTES, "Markdown")
        text = with_line_feeds(source.text())
        facts = None
        if front_matter := _FRONT_MATTER.match(text):
            keys = {key: value.strip(" \t\r\"'") for key, value in _KEY.findall(front_matter[0])}
            facts = file_info(author=keys.get("author"), created=keys.get("date"))
            text = text[front_matter.end() :]
        # These patterns are tried at every character, and most texts have no use for them.
        if "[^" in text:
            text = _FOOTNOTE.sub("", text)
        if "~~~" in text and not _TILDE_FENCE.search(text):
            text = _TILDES.sub("\n***", text)
        if sum(map(text.count, _MARKS)) > limits.MOST_MARKDOWN_MARKS:
            raise InputError(
                f"{source.name}: has more than the limit of {limits.MOST_MARKDOWN_MARKS:,} lines "
                "and marks. Split it, or save it as plain text.",
                code="too-large",
            )
        # Writers of prose indent a paragraph without meaning it to be code.
        parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("code")
        closed = {name.lower() for name in _END_TAG.findall(text)}
        parser.add_render_rule("html_inline", lambda _, tokens, i, *__: _tag(tokens[i], closed))
        page = parse_html(source.name, parser.render(text))
        text, hidden = visible_text(source.name, page, RULES | {"pre": Role.SKIP})
        yield Document(source.name, text, hidden=hidden, file=facts)


def _tag(token: Token, closed: set[str]) -> str:
    """Escape a tag that is only mentioned, such as <title>, which would hide the text after it."""
    start = _START_TAG.match(token.content)
    name = start[1].lower() if start else ""
    is_mention = name not in closed and name != "br" and name in RULES
    return html.escape(token.content) if is_mention else token.content
