"""Labelled documents made from texts whose authors are known, one unit on each line."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.segmentation.truth import Truth
from quillprint.text.tokens import Tokens

# The default number of words in a unit: about one paragraph of ordinary prose.
UNIT_WORDS = 100
# The least and most units in a passage, and passages in a document.
_UNITS, _PASSAGES = (4, 12), (2, 4)
# Documents of each kind (mixed and single-author) for each work, and the bounds on their total.
_DOCUMENTS, _FEWEST, _MOST = 2, 30, 1000


def splice(works: Sequence[Tokens], seed: int, words: int = UNIT_WORDS) -> list[Truth]:
    """Make documents with changes of author, and as many from a single passage of one work."""
    units: dict[str, list[list[str]]] = {}
    for work in sorted(works, key=lambda work: (work.document.author, work.document.sha256)):
        if can_splice(work, words):
            units.setdefault(str(work.document.author), []).append(list(_lines(work, words)))
    if len(units) < 2:
        raise InputError(f"two authors must each have a text of {2 * words} words or more.")
    random, authors = np.random.default_rng(seed), list(units.values())

    def passage(author: int, passages: int = 1) -> list[str]:
        lines = authors[author][random.integers(len(authors[author]))]
        size = int(random.integers(*_UNITS, passages, endpoint=True).sum())
        # If short works were taken whole, a gap's position alone would predict the changes.
        if size > len(lines):
            size = int(random.integers(min(passages, 2), len(lines), endpoint=True))
        start = int(random.integers(len(lines) - size + 1))
        return lines[start : start + size]

    truths = []
    for number in range(np.clip(_DOCUMENTS * len(works), _FEWEST, _MOST)):
        count = int(random.integers(*_PASSAGES, endpoint=True))
        turns = np.cumsum(random.integers(1, len(authors), count)) + random.integers(len(authors))
        mixed = _without_repeats([passage(author) for author in turns % len(authors)])
        truths.append(_document(f"mixed-{number}", "mixed", mixed))
        alone = passage(int(random.integers(len(authors))), count)
        truths.append(_document(f"one-work-{number}", "one-work", [alone]))
    return truths


def can_splice(work: Tokens, words: int) -> bool:
    """Whether a work gives two units."""
    return len(list(islice(_lines(work, words), 2))) == 2


def _lines(work: Tokens, words: int) -> Iterator[str]:
    """Cut a work into units of whole sentences, each with at least this many words."""
    bounds = work.sentences
    before = np.append(0, np.cumsum(work.is_word))[bounds]
    start = 0
    while (end := int(np.searchsorted(before, before[start] + words))) < len(bounds):
        yield " ".join(work[bounds[start] : bounds[end]].text.split())
        start = end


def _without_repeats(passages: list[list[str]]) -> list[list[str]]:
    """Stop before a passage that overlaps an earlier one, as happens with few works."""
    seen: set[str] = set()
    for count, passage in enumerate(passages):
        if count > 1 and not seen.isdisjoint(passage):
            return passages[:count]
        seen.update(passage)
    return passages


def _document(name: str, kind: str, passages: Sequence[Sequence[str]]) -> Truth:
    owners = np.repeat(np.arange(len(passages)), list(map(len, passages)))
    text = "\n".join(line for passage in passages for line in passage)
    return Truth(Document(name, text), np.diff(owners) > 0, kind)
