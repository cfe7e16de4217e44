"""The sentence embeddings that an index keeps, and the graph that finds the nearest of them.

A document's vectors are stored as 8-bit integers. The graph is USearch's hierarchical navigable
small world (HNSW) over their signs alone, which keeps it small enough to load.
"""

import sqlite3
from collections.abc import Iterable
from functools import cached_property
from importlib.util import find_spec
from typing import Any

import numpy as np

from quillprint.arrays import Floats, Ints
from quillprint.errors import UnavailableError
from quillprint.text_reuse.posting_pages import DamageError
from quillprint.text_reuse.rows import sealed, unsealed

SCHEMA = (
    "CREATE TABLE model (name TEXT, dimensions INTEGER, checksum INTEGER)",
    "CREATE TABLE vectors (number INTEGER PRIMARY KEY, content BLOB, checksum INTEGER)",
    "CREATE TABLE graph (part INTEGER PRIMARY KEY, content BLOB, checksum INTEGER)",
)
# A sentence's key in the graph is its document's number, and then its own in so many bits.
_SENTENCE_BITS = 32
# SQLite holds at most a gigabyte in one value.
_PART = 2**26
# How many candidates a search of the graph keeps in view. More is slower and misses fewer.
_BEAM = 192


class StoredEmbeddings:
    """The embeddings in an open index. They serve a detector as an `EmbeddedArchive`."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._execute = connection.execute
        self.name, self._dimensions = unsealed(self._execute("SELECT * FROM model").fetchone())

    @classmethod
    def empty(
        cls, connection: sqlite3.Connection, name: str, dimensions: int
    ) -> "StoredEmbeddings":
        """Make the tables, in place of any that hold another model's vectors."""
        for statement in SCHEMA:
            connection.execute(f"DROP TABLE IF EXISTS {statement.split()[2]}")
            connection.execute(statement)
        connection.execute("INSERT INTO model VALUES (?, ?, ?)", sealed(name, dimensions))
        return cls(connection)

    def without_vectors(self) -> list[int]:
        query = "SELECT number FROM documents WHERE number NOT IN (SELECT number FROM vectors)"
        return sorted(number for (number,) in self._execute(query))

    def vectors(self, number: int) -> Floats:
        vectors = self._codes(number).astype(np.float32)
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1)
        return vectors

    def nearest(self, vectors: Floats, count: int) -> tuple[Ints, Ints, Ints, Floats]:
        # USearch answers a single query in another shape.
        signs = np.packbits(np.concatenate([vectors, vectors[:1]]) > 0, axis=1)
        if not len(vectors) or not len(self._graph):
            nothing = np.zeros(0, np.int64)
            return nothing, nothing, nothing, np.zeros(0)
        found = self._graph.search(signs, count, threads=1)
        is_found = np.arange(count) < found.counts[:-1, None]
        keys = found.keys[:-1][is_found].astype(np.int64)
        numbers, sentences = np.divmod(keys, 2**_SENTENCE_BITS)
        return np.nonzero(is_found)[0], numbers, sentences, found.distances[:-1][is_found]

    def add(self, embedded: Iterable[tuple[int, Floats]]) -> None:
        """Keep the vectors of documents, each given by its number."""
        graph = self._graph
        for number, vectors in embedded:
            scale = 127 / np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-12)
            row = sealed(number, np.rint(vectors * scale).astype(np.int8).tobytes())
            self._execute("INSERT INTO vectors VALUES (?, ?, ?)", row)
            self._link(graph, number)
        self._save(graph)

    def remove(self, numbers: Iterable[int]) -> None:
        """Drop documents' vectors. The graph is made again, as USearch would only hide them."""
        query = "DELETE FROM vectors WHERE number = ?"
        if sum(self._execute(query, (number,)).rowcount for number in numbers):
            self._execute("DELETE FROM graph")
            vars(self).pop("_graph", None)
            if find_spec("usearch"):  # Without it, whoever needs the graph next makes it.
                self._save(self._graph)

    @cached_property
    def _graph(self) -> Any:
        try:
            from usearch.index import Index
        except ImportError as error:
            raise UnavailableError(
                "Embeddings in an index need an extra. Install it from quillprint's folder with "
                'pip install ".[semantic]".'
            ) from error

        bits = -(-self._dimensions // 8) * 8
        graph = Index(ndim=bits, metric="hamming", dtype="b1")
        rows = self._execute("SELECT * FROM graph ORDER BY part")
        if content := b"".join(unsealed(row)[1] for row in rows):
            try:
                graph.load(content)
            except (RuntimeError, ValueError) as error:
                raise DamageError("its embeddings cannot be read") from error
            if graph.ndim != bits:
                raise DamageError("its embeddings are altered")
        else:
            for (number,) in self._execute("SELECT number FROM vectors ORDER BY number").fetchall():
                self._link(graph, number)
        graph.expansion_search = _BEAM
        return graph

    def _codes(self, number: int) -> Ints:
        row = self._execute("SELECT * FROM vectors WHERE number = ?", (number,)).fetchone()
        try:
            return np.frombuffer(unsealed(row)[1], np.int8).reshape(-1, self._dimensions)
        except (TypeError, ValueError) as error:
            raise DamageError("its embeddings are altered") from error

    def _link(self, graph: Any, number: int) -> None:
        if len(codes := self._codes(number)):
            keys = np.arange(len(codes), dtype=np.uint64) + np.uint64(number << _SENTENCE_BITS)
            # With one thread, the same documents always give the same graph.
            graph.add(keys, np.packbits(codes > 0, axis=1), threads=1)

    def _save(self, graph: Any) -> None:
        self._execute("DELETE FROM graph")
        content = bytes(graph.save()) if len(graph) else b""
        for part, first in enumerate(range(0, len(content), _PART)):
            row = sealed(part, content[first : first + _PART])
            self._execute("INSERT INTO graph VALUES (?, ?, ?)", row)
