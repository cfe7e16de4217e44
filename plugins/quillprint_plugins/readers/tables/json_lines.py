"""Corpora in JSON Lines and JSON."""

import json
import re
from collections.abc import Iterator

import attrs

from quillprint import Document, InputError
from quillprint.reading.source import Reader, Source
from quillprint.text_reuse.detector import is_common_text
from quillprint_plugins.readers.messages import telegram
from quillprint_plugins.readers.tables.records import Record, documents_of


@attrs.frozen
class JsonLines(Reader):
    """JSON objects, one a line or in one array, with `text` and optionally `id` and `author`.

    Telegram's export is known by its content, and gives a document for each message.
    Without `text`, the only key that holds prose is read.
    """

    def read(self, source: Source) -> Iterator[Document | InputError]:
        text = source.text()
        if telegram.is_export(text):
            yield from telegram.read_export(source, text)
        else:
            yield from documents_of(source.name, _objects(source.name, text), source.file)


def _objects(name: str, text: str) -> Iterator[Record | InputError]:
    """Yield each top-level value in turn, so that indented records are read as well."""
    decoder = json.JSONDecoder(strict=False, parse_int=str, parse_float=str)
    separators = re.compile(r"[\s,\[\]\ufeff]*")
    position, counted, line = 0, 0, 1
    while (gap := separators.match(text, position)) and (start := gap.end()) < len(text):
        line += text.count("\n", counted, start)
        is_first, counted = not position, start
        try:
            value, position = decoder.raw_decode(text, start)
        except (json.JSONDecodeError, RecursionError) as error:
            cause = error.msg if isinstance(error, json.JSONDecodeError) else "nested too deeply"
            yield InputError(f"{name}:{line}: not valid JSON: {cause.removesuffix(' at')}.")
            if (position := text.find("\n{", start)) < 0:
                return
            continue
        if is_first and is_common_text(value):
            raise InputError(
                f"{name}: is quillprint's list of common text, not a corpus. "
                "Keep it outside the folders of texts."
            )
        if isinstance(value, dict):
            yield line, value.items()
        else:
            yield InputError(f'{name}:{line}: expected an object such as {{"text": "..."}}.')
