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
_FOOTNOTE = re.compile(
    r"^\[\^[^\]\s]{1,40}\]:.*(?:\n[ \t]+\S.*)*|\[\^[^\]\s]{1,40}\]", re.MULTILINE
)


@attrs.frozen
class Markdown(Reader):
    """Markdown: the prose, without marks, link targets, front matter, footnotes or fenced code."""

    def read(self, source: Source) -> Iterator[Document]:
        if len(source.data) > limits.MOST_MARKDOWN_BYTES:
            raise InputError(
                f"{source.name}: larger than the limit of "
                f"{limits.MOST_MARKDOWN_BYTES // limits.MB} MB for Markdown. Split it."
            )
        text = _FOOTNOTE.sub("", _FRONT_MATTER.sub("", source.text()))
        # Writers of prose indent a paragraph without meaning it to be code.
        parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("code")
        page = parse_html(source.name, parser.render(text))
        yield Document(source.name, html_text(page, RULES | {"pre": Role.SKIP}))
