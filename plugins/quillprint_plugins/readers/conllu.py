"""CoNLL-U, as UDPipe, Stanza and spaCy write it: https://universaldependencies.org/format.html"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import attrs
import numpy as np

from quillprint import Document, InputError, option
from quillprint.reading.source import Reader, Source
from quillprint.text.tokens import Annotation, Symbols, Syntax

_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")
_COMMENT = re.compile(r"#\s*(newdoc|newpar|text)\b(?:\s+id)?\s*(?:=(.*))?")


class _Row(NamedTuple):
    line: int
    id: str
    form: str
    lemma: str
    upos: str
    xpos: str
    feats: str
    head: str
    deprel: str
    deps: str
    misc: str


@attrs.define
class _Sentence:
    comments: dict[str, str] = attrs.Factory(dict)
    rows: list[_Row] = attrs.Factory(list)


@attrs.frozen
class Conllu(Reader):
    """A parser's output. Its tokens, sentences, lemmas, classes and syntax are used as they are.

    A contraction that the parser split stays one token, annotated as its governing word.
    """

    split: bool = option(
        False,
        "Make each `# newdoc` a document of its own. Recipes and overrides do not reach a reader, "
        "so build it in Python: `Conllu(split=True).read(Source.of(Path(name)))`, with `Conllu` "
        "from `quillprint_plugins.readers.conllu` and `Source` from `quillprint.reading.source`.",
    )

    def read(self, source: Source) -> Iterator[Document]:
        parts: list[list[_Sentence]] = []
        for sentence in _sentences(source):
            if not parts or (self.split and "newdoc" in sentence.comments):
                parts.append([])
            parts[-1].append(sentence)
        if not parts:
            raise InputError(f"{source.name}: there are no sentences in this CoNLL-U file.")
        for number, part in enumerate(parts, 1):
            label = part[0].comments.get("newdoc") or number
            yield _document(f"{source.name}#{label}" if len(parts) > 1 else source.name, part)


def _sentences(source: Source) -> Iterator[_Sentence]:
    sentence = _Sentence()
    lines = source.text().replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for number, line in enumerate([*lines, ""], 1):
        if line.startswith("#"):
            if comment := _COMMENT.fullmatch(line):
                sentence.comments[comment[1]] = (comment[2] or "").strip()
        elif line.strip():
            columns = line.rstrip().split("\t")
            if len(columns) != 10 or not _ID.fullmatch(columns[0]) or not columns[1].strip():
                raise InputError(
                    f"{source.name}: line {number} is not CoNLL-U, which has a word's number, "
                    "its form and eight more columns, parted by tabs."
                )
            if "." not in columns[0]:  # an empty node stands for a word that is not there
                sentence.rows.append(_Row(number, *columns))
        elif sentence.rows:
            yield sentence
            sentence = _Sentence()


def _document(name: str, sentences: list[_Sentence]) -> Document:
    pieces: list[str] = []
    size, gap = 0, ""
    spans: list[tuple[int, int]] = []
    words: list[_Row] = []
    heads: list[int] = []
    bounds = [0]
    for sentence in sentences:
        if pieces and sentence.comments.keys() & {"newdoc", "newpar"}:
            gap = "\n\n"
        tokens = _tokens(name, sentence)
        gaps = _gaps([token for token, _, _ in tokens], sentence.comments.get("text", ""))
        for (token, word, head), after in zip(tokens, gaps, strict=True):
            pieces += [gap, token.form]
            size += len(gap) + len(token.form)
            spans.append((size - len(token.form), size))
            words.append(word)
            heads.append(bounds[-1] + head if head >= 0 else -1)
            gap = after
        bounds.append(len(words))
    starts, ends = np.array(spans, np.int32).T.copy()
    _, _, _, lemmas, classes, _, features, _, relations, *_ = zip(*words, strict=True)
    syntax = Syntax(np.array(heads, np.int32), *map(Symbols.of, (relations, classes, features)))
    annotation = Annotation(starts, ends, np.array(bounds), Symbols.of(lemmas), syntax)
    return Document(name, "".join(pieces), annotation=annotation)


def _tokens(name: str, sentence: _Sentence) -> list[tuple[_Row, _Row, int]]:
    """Return each written token, the word that annotates it, and its head's index or -1."""
    written: list[tuple[_Row, list[_Row]]] = []
    places = {"0": -1, "_": -1}
    last_in_range = count = 0
    for row in sentence.rows:
        first, _, last = row.id.partition("-")
        if int(first) != count + 1:
            raise InputError(
                f"{name}: line {row.line}: word {count + 1} should come here, not {row.id}. "
                "Sentences are parted by a blank line."
            )
        if last:
            written.append((row, []))
            last_in_range = int(last)
            continue
        count += 1
        if count > last_in_range:
            written.append((row, []))
        written[-1][1].append(row)
        places[row.id] = len(written) - 1

    tokens = []
    for place, (token, words) in enumerate(written):
        for word in words:
            if word.head not in places:
                raise InputError(f"{name}: line {word.line}: its sentence has no word {word.head}.")
        governing = next((word for word in words if places[word.head] != place), None)
        if governing is None:
            raise InputError(f"{name}: line {token.line}: this token has no head outside itself.")
        tokens.append((token, governing, places[governing.head]))
    return tokens


def _gaps(tokens: list[_Row], text: str) -> list[str]:
    """Return the space after each token, from the sentence's text or else the MISC column."""
    noted = ["" if "SpaceAfter=No" in token.misc else " " for token in tokens]
    gaps, place = [], 0
    for token in tokens:
        if not text.startswith(token.form, place):
            return noted
        end = place = place + len(token.form)
        while text[place : place + 1].isspace():
            place += 1
        gaps.append(text[end:place])
    return [*gaps[:-1], noted[-1]]
