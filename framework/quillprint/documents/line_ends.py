"""Reading the line ends of every system alike."""

import re

_LONE_RETURN = re.compile(r"\r(?!\r?\n)")


def with_line_feeds(text: str) -> str:
    """Replace each line end that is a lone CR with LF, keeping all offsets."""
    return _LONE_RETURN.sub("\n", text) if "\r" in text else text
