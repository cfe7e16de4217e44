"""Bounded access to a ZIP file: an archive, or the package behind DOCX, ODT and EPUB."""

import io
import struct
import zipfile
import zlib

from quillprint import InputError
from quillprint.reading.source import Source
from quillprint_plugins.readers import limits
from quillprint_plugins.readers.magic_numbers import COMPOUND_FILE

# What zipfile lets through from a damaged file, besides its own error.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    NotImplementedError,
    OSError,
    OverflowError,
    ValueError,
)
_ENCRYPTED = 0x1  # general purpose flag, APPNOTE 4.4.4
# zipfile unpacks bzip2 and LZMA without a bound on the output, so it cannot keep the limits there.
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


class Package:
    """An open ZIP file. `kind` names the format in messages.

    A package that lies `within` another shares the limit on what that one may unpack to.
    """

    def __init__(self, source: Source, kind: str, within: "Package | None" = None) -> None:
        self.name = source.name
        self._kind = kind
        self._unpacked = 0
        self._within = within
        if source.data.startswith(COMPOUND_FILE):
            raise InputError(
                f"{self.name}: this is a password-protected or old-format Office file. "
                "Save it as DOCX without a password."
            )
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(source.data))
        except _DAMAGE as error:
            raise self.broken("it is cut short or in another format") from error
        self.members = self._zip.infolist()
        if len(self.members) > limits.MOST_MEMBERS:
            raise InputError(
                f"{self.name}: holds {len(self.members):,} files, over the limit of "
                f"{limits.MOST_MEMBERS:,}. Unpack it first.",
                code="too-large",
            )
        # Names in office packages are compared without regard to case.
        self._parts = {m.filename.replace("\\", "/").lower(): m for m in self.members}

    def __contains__(self, part: str) -> bool:
        return part.lower() in self._parts

    def broken(self, cause: str) -> InputError:
        """The error for a package that does not follow its format."""
        return InputError(f"{self.name}: not a readable {self._kind} file: {cause}.")

    def part(self, path: str) -> Source:
        """A part that the format requires."""
        if path not in self:
            raise self.broken(f"its part {path} is missing")
        name, member = f"{self.name} ({path})", self._parts[path.lower()]
        outermost = self._within or self
        outermost._unpacked += member.file_size
        limits.check_unpacked_size(self.name, outermost._unpacked)
        return Source(name, self.unpack(member, name))

    def unpack(self, member: zipfile.ZipInfo, name: str) -> bytes:
        """The bytes of one member, which messages call `name`."""
        if member.flag_bits & _ENCRYPTED:
            raise InputError(f"{name}: locked with a password. Unpack the archive first.")
        if member.compress_type not in _BOUNDED_METHODS:
            raise InputError(f"{name}: packed by an unusual method. Unpack the archive first.")
        limits.check_unpacked_size(name, member.file_size)
        try:
            with self._zip.open(member) as stream:
                # Asking for the stated size bounds the memory even where that size is false;
                # the extra byte makes zipfile reach the end and compare the checksum.
                return stream.read(member.file_size + 1)
        except _DAMAGE as error:
            raise InputError(f"{name}: the packed data is damaged.") from error
