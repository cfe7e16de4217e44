"""Reading a corpus in which the reuse is known."""

import csv
import io
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import attrs

from quillprint.documents import Document
from quillprint.errors import InputError, suggest
from quillprint.reading.files import OnError, read, visible
from quillprint.reading.source import Source
from quillprint.text_reuse.pan import read_pairs
from quillprint.text_reuse.result import Passage, Span

# True must be found, False must not, and None counts neither way.
_RELATIONS = {"copied": True, "shared-source": None, "unrelated": False}
# Clough and Stevenson's.
_CATEGORIES = {"cut": True, "light": True, "heavy": True, "non": False, "orig": None}


@attrs.frozen
class AlignedPair:
    """A pair of documents from PAN's corpus, with its true passages."""

    a: Document
    b: Document
    cases: tuple[Passage, ...]
    # The folder of its truth file, which names the obfuscation.
    kind: str


@attrs.frozen
class PairTruth:
    """A corpus's documents, and the pairs of ids that must be found or that do not count."""

    documents: Sequence[Document]
    sources: Sequence[Document] | None
    copied: frozenset[frozenset[str]]
    neutral: frozenset[frozenset[str]]
    # The true passages of those copied pairs that have any, by the ids of `a` and `b`.
    passages: dict[tuple[str, str], tuple[Passage, ...]] = attrs.Factory(dict)


def read_alignments(folder: Path, encoding: str | None, on_error: OnError) -> list[AlignedPair]:
    """Read PAN's pairs, each with the passages in its file `<susp>-<src>.xml`."""
    files = {path.name: path for path in sorted(folder.glob("**/*.xml"))}
    pairs = []
    for a, b in read_pairs(folder, encoding=encoding, on_error=on_error):
        name = f"{Path(a.id).stem}-{Path(b.id).stem}.xml"
        if name not in files:
            raise InputError(
                f"{folder}: there is no {name}, which must hold the truth of a pair.", file=folder
            )
        pairs.append(AlignedPair(a, b, tuple(_cases(files[name])), files[name].parent.name))
    return sorted(pairs, key=lambda pair: (pair.a.id, pair.b.id))


def _cases(path: Path) -> Iterator[Passage]:
    try:
        for feature in ElementTree.parse(path).iterfind("feature[@name='plagiarism']"):
            a, b = (int(feature.attrib[f"{side}_offset"]) for side in ("this", "source"))
            in_a, in_b = (int(feature.attrib[f"{side}_length"]) for side in ("this", "source"))
            yield Passage((a, a + in_a), (b, b + in_b))
    except KeyError as error:
        raise InputError(f"{path}: a case has no attribute {error}.", file=path) from error
    except (ElementTree.ParseError, ValueError, LookupError, OSError) as error:
        raise InputError(f"{path}: not a truth file of PAN's: {error}.", file=path) from error


def read_pair_truth(folder: Path, encoding: str | None, on_error: OnError) -> PairTruth:
    """Read `truth.csv` or `truth.jsonl`, and the texts beside it.

    Those in a folder `sources` are the sources of the rest.
    """
    paths = {entry.name.lower(): folder / entry.name for entry in visible(folder)}
    tables = [paths.pop(name) for name in ("truth.csv", "truth.jsonl") if name in paths]
    table, given = tables[0], paths.pop("sources", None)
    folders = [path for path in paths.values() if path.is_dir()]
    documents = read(*(folders or paths.values()), encoding=encoding, on_error=on_error)
    sources = read(given, encoding=encoding, on_error=on_error) if given else None
    ids = _ids([*documents, *(sources or ())], folder)

    def id_of(name: str, line: int) -> str:
        if name not in ids:
            problem = f'no one text is named "{name}".{suggest(name, ids)}'
            raise InputError(f"{table}: line {line}: {problem}", file=table)
        return ids[name]

    labels: dict[frozenset[str], bool | None] = {}
    passages: dict[tuple[str, str], tuple[Passage, ...]] = {}
    rows = list(_rows(table) if table.suffix.lower() == ".csv" else _lines(table))
    originals = {row["task"]: row["file"] for _, row in rows if row.get("category") == "orig"}
    for line, row in rows:
        if "a" in row:
            names, label, meanings = (row["a"], row["b"]), row.get("relation", "copied"), _RELATIONS
        else:
            names = row["file"], originals.get(row["task"], f"the orig of task {row['task']}")
            label, meanings = row["category"], _CATEGORIES
        if label.lower() not in meanings:
            problem = f'"{label}" is no label.{suggest(label, meanings)}'
            raise InputError(f"{table}: line {line}: {problem}", file=table)
        labels[frozenset(id_of(name, line) for name in names)] = meanings[label.lower()]
        if isinstance(row.get("passages"), tuple) and meanings[label.lower()]:
            passages[id_of(names[0], line), id_of(names[1], line)] = row["passages"]
    copied = frozenset(pair for pair, label in labels.items() if label)
    if not copied:
        raise InputError(f"{table}: names no copied pair.", file=table)
    neutral = frozenset(pair for pair, label in labels.items() if label is None)
    return PairTruth(documents, sources, copied, neutral, passages)


def _ids(documents: Sequence[Document], folder: Path) -> dict[str, str]:
    """Map each text's path in the corpus, and each ending of it that is unique, to its id."""
    names = [
        ("/".join(parts[start:]), document.id)
        for document in documents
        for parts in [Path(document.id).parts]
        for start in range(min(len(folder.parts), len(parts) - 1), len(parts))
    ]
    counts = Counter(name for name, _ in names)
    return {name: id for name, id in names if counts[name] == 1}


def _lines(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in Source.of(path).lines():
        try:
            record = json.loads(line)
            row: dict[str, Any] = {key: str(record[key]) for key in ("a", "b")}
            row["relation"] = str(record.get("relation", "copied"))
            if spans := record.get("passages"):
                row["passages"] = tuple(Passage(_span(p["a"]), _span(p["b"])) for p in spans)
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
            raise InputError(
                f'{path}: line {number}: must be a JSON object with "a" and "b", and optionally '
                '"relation" and "passages", a list of {"a": [start, end], "b": [start, end]}.',
                file=path,
            ) from error
        yield number, row


def _span(value: Any) -> Span:
    start, end = map(int, value)
    if not 0 <= start < end:
        raise ValueError(value)
    return start, end


def _rows(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    text = Source.of(path).text()
    delimiter = max(",;\t", key=text.count)
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    header: list[str] = []
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if header and any(cells):
                yield reader.line_num, dict(zip(header, cells + [""] * len(header), strict=False))
            elif not header:
                names = [cell.lower() for cell in cells]
                if {"a", "b"} <= set(names) or {"file", "task", "category"} <= set(names):
                    header = names
    except csv.Error as error:
        raise InputError(f"{path}: line {reader.line_num}: {error}.", file=path) from error
    if not header:
        raise InputError(
            f"{path}: needs the columns a, b and relation, or file, task and category.", file=path
        )
