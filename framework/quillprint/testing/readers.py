"""The conformance checks for readers, which are given damaged files and files of other formats."""

import numpy as np

from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.reading.source import Packed, Reader, Source
from quillprint.testing.contract import require

_NAME = "folder/sample file"
_FILES = (
    b"",
    b" \r\n",
    b"A plain sentence.\n\nAnd another.",
    "Žluťoučký kůň, ещё 好".encode("utf-16"),
    b"<a><b>unclosed",
    b'text\n{"text": "one"}\n',
    b"PK\x03\x04 cut short",
    b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR",
    np.random.default_rng(0).bytes(2000),
)


def check_gives_documents_or_names_the_file(reader: Reader) -> None:
    for data in _FILES:
        for found in _outcome(reader, data):
            if isinstance(found, InputError):
                require(str(found).startswith(_NAME), "an error must begin with `source.name`")
            elif isinstance(found, Document):
                require(isinstance(found.text, str), "a document's text must be a str")
                require(found.id and isinstance(found.id, str), "a document must have an id")
                require(not found.text.startswith("\ufeff"), "drop the byte order mark")
            else:
                require(
                    isinstance(found, Packed), f"`read` must yield documents, not {found!r:.40}"
                )


def check_is_repeatable(reader: Reader) -> None:
    for data in _FILES:
        first, second = ([repr(found) for found in _outcome(reader, data)] for _ in range(2))
        require(first == second, "the same bytes must give the same documents")


def _outcome(reader: Reader, data: bytes) -> list[Document | Packed | InputError]:
    try:
        return list(reader.read(Source(_NAME, data)))
    except InputError as error:
        return [error]
