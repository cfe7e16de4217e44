"""Short labels for documents, in tables and figures."""

from collections.abc import Sequence
from itertools import takewhile
from pathlib import PurePath


def short_ids(ids: Sequence[str]) -> list[str]:
    """Shorten paths by dropping the leading folders that they all share."""
    folders = [PurePath(name).parts[:-1] for name in ids]
    shared = len(list(takewhile(lambda parts: len(set(parts)) == 1, zip(*folders, strict=False))))
    return [str(PurePath(*PurePath(name).parts[shared:])) if shared else name for name in ids]
