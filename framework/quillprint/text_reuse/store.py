"""An index's file: one SQLite database, read and changed only inside a transaction."""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from quillprint.arrays import Ints
from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.text_reuse.embeddings import SCHEMA, StoredEmbeddings
from quillprint.text_reuse.identity import Origin, StoredDocument, origin
from quillprint.text_reuse.posting_pages import DamageError, PostingPages
from quillprint.text_reuse.postings import Postings
from quillprint.text_reuse.rows import sealed, unsealed
from quillprint.text_reuse.transactions import FILE, OnWait, transaction

# Format 2 is format 1 with the tables of embeddings. An index without them stays at format 1.
FORMAT, FORMAT_WITH_EMBEDDINGS = 1, 2
# "QPIX", which tells our file from any other database.
_APPLICATION = 0x51504958
# A record that unpacks to more than this is no text that a reader gave.
_MOST_RECORD_BYTES = 2**30

_SCHEMA = (
    "CREATE TABLE state (scheme TEXT, documents INTEGER, checksum INTEGER)",
    "CREATE TABLE documents (number INTEGER PRIMARY KEY, id BLOB UNIQUE, sha256 TEXT, "
    "postings INTEGER, checksum INTEGER)",
    "CREATE TABLE texts (number INTEGER PRIMARY KEY, record BLOB)",
    "CREATE TABLE pages (first INTEGER PRIMARY KEY, last INTEGER, checksum INTEGER, entries BLOB)",
)


@contextmanager
def reading(folder: Path, on_wait: OnWait = None) -> Iterator["Store"]:
    """Open the index's last complete state, which does not change while it is open."""
    if not (folder / FILE).is_file():
        raise _no_index(folder)
    with transaction(folder, "BEGIN", on_wait) as connection:
        if _is_blank(connection):
            raise _no_index(folder)
        yield Store(connection, folder)


@contextmanager
def writing(folder: Path, scheme: str, on_wait: OnWait = None) -> Iterator["Store"]:
    """Open the index so that all changes are kept or none is. A new index gets this scheme."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        others = [p for p in folder.iterdir() if not p.name.startswith((".", FILE))]
    except OSError as error:
        raise InputError(
            f"{folder}: cannot hold an index: {error.strerror}.", code="cannot-write", file=folder
        ) from error
    if others and not (folder / FILE).exists():
        raise InputError(
            f"{folder}: holds other files, and no index. Name a new folder for the index first, "
            "and then the texts to add.",
            code="cannot-write",
            file=folder,
        )
    with transaction(folder, "BEGIN IMMEDIATE", on_wait) as connection:
        if _is_blank(connection):
            for statement in _SCHEMA:
                connection.execute(statement)
            connection.execute(f"PRAGMA application_id = {_APPLICATION}")
            connection.execute(f"PRAGMA user_version = {FORMAT}")
            connection.execute("INSERT INTO state VALUES (?, ?, ?)", sealed(scheme, 0))
            PostingPages(connection).create()
        yield Store(connection, folder)


def _no_index(folder: Path) -> InputError:
    return InputError(
        f"{folder}: there is no index here. Add texts to an index of this name to make one.",
        code="not-found",
        file=folder,
    )


def _is_blank(connection: sqlite3.Connection) -> bool:
    """Return whether the database has no tables, as when its first writer did not finish."""
    return connection.execute("SELECT 1 FROM sqlite_master").fetchone() is None


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def _decoded(data: bytes) -> str:
    return data.decode("utf-8", "surrogatepass")


def pack(document: Document) -> bytes:
    """Return a document's compressed record. Workers do this for the process that writes."""
    about = {"author": document.author, "warnings": document.warnings, "origin": origin(document)}
    head = json.dumps(about)
    return zlib.compress(_encoded(f"{head}\n{document.text}"), 1)


class Store:
    """An open index. It serves a detector as an `Archive`."""

    def __init__(self, connection: sqlite3.Connection, folder: Path) -> None:
        self._connection, self._execute = connection, connection.execute
        self.pages = PostingPages(connection)
        if self._execute("PRAGMA application_id").fetchone() != (_APPLICATION,):
            raise InputError(
                f"{folder}: {FILE} is not an index of quillprint's.", code="bad-folder", file=folder
            )
        (version,) = self._execute("PRAGMA user_version").fetchone()
        if version not in (FORMAT, FORMAT_WITH_EMBEDDINGS):
            raise InputError(
                f"{folder}: this index has format {version}, and this release reads formats "
                f"up to {FORMAT_WITH_EMBEDDINGS}. Upgrade quillprint.",
                code="bad-folder",
                file=folder,
            )
        # A view or a trigger in a stranger's file could keep a query running for ever.
        tables = self._execute("SELECT CAST(sql AS BLOB) FROM sqlite_master WHERE sql NOT NULL")
        has_embeddings = version == FORMAT_WITH_EMBEDDINGS
        if {sql for (sql,) in tables} != set(map(str.encode, _SCHEMA + SCHEMA * has_embeddings)):
            raise DamageError("its tables are altered")
        self.scheme, self._size = unsealed(self._execute("SELECT * FROM state").fetchone())
        self.embeddings = StoredEmbeddings(connection) if has_embeddings else None

    def __len__(self) -> int:
        return int(self._size)

    def postings(self, keys: Ints) -> Postings:
        return self.pages.find(keys)

    def embedded(self, name: str | None) -> StoredEmbeddings | None:
        return self.embeddings if self.embeddings and self.embeddings.name == name else None

    def start_embeddings(self, name: str, dimensions: int) -> StoredEmbeddings:
        """Make room for a model's vectors, in place of any other model's."""
        self._execute(f"PRAGMA user_version = {FORMAT_WITH_EMBEDDINGS}")
        self.embeddings = StoredEmbeddings.empty(self._connection, name, dimensions)
        return self.embeddings

    def numbers(self) -> list[int]:
        rows = self._execute("SELECT number FROM documents NOT INDEXED ORDER BY number").fetchall()
        if len(rows) != len(self):
            raise DamageError("documents are missing")
        return [number for (number,) in rows]

    def some_numbers(self, count: int) -> list[int]:
        """Return up to `count` numbers, evenly spread, without reading the others."""
        (last,) = self._execute("SELECT coalesce(max(number), 0) FROM documents").fetchone()
        query = "SELECT min(number) FROM documents WHERE number >= ?"
        steps = range(1, last + 1, last // count + 1)
        return sorted({self._execute(query, (step,)).fetchone()[0] for step in steps})

    def find(self, id: str) -> int | None:
        row = self._execute("SELECT number FROM documents WHERE id = ?", (_encoded(id),)).fetchone()
        if row and self.id(row[0]) != id:
            raise DamageError("a record is altered")
        return row[0] if row else None

    def holding(self, hashes: set[str]) -> list[int]:
        """Return the numbers of the documents whose text has one of these hashes."""
        rows = self._execute("SELECT number, sha256 FROM documents") if hashes else ()
        return [number for number, sha256 in rows if sha256 in hashes]

    def id(self, number: int) -> str:
        return _decoded(self._row(number)[1])

    def document(self, number: int) -> Document:
        _, id, sha256, _ = self._row(number)
        row = self._execute("SELECT record FROM texts WHERE number = ?", (number,)).fetchone()
        try:
            unpacker = zlib.decompressobj()
            head, text = _decoded(unpacker.decompress(row[0], _MOST_RECORD_BYTES)).split("\n", 1)
            about = json.loads(head)
            place = Origin(*about["origin"]) if about.get("origin") else None
            document = StoredDocument(
                _decoded(id), text, about["author"], tuple(about["warnings"]), origin=place
            )
        except (zlib.error, ValueError, TypeError, KeyError) as error:
            raise DamageError("a text cannot be read") from error
        if not unpacker.eof or document.sha256 != sha256:
            raise DamageError("a text is altered")
        return document

    def insert(self, document: Document, record: bytes, postings: int) -> int:
        """Keep a document that is not there yet, and return its number."""
        number = self._execute("INSERT INTO texts VALUES (NULL, ?)", (record,)).lastrowid
        assert number is not None
        row = sealed(number, _encoded(document.id), document.sha256, postings)
        self._execute("INSERT INTO documents VALUES (?, ?, ?, ?, ?)", row)
        self._resize(1)
        return number

    def delete(self, number: int) -> int:
        """Drop a document, and return how many postings it was given."""
        postings = int(self._row(number)[3])
        self._execute("DELETE FROM documents WHERE number = ?", (number,))
        self._execute("DELETE FROM texts WHERE number = ?", (number,))
        self._resize(-1)
        return postings

    def start_over(self, scheme: str) -> None:
        """Drop all postings, so that the documents can be filed under another scheme."""
        self._execute("DELETE FROM pages")
        self.pages.create()
        self.scheme = scheme
        self._resize(0)

    def count_postings(self, number: int, postings: int) -> None:
        """Record how many postings a document has been given."""
        row = sealed(*self._row(number)[:3], postings)
        self._execute("REPLACE INTO documents VALUES (?, ?, ?, ?, ?)", row)

    def _row(self, number: int) -> tuple[Any, ...]:
        query = "SELECT * FROM documents WHERE number = ?"
        return unsealed(self._execute(query, (number,)).fetchone())

    def _resize(self, change: int) -> None:
        self._size += change
        row = sealed(self.scheme, self._size)
        self._execute("UPDATE state SET scheme = ?, documents = ?, checksum = ?", row)
