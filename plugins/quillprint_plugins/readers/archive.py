"""ZIP archives, as course sites hand them out."""

import zipfile
from collections.abc import Iterator
from itertools import takewhile

import attrs

from quillprint import InputError
from quillprint.reading.names import is_hidden, natural_order
from quillprint.reading.source import MOST_FILE_BYTES, Packed, Reader, Source
from quillprint_plugins.readers import limits
from quillprint_plugins.readers.package import Package
from quillprint_plugins.readers.whatsapp import attachments_of, is_named_as_a_chat

_UTF8_NAME = 0x800  # general purpose flag, APPNOTE 4.4.4


@attrs.frozen
class Archive(Reader):
    """A ZIP archive of files in any of these formats. It is read like a folder."""

    def read(self, source: Source) -> Iterator[Packed | InputError]:
        package = Package(source, "ZIP")
        paths = [tuple(_parts(name)) for name in _names(package.members)]
        files = [
            (path, member)
            for path, member in zip(paths, package.members, strict=True)
            if path and not member.filename.endswith(("/", "\\")) and not any(map(is_hidden, path))
        ]
        files = _without_attachments(package, files)
        files.sort(key=lambda file: list(map(natural_order, file[0])))
        sizes = (member.file_size for _, member in files)
        if sum(size for size in sizes if size <= limits.MOST_UNPACKED_BYTES) > MOST_FILE_BYTES:
            raise InputError(
                f"{source.name}: unpacks to more than the limit of {MOST_FILE_BYTES:,} bytes. "
                "Unpack it first."
            )
        # Packing a folder puts that folder around everything, and it names no author.
        folders = [path[:-1] for path, _ in files]
        wrapping = len(
            list(takewhile(lambda parts: len(set(parts)) == 1, zip(*folders, strict=False)))
        )
        seen: set[str] = set()
        for path, member in files:
            name = "/".join((source.name, *path))
            if name in seen:
                yield InputError(f"{name}: the archive holds two files of this name.")
                continue
            seen.add(name)
            try:
                packed = Source(name, package.unpack(member, name), source.encoding)
            except InputError as error:
                yield error
            else:
                yield Packed(packed, path[wrapping] if len(path) > wrapping + 1 else None)


def _without_attachments(
    package: Package, files: list[tuple[tuple[str, ...], zipfile.ZipInfo]]
) -> list[tuple[tuple[str, ...], zipfile.ZipInfo]]:
    """WhatsApp packs a chat with the pictures and files sent in it, which are nobody's messages."""
    chats = [file for file in files if is_named_as_a_chat(file[0][-1])]
    if len(chats) != 1:
        return files
    ((chat, member),) = chats
    sent = attachments_of(package.unpack(member, f"{package.name}/{chat[-1]}")) - {chat[-1]}
    return [file for file in files if file[0][:-1] != chat[:-1] or file[0][-1] not in sent]


def _parts(name: str) -> list[str]:
    return [part for part in name.replace("\\", "/").split("/") if part not in ("", ".", "..")]


def _names(members: list[zipfile.ZipInfo]) -> list[str]:
    """Windows and macOS write names in their own encoding without saying which."""
    names = [member.filename for member in members]
    unmarked = [
        index
        for index, member in enumerate(members)
        if not member.flag_bits & _UTF8_NAME and not member.filename.isascii()
    ]
    if not unmarked:
        return names
    try:
        data = "\n".join(names[index] for index in unmarked).encode("cp437")
        decoded = Source("", data).text().split("\n")
        for index, name in list(zip(unmarked, decoded, strict=True)):
            names[index] = name
    except ValueError:
        pass  # An odd name must not cost the file its text.
    return names
