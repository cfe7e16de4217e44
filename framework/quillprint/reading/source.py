"""The reader kind, and the bytes that a reader is given."""

from abc import abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import ClassVar

import attrs

from quillprint.components import Component
from quillprint.documents import Document
from quillprint.errors import InputError

# Far above any book, and any corpus that one machine can work on as a single file.
MOST_FILE_BYTES = 2_000_000_000


@attrs.frozen
class Source:
    """A file's bytes, under the name that messages and ids use for it."""

    name: str
    data: bytes = attrs.field(repr=False)
    encoding: str | None = None

    @classmethod
    def of(
        cls, path: Path, encoding: str | None = None, most_bytes: int = MOST_FILE_BYTES
    ) -> "Source":
        try:
            if path.stat().st_size > most_bytes:
                raise InputError(f"{path}: larger than the limit of {most_bytes:,} bytes.")
            if not path.is_file():
                raise InputError(f"{path}: not a regular file.")
            return cls(str(path), path.read_bytes(), encoding)
        except OSError as error:
            raise InputError(f"{path}: cannot be read: {error.strerror}.") from error

    def text(self) -> str:
        """The bytes decoded, without a byte order mark and with their line ends untouched."""
        import chardet

        encoding = (
            self.encoding or chardet.detect(self.data, max_bytes=len(self.data) or 1)["encoding"]
        )
        if encoding is None:
            raise InputError(f"{self.name}: not a text file.")
        try:
            return self.data.decode(encoding).removeprefix("\ufeff")
        except (UnicodeError, LookupError) as error:
            raise InputError(f"{self.name}: cannot be read as {encoding}: {error}") from error


class Reader(Component):
    """A file format. It is registered under the suffix that it reads."""

    kind: ClassVar[str] = "reader"

    @abstractmethod
    def read(self, source: Source) -> Iterable[Document]:
        """Raise `InputError`, starting with the source's name, where the file cannot be used."""
