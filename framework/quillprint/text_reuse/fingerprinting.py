"""Filing an index's documents under a detector's keys, and renewing keys that are outdated."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence

import attrs
import numpy as np

from quillprint.arrays import Ints
from quillprint.documents import Document
from quillprint.recipes.tables import as_written, name_of
from quillprint.text.tokenizer import Tokenizer
from quillprint.text_reuse.detector import ReuseDetector
from quillprint.text_reuse.postings import Postings, distinct, shards
from quillprint.text_reuse.store import Store, pack
from quillprint.workers import Workers, batched

# Characters in a batch of documents to fingerprint.
_BATCH = 5_000_000
# Keys that are sorted together as they come in.
_PART = 1_000_000
# Stored documents that are loaded at a time.
_LOADED = 5000
_REVISIONS = re.compile(r" \d+(?=,)|(?<= tokens) .*")


@attrs.frozen
class Fingerprinter:
    """Computes the keys of documents with one detector and one tokenizer."""

    detector: ReuseDetector
    tokenizer: Tokenizer

    @property
    def scheme(self) -> str | None:
        """A name for how the keys are made. Stored keys serve only a search of the same scheme."""
        options = json.dumps(as_written(self.tokenizer), sort_keys=True)
        own = self.detector.scheme
        return own and f"{own}, {name_of(self.tokenizer)} tokens {options}"

    def outdates(self, stored: str) -> bool:
        """Return whether a scheme is this one in another revision or with other options."""
        own = self.scheme or stored
        return own != stored and _REVISIONS.sub("", own) == _REVISIONS.sub("", stored)

    def keys(self, documents: Sequence[Document], workers: Workers) -> Iterator[tuple[Ints, bytes]]:
        """Yield each document's distinct keys, and its record for the store."""
        batches = batched(documents, lambda document: len(document.text), _BATCH)
        return workers.each(Fingerprinter._keys, self, batches)

    def stored_keys(self, store: Store, workers: Workers) -> Iterator[tuple[int, Ints]]:
        """Yield the number and the keys of each stored document."""
        numbers = store.numbers()
        for first in range(0, len(numbers), _LOADED):
            some = numbers[first : first + _LOADED]
            found = self.keys(list(map(store.document, some)), workers)
            yield from zip(some, (keys for keys, _ in found), strict=True)

    def renew(self, store: Store, workers: Workers) -> None:
        """Make an index's keys again from its texts, if they are outdated."""
        if not self.scheme or not self.outdates(store.scheme):
            return

        def counted() -> Iterator[tuple[int, Ints]]:
            for number, keys in self.stored_keys(store, workers):
                store.count_postings(number, len(keys))
                yield number, keys

        store.start_over(self.scheme)
        add_postings(store, counted(), workers)

    def _keys(self, documents: Sequence[Document]) -> list[tuple[Ints, bytes]]:
        keys = self.detector.fingerprints(self.tokenizer.tokenize(documents))
        return list(zip(map(distinct, keys), map(pack, documents), strict=True))


def add_postings(store: Store, keyed: Iterable[tuple[int, Ints]], workers: Workers) -> None:
    """File documents, each given by its number and its keys."""
    parts, numbers, pending, size = [], [], [], 0
    for number, keys in keyed:
        numbers.append(number)
        pending.append(keys)
        if (size := size + len(keys)) >= _PART:
            parts.append(Postings.of(np.array(numbers), pending))
            numbers, pending, size = [], [], 0
    # All at the end and in order, so that each page is written once.
    for shard in shards([*parts, Postings.of(numbers, pending)], workers):
        store.pages.add(shard)
