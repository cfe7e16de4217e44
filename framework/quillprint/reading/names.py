"""Conventions of file names: hidden files, sort order, suffixes and stylo's author prefix."""

import re

_SYSTEM_FILES = ("thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "icon\r")
# No name is this long, and int() refuses a few thousand digits.
_DIGITS = re.compile(r"([0-9]{1,255})")


def is_hidden(name: str) -> bool:
    """Whether this is a hidden file, an office lock file or a file that the desktop made."""
    return name.startswith((".", "~$")) or name.lower() in _SYSTEM_FILES


def natural_order(name: str) -> tuple[list[str | int], str]:
    """A sort key that puts "2.txt" before "10.txt"."""
    parts = _DIGITS.split(name.lower())
    return [int(part) if i % 2 else part for i, part in enumerate(parts)], name


def suffix_of(path: str) -> str:
    """Return a file name's suffix in lower case and without the dot, or the empty string."""
    _, dot, suffix = _last_part(path).rpartition(".")
    return suffix.lower() if dot else ""


def author_in(path: str) -> str | None:
    """Return the author in `Austen_Emma.txt`, as for stylo, or in `jane_austen_-_emma.txt`."""
    name = _last_part(path)
    author, separator, _ = name.partition("_-_" if "_-_" in name else "_")
    return author if separator and author else None


def _last_part(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2]
