"""The reader kind, and the bytes that a reader is given."""

from abc import abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

import attrs

from quillprint.components import Component
from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.reading.garbling import garbled_example, stray_line

if TYPE_CHECKING:
    import chardet

# Far above any book, and any corpus that one machine can work on as a single file.
MOST_FILE_BYTES = 2_000_000_000

# Among rarer ones a short text is misread more often; those can be named with --encoding.
_USUAL_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("utf-32", "utf-32-le", "utf-32-be"),
    *(f"cp{number}" for number in (*range(1250, 1259), 852, 866, 874, 932, 949)),
    *("iso8859-2", "iso8859-5", "iso8859-7", "koi8-r", "koi8-u", "mac-roman"),
    *("gb18030", "big5", "euc-jp", "iso-2022-jp"),
)
# From this length on, chardet is several times as sure of prose in the right encoding.
_LEAST_CONFIDENCE, _BYTES_TO_JUDGE = 0.05, 500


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
        if "\0" in str(path):
            raise InputError(f"{str(path)!r}: cannot be read: no file has such a name.")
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
        encoding = self.encoding or self._detected_encoding()
        try:
            text = self.data.decode(encoding).removeprefix("\ufeff")
        except (ValueError, LookupError) as error:
            raise InputError(f"{self.name}: cannot be read as {encoding}: {error}") from error
        is_guessed_page = not self.encoding and not encoding.lower().startswith("utf")
        example = garbled_example(text) if is_guessed_page else None
        if example and (line := stray_line(self.data)):
            raise InputError(
                f"{self.name}: mixes UTF-8 with another encoding or a stray byte, first in line "
                f'{line}, and would be garbled, as in "{example}". Mend it in an editor, and '
                "save it as UTF-8."
            )
        return text

    def is_utf8(self) -> bool:
        """For a format that names its own encoding, which scripts that write it may not heed."""
        return str(self._detect()["encoding"]).lower().startswith("utf-8")

    def _detect(self) -> "chardet.DetectionDict":
        import chardet

        return chardet.detect(
            self.data, max_bytes=len(self.data) or 1, include_encodings=_USUAL_ENCODINGS
        )

    def _detected_encoding(self) -> str:
        found = self._detect()
        if found["encoding"] is None:
            is_picture = str(found.get("mime_type")).startswith("image/")
            cause = "a picture, not text. Run OCR on it first" if is_picture else "not a text file"
            raise InputError(f"{self.name}: {cause}.")
        if found["confidence"] < _LEAST_CONFIDENCE and len(self.data) >= _BYTES_TO_JUDGE:
            raise InputError(
                f"{self.name}: reads as text in no usual encoding; it may be damaged, or mix two. "
                "Save it again as UTF-8, or name its encoding with --encoding."
            )
        return found["encoding"]


@attrs.frozen
class Packed:
    """A file inside an archive, and the author's folder that it lies in there."""

    source: Source
    folder: str | None = None


class Reader(Component):
    """A file format. It is registered under the suffix that it reads."""

    kind: ClassVar[str] = "reader"

    @abstractmethod
    def read(self, source: Source) -> Iterable[Document | Packed | InputError]:
        """Yield the file's documents, with blank lines between their paragraphs.

        Raise `InputError`, starting with the source's name, where the file cannot be used. Yield
        one where only a record cannot. A `Packed` file is read by the reader of its own format.
        """
