"""Where the lines of a text begin."""

import numpy as np

from quillprint.arrays import Bools, Ints, code_points
from quillprint.text.tokens import Tokens


def line_starts(text: Tokens) -> Bools:
    """Mark the tokens that begin a line."""
    breaks = text.memo("line breaks", _line_breaks)
    return np.diff(breaks.searchsorted(text.starts), prepend=-1) > 0


def _line_breaks(text: Tokens) -> Ints:
    characters = code_points(text.document.text)
    return np.flatnonzero((characters == ord("\n")) | (characters == ord("\r")))
