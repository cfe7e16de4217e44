"""Markdown: the prose as it is rendered."""

import re
from collections.abc import Iterator

import attrs
from markdown_it import MarkdownIt

from quillprint import Document, InputError
from quillprint.reading.source import Reader, Source
from quillprint_plugins.readers import limits
from quillprint_plugins.readers.html import RULES, html_text, parse_html
from quillprint_plugins.readers.markup import Role

# It must open with a key, as a text may also begin with a rule of dashes.
_FRONT_MATTER = re.compile(
    r"\A\s*(---|\+\+\+)[ \t]*\r?\n[\w-]+ ?[:=].*?\n(?:\1|\.\.\.)[ \t]*\r?$",
    re.DOTALL | re.MULTILINE,
)
_MARKS = "\n\r*_[<>|`~&\\"
_FOOTNOTE = re.compile(
    r"^\[\^[^\]\s]{1,40}\]:.*(?:\n[ \t]+\S.*)*|\[\^[^\]\s]{1,40}\]", re.MULTILINE
)


@attrs.frozen
class Markdown(Reader):
    """Markdown: the prose, without marks, link targets, front matter, footnotes or fenced code."""

    def read(self, source: Source) -> Iterator[Document]:
        limits.check_size(source, limits.MOST_MARKDOWN_BYTES, "Markdown")
        text = _FOOTNOTE.sub("", _FRONT_MATTER.sub("", source.text()))
        if sum(map(text.count, _MARKS)) > limits.MOST_MARKDOWN_MARKS:
            raise InputError(
                f"{source.name}: has more than the limit of {limits.MOST_MARKDOWN_MARKS:,} lines "
                "and marks. Split it, or save it as plain text."
            )
        # Writers of prose indent a paragraph without meaning it to be code.
        parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("code")
        page = parse_html(source.name, parser.render(text))
        yield Document(source.name, html_text(page, RULES | {"pre": Role.SKIP}))
