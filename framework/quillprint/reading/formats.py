"""From one file's bytes to its documents, through the reader of its format."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence

import attrs

from quillprint.discovery import cached_until_registering, catalogue
from quillprint.documents import Document, FileInfo
from quillprint.errors import InputError, PluginError, RecipeError
from quillprint.reading.mending import mend
from quillprint.reading.names import author_in, suffix_of
from quillprint.reading.senders import author_of
from quillprint.reading.source import MOST_FILE_BYTES, FolderReader, Packed, Reader, Source

# A course's download holds each student's upload, which may be an archive again.
MOST_ARCHIVE_DEPTH = 4


def documents_in(source: Source, folder: str | None = None) -> Iterator[Document | InputError]:
    """Yield each document, or why a part of the file gives none. `folder` names the author."""
    unpacked = 0
    for found in _read(Packed(source, folder), 0):
        if isinstance(found, Source):
            unpacked += len(found.data)
        elif isinstance(found, InputError):
            yield found.about(source.name, "unreadable")
        else:
            unpacked += len(found.text)
            yield found
        # Both the bytes and their text are counted, and plain text is as long as its bytes.
        if unpacked > 2 * MOST_FILE_BYTES:
            yield InputError(
                f"{source.name}: unpacks to more than the limit of {MOST_FILE_BYTES:,} bytes; "
                "the rest was not read.",
                code="too-large",
                file=source.name,
            )
            return


def arranged(documents: Sequence[Document]) -> Iterable[Document | InputError]:
    """Let the reader of archives name the authors in layouts that it knows, zipped or not."""
    reader = _reader_of("zip")
    return reader.arrange(documents) if isinstance(reader, FolderReader) else documents


def _read(
    packed: Packed, depth: int, file: FileInfo | None = None
) -> Iterator[Document | InputError | Source]:
    """Yield a file's documents and errors, and each file packed in it so its size is counted."""
    source, folder = packed.source, packed.folder
    is_empty = True
    try:
        for found in _reader(packed).read(source) if source.data else ():
            is_empty = False
            if isinstance(found, Document):
                file = file or source.file
                yield _finished(found, file, folder, source.warnings)
            elif not isinstance(found, Packed):
                yield found.about(source.name)
            elif depth == MOST_ARCHIVE_DEPTH:
                raise InputError(
                    f"{source.name}: lies deeper than the limit of {MOST_ARCHIVE_DEPTH} archives "
                    "within archives. Unpack it first.",
                    code="too-large",
                )
            else:
                # The outermost archive is named for the corpus, an inner one for its author.
                author = folder or (author_in(source.name) if depth else None) or found.folder
                yield found.source
                # A compressed file keeps its name, so its hash is that of the compressed bytes.
                same = (file or source.file) if found.source.name == source.name else None
                yield from _read(attrs.evolve(found, folder=author), depth + 1, same)
    except InputError as error:
        yield error.about(source.name)
    else:
        if is_empty:
            yield _no_text(source.name)


def _finished(
    document: Document, file: FileInfo, folder: str | None, file_warnings: Sequence[str]
) -> Document | InputError:
    """Give a reader's document its author and its file's facts, and mend its text."""
    if not document.text or document.text.isspace():
        if document.hidden:
            return InputError(
                f"{document.id}: has only hidden text, which a person cannot see.",
                code="no-text",
                file=document.id,
            )
        return _no_text(document.id)
    # The name of a file of many records says nothing about who wrote them.
    named = author_in(file.name) if document.id == file.name else None
    if document.sender:
        author = author_of(document, file, folder)
    else:
        author = document.author or folder or named
    # macOS decomposes the accents in names, which would make two authors of one.
    author = author and unicodedata.normalize("NFC", author)
    warnings = document.warnings
    if file_warnings:
        warnings = (*dict.fromkeys(file_warnings), *warnings)
    # A parser's tokens point into the text as it stands.
    text, warning = (document.text, None) if document.annotation else mend(document.text)
    if warning:
        warnings += (f"{document.id}: {warning}",)
    is_same = author == document.author and warnings == document.warnings and text is document.text
    if document.file is file and is_same:
        return document
    if document.file:
        file = attrs.evolve(document.file, name=file.name, sha256=file.sha256)
    return attrs.evolve(document, text=text, author=author, warnings=warnings, file=file)


def _no_text(name: str) -> InputError:
    return InputError(f"{name}: there is no text in this file.", code="no-text", file=name)


def _reader(packed: Packed) -> Reader:
    source = packed.source
    try:
        return _reader_of(suffix_of(source.name) if packed.suffix is None else packed.suffix)
    except (PluginError, RecipeError) as error:
        raise InputError(f"{source.name}: {error}", code=error.code) from error


@cached_until_registering
def _reader_of(suffix: str) -> Reader:
    known = any(entry.name == suffix for entry in catalogue().of_kind(Reader.kind))
    reader = catalogue().find(Reader.kind, suffix if known else "txt").load()()
    assert isinstance(reader, Reader)
    return reader
