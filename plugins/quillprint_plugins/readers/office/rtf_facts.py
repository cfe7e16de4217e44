"""The metadata in the information group of an RTF file."""

from collections.abc import Mapping

import attrs

from quillprint.reading.source import FileInfo
from quillprint_plugins.readers.extraction.metadata import file_info

FACT_GROUPS = (b"author", b"operator", b"generator", b"creatim", b"revtim")
_PARTS_OF_A_TIME = (b"yr", b"mo", b"dy", b"hr", b"min", b"sec")
FACT_WORDS = (*_PARTS_OF_A_TIME, b"edmins")


@attrs.define
class Facts:
    """Collects the numbers of the information group as the parser meets them."""

    _numbers: dict[tuple[bytes, bytes], int] = attrs.Factory(dict)

    def obey(self, group: bytes, word: bytes, number: int) -> None:
        self._numbers[group, word] = number

    def with_names(self, names: Mapping[bytes, str]) -> FileInfo:
        """Return the file's metadata, given the text of each of the `FACT_GROUPS`."""
        minutes = self._numbers.get((b"", b"edmins"))
        return file_info(
            author=names.get(b"author"),
            last_editor=names.get(b"operator"),
            created=self._time(b"creatim"),
            modified=self._time(b"revtim"),
            program=names.get(b"generator", "").rstrip("; "),
            editing_seconds=None if minutes is None else minutes * 60,
        )

    def _time(self, group: bytes) -> str:
        parts = (self._numbers.get((group, part), 0) for part in _PARTS_OF_A_TIME)
        return "{:04}-{:02}-{:02}T{:02}:{:02}:{:02}".format(*parts)
