"""The reader kind, and the bytes that a reader is given."""

import hashlib
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import ClassVar

import attrs

from quillprint.components import Component
from quillprint.documents import Document
from quillprint.documents import FileInfo as FileInfo
from quillprint.documents import Sender as Sender
from quillprint.documents.line_ends import with_line_feeds as with_line_feeds
from quillprint.errors import Code, InputError
from quillprint.reading.encodings import guess_encoding
from quillprint.reading.hyphens import LINE_END_HYPHEN as LINE_END_HYPHEN
from quillprint.reading.hyphens import rejoin_words as rejoin_words
from quillprint.reading.mending import count_garbled as count_garbled
from quillprint.reading.mending import mend_stray_bytes
from quillprint.reading.names import is_hidden as is_hidden
from quillprint.reading.names import natural_order as natural_order
from quillprint.reading.names import suffix_of as suffix_of
from quillprint.reading.senders import message as message

# Far above any book, and any corpus that one machine can work on as a single file.
MOST_FILE_BYTES = 2_000_000_000
_BLOCK = 1 << 20


@attrs.frozen
class Source:
    """A file's bytes, under the name that messages and ids use for it."""

    name: str
    data: bytes = attrs.field(repr=False)
    encoding: str | None = None
    # What was doubtful in reading the file. Each of its documents gets these warnings.
    warnings: list[str] = attrs.field(factory=list, eq=False, repr=False, kw_only=True)

    @classmethod
    def of(
        cls, path: Path, encoding: str | None = None, most_bytes: int = MOST_FILE_BYTES
    ) -> "Source":
        """Read a file from disk, or raise `InputError` with the reason why that fails."""
        if "\0" in str(path):
            raise InputError(f"{str(path)!r}: cannot be read: no file has such a name.")
        try:
            if path.stat().st_size > most_bytes:
                raise InputError(
                    f"{path}: larger than the limit of {most_bytes:,} bytes.", code="too-large"
                )
            if not path.is_file():
                raise InputError(f"{path}: not a regular file.")
            return cls(str(path), path.read_bytes(), encoding)
        except OSError as error:
            code: Code = "not-found" if isinstance(error, FileNotFoundError) else "unreadable"
            raise InputError(
                f"{path}: cannot be read: {error.strerror}.", code=code, file=path
            ) from error

    @classmethod
    def in_memory(cls, file: object, name: str, encoding: str | None = None) -> "Source":
        """Take bytes, or read a binary file object, or raise `InputError` with the reason."""
        data = file
        if hasattr(file, "read"):
            try:
                data = bytearray(file.read(0))
                while len(data) <= MOST_FILE_BYTES and (block := file.read(_BLOCK)):
                    data += block
            except TypeError as error:
                raise InputError(
                    f'{name}: is open as text. Open it in binary mode, "rb".'
                ) from error
            except (OSError, ValueError) as error:
                raise InputError(f"{name}: cannot be read: {error}.") from error
        if not isinstance(data, bytes | bytearray | memoryview):
            raise InputError(f"{name}: must be a path, bytes or a binary file, not {file!r:.40}.")
        if len(data) > MOST_FILE_BYTES:
            raise InputError(
                f"{name}: larger than the limit of {MOST_FILE_BYTES:,} bytes.", code="too-large"
            )
        return cls(name, bytes(data), encoding)

    @cached_property
    def file(self) -> FileInfo:
        """The file's name and hash. A reader of many records saves time by giving it to each."""
        return FileInfo(name=self.name, sha256=hashlib.sha256(self.data).hexdigest())

    def text(self, among: Sequence[str] = ()) -> str:
        """Return the bytes decoded, without a byte order mark and with line ends untouched.

        Where a format allows only some encodings, `among` names them.
        """
        encoding, warning = self.encoding, None
        if not encoding:
            encoding, warning = guess_encoding(self.name, self.data, among)
        may_be_utf8 = not self.encoding and not encoding.lower().startswith(("utf-16", "utf-32"))
        try:
            mended = mend_stray_bytes(self.data) if may_be_utf8 and not self.is_utf8() else None
            text, warning = mended or (self.data.decode(encoding), warning)
        except (ValueError, LookupError) as error:
            raise InputError(f"{self.name}: cannot be read as {encoding}: {error}") from error
        if warning:
            self.warnings.append(f"{self.name}: {warning}")
        return text.removeprefix("\ufeff")

    def lines(self) -> Iterator[tuple[int, str]]:
        """Return each line that is not blank, with its number from 1."""
        lines = enumerate(self.text().split("\n"), 1)
        return ((number, line) for number, line in lines if line.strip())

    def is_utf8(self) -> bool:
        """Whether the bytes are UTF-8, whatever encoding the file itself declares."""
        try:
            self.data.decode()
        except UnicodeDecodeError:
            return False
        return True


@attrs.frozen
class Packed:
    """A file inside an archive, and the author's folder that it lies in there."""

    source: Source
    folder: str | None = None
    # The suffix of its format, where its name has another, as that of a gzip file has.
    suffix: str | None = None


class Reader(Component):
    """A file format. It is registered under the suffix that it reads."""

    kind: ClassVar[str] = "reader"

    @abstractmethod
    def read(self, source: Source) -> Iterable[Document | Packed | InputError]:
        """Yield the file's documents, with blank lines between their paragraphs.

        Raise `InputError`, starting with the source's name, where the file cannot be used. Yield
        one where only a record cannot. A `Packed` file is read by the reader of its own format.
        """


class FolderReader(Reader):
    """The reader of ZIP archives, which also knows the layouts in which files are handed out.

    An archive is read like a folder, so the framework asks this reader about both.
    """

    @abstractmethod
    def arrange(self, documents: Sequence[Document]) -> Iterable[Document | InputError]:
        """Yield the documents of one call to `read`, with the authors that their paths give."""
