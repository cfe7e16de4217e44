"""A language and a file format."""

import attrs

from quillprint import Document
from quillprint.reading.source import Reader
from quillprint.text.tokenizer import Tokenizer


@attrs.frozen
class Latin(Tokenizer):
    """Latin. It has no word lists, so it must be asked for with `--language la`."""

    language = "la"


@attrs.frozen
class Note(Reader):
    """Plain text whose lines that begin with # are not the author's."""

    def read(self, source):
        lines = source.text().splitlines(keepends=True)
        yield Document(source.name, "".join(line for line in lines if not line.startswith("#")))
