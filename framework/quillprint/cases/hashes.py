"""A list of files with their hashes, in the format that `sha256sum` writes and checks."""

import re
from collections.abc import Mapping

_LINE = re.compile(r"(\\?)([0-9a-f]{64}) [ *](.+)", re.DOTALL)
_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r"}
_UNESCAPES = {escaped: plain for plain, escaped in _ESCAPES.items()}


def format_hashes(hashes: Mapping[str, str]) -> bytes:
    """Write a line for each file. One whose name is escaped begins with a backslash."""
    lines = []
    for name, digest in hashes.items():
        escaped = name.translate(str.maketrans(_ESCAPES))
        lines.append("\\" * (escaped != name) + f"{digest}  {escaped}\n")
    return "".join(lines).encode("utf-8", "surrogateescape")


def parse_hashes(listing: bytes) -> dict[str, str]:
    """Return each file's hash by its name, or raise `ValueError` for a line that is no entry."""
    hashes = {}
    for number, line in enumerate(listing.splitlines(), 1):
        if not (match := _LINE.fullmatch(line.decode("utf-8", "surrogateescape"))):
            raise ValueError(f"line {number} is no hash and file name")
        is_escaped, digest, name = match.groups()
        if is_escaped:
            name = re.sub(r"\\[\\nr]", lambda escape: _UNESCAPES[escape[0]], name)
        if name in hashes:
            raise ValueError(f"line {number} lists a file for the second time")
        hashes[name] = digest
    return hashes
