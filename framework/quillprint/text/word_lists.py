"""Word lists as a language keeps them: a folder of text files, each named for its list."""

import re
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import attrs

from quillprint.errors import PluginError

_HEADING = re.compile(r"\[(\w+)\]")


@attrs.frozen
class WordList:
    """The lines of one file, folded as the language folds its types."""

    lines: tuple[str, ...]
    headings: tuple[str | None, ...]  # the last [HEADING] above each line

    @cached_property
    def words(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(word for line in self.lines for word in line.split()))

    @cached_property
    def classes(self) -> dict[str, str]:
        """The word class of each word, which is the first heading that it stands under."""
        lines = reversed(list(zip(self.lines, self.headings, strict=True)))
        return {word: heading for line, heading in lines if heading for word in line.split()}


def read_word_list(path: Path, fold: Callable[[str], str]) -> WordList:
    """Read words parted by white space. A line that begins with # is a comment."""
    try:
        text = path.read_text("utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise PluginError(f"{path}: this word list cannot be read as UTF-8: {error}") from error
    lines, headings = [], []
    heading = None
    for line in map(str.strip, text.splitlines()):
        if match := _HEADING.fullmatch(line):
            heading = match[1]
        elif line and not line.startswith("#"):
            lines.append(line)
            headings.append(heading)
    return WordList(tuple(fold("\n".join(lines)).splitlines()), tuple(headings))
