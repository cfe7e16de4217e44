"""Where a report may be written: over an earlier report, and over nothing else."""

import os
from contextlib import suppress
from pathlib import Path

from quillprint.errors import InputError

# Every report begins with this.
SIGNATURE = "<!DOCTYPE html>\n<!-- A quillprint report -->\n"


def check_destination(path: Path) -> None:
    """Refuse a path that cannot be written, or that holds what may be someone's text."""
    try:
        # Unlike the questions below, this raises for a name that is too long.
        with suppress(FileNotFoundError):
            path.stat()
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(f"{path}: a report needs the name of a file in a folder that exists.")
        if path.is_file():
            with path.open("rb") as file:
                start = file.read(len(SIGNATURE))
            if start and start != SIGNATURE.encode():
                raise InputError(
                    f"{path}: exists and is no report, so it is not written over. Name a new file."
                )
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise InputError(f"{path}: cannot be written: Permission denied.")
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}.") from error
