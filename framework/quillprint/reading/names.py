"""What a file's name says: whether to read it, in which order, and whose it is."""

import re

_SYSTEM_FILES = ("thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "icon\r")
# No name is this long, and int() refuses a few thousand digits.
_DIGITS = re.compile(r"([0-9]{1,255})")


def is_hidden(name: str) -> bool:
    """Hidden files, office lock files, and what a desktop leaves in a folder."""
    return name.startswith((".", "~$")) or name.lower() in _SYSTEM_FILES


def natural_order(name: str) -> tuple[list[str | int], str]:
    """A sort key that puts "2.txt" before "10.txt"."""
    parts = _DIGITS.split(name.lower())
    return [int(part) if i % 2 else part for i, part in enumerate(parts)], name


def suffix_of(path: str) -> str:
    """In lower case and without the dot; empty where there is none."""
    _, dot, suffix = _last_part(path).rpartition(".")
    return suffix.lower() if dot else ""


def author_in(path: str) -> str | None:
    """The first part of a name such as `Austen_Emma.txt`, as stylo's users keep their files."""
    author, underscore, _ = _last_part(path).partition("_")
    return author if underscore and author else None


def _last_part(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2]
