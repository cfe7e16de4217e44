"""An index: an archive of sources in a folder, to search without loading it."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import attrs
import numpy as np

from quillprint.arrays import Ints
from quillprint.documents import Document
from quillprint.errors import InputError, RecipeError, suggest
from quillprint.reading.texts import Texts, as_documents
from quillprint.recipes.loading import RecipeLike, resolve
from quillprint.recipes.tables import name_of
from quillprint.text.tokenizer import Tokenizer
from quillprint.text_reuse.detector import ReuseDetector
from quillprint.text_reuse.identity import each_once, origin
from quillprint.text_reuse.postings import Postings, distinct, shards
from quillprint.text_reuse.store import FILE, Store, pack, reading, writing
from quillprint.workers import Workers, batched

# Characters in a batch of documents to fingerprint.
_BATCH = 5_000_000
# Keys that are sorted together as they come in.
_PART = 1_000_000


@attrs.frozen
class IndexUpdate:
    """What one call changed."""

    # How many it now holds.
    documents: int
    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    removed: int = 0
    warnings: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, object]:
        return attrs.asdict(self) | {"warnings": list(self.warnings)}


@attrs.frozen
class Index:
    """The index in a folder. Nothing is held open, so threads and processes may share it."""

    path: Path = attrs.field(converter=Path)
    # Its detector says what documents are filed under.
    recipe: RecipeLike = "reuse"

    def __len__(self) -> int:
        with reading(self.path) as store:
            return len(store)

    def ids(self) -> list[str]:
        with reading(self.path) as store:
            return sorted(map(store.id, store.numbers()))

    def add(self, texts: Texts, *, workers: Workers | None = None) -> IndexUpdate:
        """Create the index or extend it. A document replaces the one that has its id."""
        return self.update(texts, workers=workers)

    def remove(self, ids: str | Iterable[str]) -> IndexUpdate:
        return self.update(remove=ids)

    def update(
        self, add: Texts = (), remove: str | Iterable[str] = (), *, workers: Workers | None = None
    ) -> IndexUpdate:
        """Remove and then add, as one change that is made whole or not at all."""
        documents = _named(add)
        removals = [remove] if isinstance(remove, str) else list(remove)
        if removals and not (self.path / FILE).exists():
            len(self)  # Says that there is no index.
        recipe = resolve(self.recipe, "reuse")
        filer = _Filer(recipe.detector, recipe.language_of(documents).tokenizer)
        scheme = scheme_of(filer.detector, filer.tokenizer)
        if scheme is None:
            raise RecipeError(
                f'"{name_of(filer.detector)}" cannot build an index. Build it with the recipe '
                '"reuse"; any recipe can then search it.'
            )
        workers = workers or Workers()
        with writing(self.path, scheme) as store:
            if documents and store.scheme != scheme:
                raise RecipeError(
                    f'{self.path}: was built for "{store.scheme}", and this recipe is for '
                    f'"{scheme}". Add to it with the recipe that built it.'
                )
            removed = {_number_of(id, store, self.path) for id in removals}
            new, replaced = _changes(documents, store, removed)
            _delete(sorted(removed | replaced), store, filer, workers)
            warnings = _insert(new, store, filer, workers)
            return IndexUpdate(
                documents=len(store),
                added=len(new) - len(replaced),
                replaced=len(replaced),
                unchanged=len(documents) - len(new),
                removed=len(removed),
                warnings=tuple(warnings),
            )


def scheme_of(detector: ReuseDetector, tokenizer: Tokenizer) -> str | None:
    """An index's keys serve a search only if the same fingerprints of the same tokens made them."""
    return detector.scheme and f"{detector.scheme}, {name_of(tokenizer)} tokens"


@attrs.frozen
class _Filer:
    detector: ReuseDetector
    tokenizer: Tokenizer

    def keys(self, documents: Sequence[Document]) -> list[tuple[Ints, bytes]]:
        """Each document's distinct keys, and its record."""
        keys = self.detector.fingerprints(self.tokenizer.tokenize(documents))
        return list(zip(map(distinct, keys), map(pack, documents), strict=True))

    def file(self, documents: Sequence[Document], workers: Workers) -> Iterator[tuple[Ints, bytes]]:
        batches = batched(documents, lambda document: len(document.text), _BATCH)
        return workers.each(_Filer.keys, self, batches)


def _named(texts: Texts) -> list[Document]:
    """A bare string is named by its hash: named by its place, it would replace an earlier one."""
    role = "\0"
    documents: dict[str, Document] = {}
    for document in as_documents(texts, role):
        if document.id.startswith(role):
            document = attrs.evolve(document, id=f"text-{document.sha256[:16]}")
        if documents.setdefault(document.id, document).text != document.text:
            raise InputError(f"{document.id}: two different texts have this id; rename one.")
    return list(documents.values())


def _changes(
    documents: Sequence[Document], store: Store, removed: set[int]
) -> tuple[list[Document], set[int]]:
    """The documents to insert, and the numbers of those that they replace."""
    fresh, changed, replaced = [], [], set()
    for document in documents:
        number = store.find(document.id)
        if number is None or number in removed:
            fresh.append(document)
        elif store.sha256(number) != document.sha256:
            replaced.add(number)
            changed.append(document)
    # A file that is there already may now come under another spelling of its path.
    alike = set(store.holding({document.sha256 for document in fresh})) - removed - replaced
    held = {(store.sha256(number), origin(store.id(number))) for number in alike}
    fresh = [d for d in each_once(fresh)[0] if not held or (d.sha256, origin(d.id)) not in held]
    return changed + fresh, replaced


def _number_of(id: str, store: Store, path: Path) -> int:
    for spelling in id, os.fspath(Path(id)):
        if (number := store.find(spelling)) is not None:
            return number
    name = Path(id).name
    alike = [other for other in map(store.id, store.numbers()) if other.endswith(name)]
    hint = suggest(id, alike[:100])
    raise InputError(f'{path}: holds no document "{id}", so nothing was changed.{hint}')


def _delete(numbers: Sequence[int], store: Store, filer: _Filer, workers: Workers) -> None:
    documents = list(map(store.document, numbers))
    keys = [keys for keys, _ in filer.file(documents, workers)]
    found = store.pages.remove(Postings.of(numbers, keys))
    # Another recipe, or a newer Unicode table, may have given them other keys.
    if found != sum(map(store.delete, numbers)):
        store.pages.sweep(np.array(numbers))


def _insert(
    documents: Sequence[Document], store: Store, filer: _Filer, workers: Workers
) -> list[str]:
    warnings: list[str] = []
    parts, numbers, pending, size = [], [], [], 0
    filed = zip(documents, filer.file(documents, workers), strict=True)
    for count, (document, (keys, record)) in enumerate(filed, 1):
        warnings += document.warnings
        if not len(keys):
            warnings.append(f"{document.id}: too short for any search to find.")
        numbers.append(store.insert(document, record, len(keys)))
        pending.append(keys)
        if (size := size + len(keys)) >= _PART or count == len(documents):
            parts.append(Postings.of(numbers, pending))
            numbers, pending, size = [], [], 0
    # All at the end and in order, so that each page is written once.
    for shard in shards(parts, workers):
        store.pages.add(shard)
    return warnings
