"""An index keeps sources in a folder, so that they can be searched without being loaded."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count
from pathlib import Path

import attrs
import numpy as np

from quillprint.arrays import Floats, Ints
from quillprint.documents import Document
from quillprint.errors import InputError, RecipeError, suggest
from quillprint.reading.texts import Texts, as_documents
from quillprint.recipes.loading import RecipeLike, resolve
from quillprint.recipes.tables import name_of
from quillprint.text_reuse.fingerprinting import Fingerprinter, add_postings
from quillprint.text_reuse.identity import StoredDocument, are_one, each_once, identity, origin
from quillprint.text_reuse.postings import Postings
from quillprint.text_reuse.store import Store, reading, writing
from quillprint.text_reuse.transactions import FILE, OnWait
from quillprint.workers import Workers

# Documents whose sentences are sorted into batches together.
_EMBEDDED_TOGETHER = 1000


@attrs.frozen
class IndexUpdate:
    """The changes that one call made to an index."""

    # The number of documents that the index now holds.
    documents: int
    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    removed: int = 0
    # How many were given embeddings, and the model and revision of those that the index holds.
    embedded: int = 0
    model: str | None = None
    warnings: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, object]:
        return attrs.asdict(self) | {"warnings": list(self.warnings)}


@attrs.frozen
class Index:
    """The index in a folder. Nothing is held open, so threads and processes may share it."""

    path: Path = attrs.field(converter=Path)
    # This recipe's detector computes the keys by which documents are found.
    recipe: RecipeLike = "reuse"
    # Called with a sentence when a call has to wait for another process.
    on_wait: OnWait = attrs.field(default=None, kw_only=True, eq=False, repr=False)

    def __len__(self) -> int:
        with reading(self.path, self.on_wait) as store:
            return len(store)

    def ids(self) -> list[str]:
        """Return the sorted ids of the stored documents."""
        with reading(self.path, self.on_wait) as store:
            return sorted(map(store.id, store.numbers()))

    def add(
        self, texts: Texts, *, replace: bool = False, workers: Workers | None = None
    ) -> IndexUpdate:
        """Create the index or extend it.

        A text replaces the stored one with its id if both come from the same file, if both are
        `Document`s that the caller made and named, or with `replace`. Otherwise both are kept.
        """
        return self.update(texts, replace=replace, workers=workers)

    def remove(self, ids: str | Iterable[str]) -> IndexUpdate:
        """Remove the documents with these ids. If one is missing, nothing is changed."""
        return self.update(remove=ids)

    def update(
        self,
        add: Texts = (),
        remove: str | Iterable[str] = (),
        *,
        replace: bool = False,
        workers: Workers | None = None,
    ) -> IndexUpdate:
        """Remove and then add, as one change that is made whole or not at all.

        A recipe that embeds also gives embeddings to every stored document that lacks them.
        """
        given = list(add) if isinstance(add, Iterator) else add
        documents = _named(given)
        listed = given if isinstance(given, list | tuple) else [given]
        named = {text.id for text in listed if isinstance(text, Document)}
        removals = [remove] if isinstance(remove, str) else list(remove)
        if (removals or not documents) and not (self.path / FILE).exists():
            len(self)  # Says that there is no index.
        recipe = resolve(self.recipe, "reuse")
        fingerprinter = Fingerprinter(recipe.detector, recipe.language_of(documents).tokenizer)
        scheme = fingerprinter.scheme
        if scheme is None:
            raise RecipeError(
                f'"{name_of(fingerprinter.detector)}" cannot build an index. Build it with the '
                'recipe "reuse"; any recipe can then search it.'
            )
        workers, embedding = workers or Workers(), fingerprinter.detector.embedding
        with workers.running(), writing(self.path, scheme, self.on_wait) as store:
            fingerprinter.renew(store, workers)
            if documents and store.scheme != scheme:
                raise RecipeError(
                    f'{self.path}: was built for "{store.scheme}", and this recipe is for '
                    f'"{scheme}". Add to it with the recipe that built it.',
                    file=self.path,
                )
            removed = {_number_of(id, store, self.path) for id in removals}
            new, replaced, renamed = _changes(documents, store, removed, named, replace)
            _delete(sorted(removed | replaced), store, fingerprinter, workers)
            warnings = _insert(new, store, fingerprinter, workers) + _renaming_warning(renamed)
            if embedding and store.embeddings and store.embeddings.name != embedding:
                warnings.append(
                    f'{self.path}: its embeddings by "{store.embeddings.name}" were replaced.'
                )
            embedded = _embed(embedding, store, fingerprinter, workers) if embedding else 0
            return IndexUpdate(
                documents=len(store),
                added=len(new) - len(replaced),
                replaced=len(replaced),
                unchanged=len(documents) - len(new),
                removed=len(removed),
                embedded=embedded,
                model=store.embeddings.name if store.embeddings else None,
                warnings=tuple(warnings),
            )


def _named(texts: Texts) -> list[Document]:
    """Return the documents, naming a bare string by its hash so that it replaces no other."""
    role = "\0"
    documents: dict[tuple[str, object], Document] = {}
    for document in as_documents(texts, role):
        if document.id.startswith(role):
            document = attrs.evolve(document, id=f"text-{document.sha256[:16]}")
        if documents.setdefault((document.id, origin(document)), document).text != document.text:
            raise InputError(
                f"{document.id}: two different texts have this id; rename one.", file=document.id
            )
    return list(documents.values())


def _changes(
    documents: Sequence[Document], store: Store, removed: set[int], named: set[str], replace: bool
) -> tuple[list[Document], set[int], list[tuple[str, str]]]:
    """Return the documents to insert, the numbers that they replace, and the ids that changed."""
    alike = set(store.holding({document.sha256 for document in documents})) - removed
    # A file that is there already may now come under another spelling of its path.
    held = {identity(store.document(number)) for number in alike}
    new: dict[str, Document] = {}
    replaced, renamed = set(), []
    for document in each_once(documents)[0]:
        if held and identity(document) in held:
            continue
        for id in _possible_ids(document):
            if id in new:
                continue
            if (number := store.find(id)) is not None and number not in removed:
                stored = store.document(number)
                if are_one(stored, document):
                    break
                if not (replace or _is_revision(document, stored, document.id in named)):
                    continue
                replaced.add(number)
            elif id != document.id:
                renamed.append((document.id, id))
            new[id] = document if id == document.id else _renamed(document, id)
            break
    return list(new.values()), replaced, renamed


def _possible_ids(document: Document) -> Iterator[str]:
    """Yield a document's own id, and then those to try where another text has it."""
    yield document.id
    path, record = origin(document) or (document.id, "")
    whole = f"{path}#{record.removeprefix('#')}" if record else path
    yield whole
    yield from (f"{whole} ({number})" for number in count(2))


def _renamed(document: Document, id: str) -> Document:
    text, author, warnings = document.text, document.author, document.warnings
    return StoredDocument(id, text, author, warnings, origin=origin(document))


def _is_revision(document: Document, stored: Document, is_named: bool) -> bool:
    """Return whether a document is a later state of a stored one, and so may replace it."""
    place = origin(document)
    if place != origin(stored):
        return False
    if place is None:
        return is_named and document.author == stored.author
    # Uploads can share a name, and next year's table can give a row's id to another author.
    path = Path(place.path)
    is_on_disk = any(map(os.path.isfile, (path, *path.parents)))
    return is_on_disk and (not place.record or document.author == stored.author)


def _renaming_warning(renamed: Sequence[tuple[str, str]]) -> list[str]:
    others = f" The same goes for {len(renamed) - 1:,} more." * (len(renamed) > 1)
    return [
        f'{old}: another text in the index has this id, so this one is kept as "{new}".{others} '
        "To put a text in place of another, use `replace=True`."
        for old, new in renamed[:1]
    ]


def _number_of(id: str, store: Store, path: Path) -> int:
    for spelling in id, os.fspath(Path(id)):
        if (number := store.find(spelling)) is not None:
            return number
    name = Path(id).name
    alike = [other for other in map(store.id, store.numbers()) if other.endswith(name)]
    hint = suggest(id, alike[:100])
    raise InputError(f'{path}: holds no document "{id}", so nothing was changed.{hint}', file=path)


def _delete(
    numbers: Sequence[int], store: Store, fingerprinter: Fingerprinter, workers: Workers
) -> None:
    documents = list(map(store.document, numbers))
    keys = [keys for keys, _ in fingerprinter.keys(documents, workers)]
    found = store.pages.remove(Postings.of(numbers, keys))
    # Another recipe, or a newer Unicode table, may have given them other keys.
    if found != sum(map(store.delete, numbers)):
        store.pages.sweep(np.array(numbers))
    if store.embeddings:
        store.embeddings.remove(numbers)


def _embed(name: str, store: Store, fingerprinter: Fingerprinter, workers: Workers) -> int:
    """Give embeddings to the documents that have none by this model, and return their number."""
    stored = store.embedded(name)
    numbers = stored.without_vectors() if stored else store.numbers()

    def embedded() -> Iterator[tuple[int, Floats]]:
        for first in range(0, len(numbers), _EMBEDDED_TOGETHER):
            some = numbers[first : first + _EMBEDDED_TOGETHER]
            documents = list(map(store.document, some))
            vectors = fingerprinter.detector.embed(documents, fingerprinter.tokenizer, workers)
            yield from zip(some, vectors, strict=True)

    if first := next(rest := embedded(), None):
        stored = stored or store.start_embeddings(name, first[1].shape[1])
        stored.add(chain([first], rest))
    return len(numbers)


def _insert(
    documents: Sequence[Document], store: Store, fingerprinter: Fingerprinter, workers: Workers
) -> list[str]:
    """Store and file new documents, and return the warnings about them."""
    warnings: list[str] = []

    def inserted() -> Iterator[tuple[int, Ints]]:
        for document, (keys, record) in zip(
            documents, fingerprinter.keys(documents, workers), strict=True
        ):
            warnings.extend(document.warnings)
            if not len(keys):
                warnings.append(f"{document.id}: too short for any search to find.")
            yield store.insert(document, record, len(keys)), keys

    add_postings(store, inserted(), workers)
    return warnings
