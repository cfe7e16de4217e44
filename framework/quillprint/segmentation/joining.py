"""Making several files the units of one document."""

from collections.abc import Iterable, Sequence
from pathlib import PurePath

import numpy as np

from quillprint.documents import Document
from quillprint.output.labels import short_ids
from quillprint.segmentation.units import UnitLayout
from quillprint.text.slicing import joined_annotation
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
    shifts = np.repeat(starts, np.diff(bounds))
    firsts = np.concatenate([file.starts for file in files]) + shifts
    ends = np.concatenate([file.ends for file in files]) + shifts
    given = joined_annotation(files, firsts, ends) if files[0].annotation else None
    ids = np.concatenate([file.ids for file in files])
    tokens = Tokens(whole, files[0].lexicon, ids, firsts, ends, given)
    return UnitLayout(tokens, "file", bounds, np.c_[starts, starts + lengths], names)


def _shared_name(names: Sequence[str]) -> str:
    """Name the joined document after the files' folder, or else the first and last file."""
    if len(names) == 1:
        return names[0]
    shared = PurePath(names[0]).parts[: -len(PurePath(short_ids(names)[0]).parts)]
    return str(PurePath(*shared)) if shared else f"{names[0]} to {names[-1]}"
