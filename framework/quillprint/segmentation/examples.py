"""Documents with known changes of style, to fit a segmenter on or to test it."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

import attrs

from quillprint.documents import Document
from quillprint.errors import listed
from quillprint.reading.files import OnError, visible
from quillprint.reading.texts import by_author
from quillprint.results import corpus_hash
from quillprint.segmentation.splicing import UNIT_WORDS, can_splice, splice
from quillprint.segmentation.truth import Truth, has_changes, read_truth
from quillprint.text.tokenizer import Tokenizer
from quillprint.text.tokens import Tokens


@attrs.frozen(eq=False)
class Examples:
    """Documents that came with their labels, or that were spliced from authors' `works`."""

    truths: list[Truth]
    works: Sequence[Tokens] = ()
    warnings: tuple[str, ...] = ()

    @classmethod
    def read(cls, path: Path, encoding: str | None = None, on_error: OnError = None) -> "Examples":
        return cls(sorted(read_truth(path, encoding, on_error), key=order_of))

    @classmethod
    def spliced(cls, works: Sequence[Tokens], seed: int, words: int | None = None) -> "Examples":
        """Splice the works that are long enough, and name the others in a warning."""
        words = words or UNIT_WORDS
        used = [work for work in works if can_splice(work, words)]
        short = listed(sorted(work.document.id for work in set(works).difference(used)))
        warning = f"Not used, as too short for two units of {words:,} words: {short}."
        return cls(splice(used, seed, words), used, (warning,) * (len(used) < len(works)))

    @property
    def sources(self) -> list[Document]:
        """The texts that the user gave."""
        return [text.document for text in self.works or self.truths]


def holds_examples(path: Path) -> bool:
    """Tell whether a path is a file with `changes`, or a folder that has one."""
    if not os.path.isdir(path):  # noqa: PTH112, as `Path.is_dir` raises on a long text
        return has_changes(path)
    return any(has_changes(path / entry.name) for entry in visible(path))


def tokenized_works(documents: Sequence[Document], tokenizer: Tokenizer) -> list[Tokens]:
    """Tokenize texts that all have authors, in an order that does not depend on the files'."""
    works = [work for works in by_author(documents).values() for work in works]
    return tokenizer.tokenize(sorted(works, key=lambda work: (work.author, work.sha256)))


def order_of(truth: Truth) -> tuple[str, bytes]:
    return truth.document.sha256, truth.changes.tobytes()


def labels_hash(truths: Sequence[Truth]) -> str:
    """Return one hash for the texts and their labels, whatever their order."""
    labels = (hashlib.sha256(truth.changes.tobytes()).hexdigest() for truth in truths)
    return corpus_hash(
        attrs.evolve(truth.document, author=label)
        for truth, label in zip(truths, labels, strict=True)
    )
