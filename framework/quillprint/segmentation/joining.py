"""Making several files the units of one document."""

from collections.abc import Iterable, Sequence
from pathlib import PurePath

import numpy as np

from quillprint.annotation import Annotation, Syntax
from quillprint.arrays import Ints
from quillprint.documents import Document
from quillprint.output.labels import short_ids
from quillprint.segmentation.units import UnitLayout
from quillprint.symbols import Symbols
from quillprint.text.tokens import Tokens

_BETWEEN_FILES = "\n\n"


def join(files: Sequence[Tokens], warnings: Iterable[str] = ()) -> UnitLayout:
    """Make one document whose units are these files, which were tokenized together."""
    documents = [file.document for file in files]
    names = tuple(document.id for document in documents)
    lengths = np.array([len(document.text) for document in documents])
    starts = np.cumsum(lengths + len(_BETWEEN_FILES)) - (lengths + len(_BETWEEN_FILES))
    bounds = np.cumsum([0, *map(len, files)])
    whole = Document(
        _shared_name(names),
        _BETWEEN_FILES.join(document.text for document in documents),
        warnings=(*(note for document in documents for note in document.warnings), *warnings),
    )
    tokens = Tokens(
        whole,
        files[0].lexicon,
        np.concatenate([file.ids for file in files]),
        _shifted([file.starts for file in files], starts),
        _shifted([file.ends for file in files], starts),
        _annotation(files, starts, bounds) if files[0].annotation else None,
    )
    return UnitLayout(tokens, "file", bounds, np.c_[starts, starts + lengths], names)


def _annotation(files: Sequence[Tokens], starts: Ints, bounds: Ints) -> Annotation:
    """Join the files' parses, given where each starts in code points and in tokens."""
    parts = [file.annotation for file in files if file.annotation]
    heads = [part.syntax.heads for part in parts]
    syntax = Syntax(
        np.where(np.concatenate(heads) < 0, -1, _shifted(heads, bounds[:-1])),
        Symbols.concatenate([part.syntax.relations for part in parts]),
        Symbols.concatenate([part.syntax.classes for part in parts]),
        Symbols.concatenate([part.syntax.morphology for part in parts]),
    )
    return Annotation(
        _shifted([part.starts for part in parts], starts),
        _shifted([part.ends for part in parts], starts),
        np.unique(_shifted([part.sentences for part in parts], bounds[:-1])),
        Symbols.concatenate([part.lemmas for part in parts]),
        syntax,
    )


def _shifted(parts: Sequence[Ints], shifts: Ints) -> Ints:
    return np.concatenate([part + shift for part, shift in zip(parts, shifts, strict=True)])


def _shared_name(names: Sequence[str]) -> str:
    """Name the joined document after the files' folder, or else the first and last file."""
    if len(names) == 1:
        return names[0]
    shared = PurePath(names[0]).parts[: -len(PurePath(short_ids(names)[0]).parts)]
    return str(PurePath(*shared)) if shared else f"{names[0]} to {names[-1]}"
