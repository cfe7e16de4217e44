"""ZIP archives, which are read like folders."""

import zipfile
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import TypeAlias

import attrs

from quillprint import Document, InputError
from quillprint.reading.source import (
    MOST_FILE_BYTES,
    FolderReader,
    Packed,
    Source,
    is_hidden,
    natural_order,
)
from quillprint_plugins.readers import limits
from quillprint_plugins.readers.archives.courses import with_students
from quillprint_plugins.readers.messages.telegram import is_export, is_sent_file
from quillprint_plugins.readers.messages.whatsapp import attachments_of, is_chat, is_named_as_a_chat
from quillprint_plugins.readers.package import Package

_UTF8_NAME = 0x800  # general purpose flag, APPNOTE 4.4.4
# Windows writes names in its DOS code page, macOS and Linux in UTF-8, and none says so.
_NAME_ENCODINGS = ("utf-8", *(f"cp{n}" for n in (737, 775, 850, 852, 857, 862, 866, 874, 932, 949)))
_NAME_ENCODINGS += ("gb18030", "big5")

# A file's path in the archive, and its entry there.
_File: TypeAlias = tuple[tuple[str, ...], zipfile.ZipInfo]


@attrs.frozen
class ZipArchive(FolderReader):
    """A ZIP archive of files in any of these formats. It is read like a folder.

    In a download from Moodle, Canvas or Blackboard, each student is an author.
    """

    def read(self, source: Source) -> Iterator[Packed | InputError]:
        package = Package(source, "ZIP")
        names, doubts = _names(source.name, package.members)
        paths = [tuple(_parts(name)) for name in names]
        files = [
            (path, member)
            for path, member in zip(paths, package.members, strict=True)
            if path and not member.filename.endswith(("/", "\\")) and not any(map(is_hidden, path))
        ]
        files = _without_attachments(package, files)
        files.sort(key=lambda file: list(map(natural_order, file[0])))
        _check_size(package, files)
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
                data = package.unpack(member, name)
            except InputError as error:
                yield error
            else:
                warnings = [] if member.filename.isascii() else list(doubts)
                packed = Source(name, data, source.encoding, warnings=warnings)
                yield Packed(packed, path[wrapping] if len(path) > wrapping + 1 else None)

    def arrange(self, documents: Sequence[Document]) -> Iterator[Document | InputError]:
        return with_students(documents)


def _check_size(package: Package, files: list[_File]) -> None:
    sizes = (member.file_size for _, member in files)
    if sum(size for size in sizes if size <= limits.MOST_UNPACKED_BYTES) > MOST_FILE_BYTES:
        raise InputError(
            f"{package.name}: unpacks to more than the limit of {MOST_FILE_BYTES:,} bytes. "
            "Unpack it first.",
            code="too-large",
        )


def _without_attachments(package: Package, files: list[_File]) -> list[_File]:
    """Leave out the files that WhatsApp and Telegram pack with each chat: they are no messages."""
    named = [f for f in files if f[0][-1] == "result.json" or is_named_as_a_chat(f[0][-1])]
    _check_size(package, named)
    exports: set[tuple[str, ...]] = set()
    chats, sent = set(), set()
    for path, member in named:
        text = package.unpack(member, "/".join((package.name, *path))).decode(errors="replace")
        if path[-1] == "result.json":
            exports.update([path[:-1]] if is_export(text) else [])
        elif is_chat(path[-1], text):
            chats.add(path)
            sent |= {(*path[:-1], name) for name in attachments_of(text)}
    depths = set(map(len, exports))
    return [
        (path, member)
        for path, member in files
        if (path in chats or path not in sent)
        and not any(path[:depth] in exports and is_sent_file(path[depth:]) for depth in depths)
    ]


def _parts(name: str) -> list[str]:
    return [part for part in name.replace("\\", "/").split("/") if part not in ("", ".", "..")]


def _names(archive: str, members: list[zipfile.ZipInfo]) -> tuple[list[str], list[str]]:
    """Return the members' names, and a warning if their encoding had to be guessed."""
    names = [member.filename for member in members]
    unmarked = [
        index
        for index, member in enumerate(members)
        if not member.flag_bits & _UTF8_NAME and not member.filename.isascii()
    ]
    if not unmarked:
        return names, []
    try:
        # zipfile has read these names as code page 437, which keeps every byte.
        listing = Source(archive, "\n".join(names[index] for index in unmarked).encode("cp437"))
        decoded = listing.text(among=_NAME_ENCODINGS).split("\n")
        for index, name in list(zip(unmarked, decoded, strict=True)):
            names[index] = name
    except ValueError:
        return names, []  # An odd name must not cost the file its text.
    warning = (
        f"{archive}: does not say in which encoding its files are named, so names such as "
        f'"{decoded[0]}" are a guess.'
    )
    return names, [] if listing.is_utf8() else [warning]
