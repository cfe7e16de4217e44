"""PAN's layout for text alignment: a file `pairs`, and the folders `susp` and `src`."""

import os
from functools import cache
from pathlib import Path

from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.reading.files import OnError, read_file, report
from quillprint.reading.source import Source


def read_pairs(
    folder: str | os.PathLike[str], *, encoding: str | None = None, on_error: OnError = None
) -> list[tuple[Document, Document]]:
    """Read each suspicious document with its possible source. `on_error` is as for `read`.

    The texts are taken to be in UTF-8, as PAN's are.
    """
    folder = Path(folder)
    if not (folder / "pairs").is_file():
        raise InputError(
            f"{folder}: has no file `pairs`, which must lie beside susp/ and src/.", file=folder
        )
    # PAN lists each kind of obfuscation in a subfolder, and keeps the texts above it.
    texts = folder if (folder / "susp").is_dir() else folder / ".."

    @cache
    def document(side: str, name: str) -> Document | None:
        try:
            if Path(name).is_absolute() or ".." in Path(name).parts:
                raise InputError(
                    f'{folder / "pairs"}: "{name}" is not inside {side}/.', file=folder / "pairs"
                )
            return read_file(texts / side / name, encoding or "utf-8")[0]
        except InputError as error:
            report(error, on_error)
            return None

    pairs = []
    for number, line in enumerate(Source.of(folder / "pairs").text().splitlines(), 1):
        names = line.split()
        if len(names) == 2:
            a, b = document("susp", names[0]), document("src", names[1])
            pairs += [(a, b)] if a and b else []
        elif names:
            problem = "must name a file in susp/ and a file in src/, with a space between."
            report(
                InputError(f"{folder / 'pairs'}: line {number}: {problem}", file=folder / "pairs"),
                on_error,
            )
    return pairs
