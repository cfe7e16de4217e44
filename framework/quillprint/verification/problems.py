"""A verification problem, and folders of them as PAN lays them out."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from zlib import crc32

import attrs

from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.reading.files import (
    WEIGHT_OF_A_FILE,
    OnError,
    read_each,
    read_file,
    report,
    visible,
)
from quillprint.reading.senders import Author, of_one_author, without_wordless
from quillprint.reading.source import Source
from quillprint.reading.texts import Texts, as_document, as_documents
from quillprint.workers import Workers

TRUTH = "truth.txt"
# A problem has about four small files.
_WEIGHT = 4 * WEIGHT_OF_A_FILE


def _as_tuple(documents: Iterable[Document]) -> tuple[Document, ...]:
    return tuple(documents)


@attrs.frozen
class Problem:
    """A questioned text, and the known texts of the one candidate."""

    id: str
    questioned: Document
    known: tuple[Document, ...] = attrs.field(converter=_as_tuple)
    # Whether one person wrote both, where that is known.
    same: bool | None = None
    # The candidate's name in the reference, if it has them. Their texts there are left out.
    candidate: str | None = attrs.field(default=None, kw_only=True)

    @property
    def documents(self) -> tuple[Document, ...]:
        return (self.questioned, *self.known)


def problem_of(
    questioned: Texts, known: Texts, *, join: bool = False, author: Author = None
) -> Problem:
    if join:
        document = joined(of_one_author(as_documents(questioned, "questioned"), None, "questioned"))
    else:
        document = as_document(questioned, "questioned")
    picked = without_wordless(of_one_author(as_documents(known, "known"), author))
    return Problem(document.id, document, tuple(picked))


def joined(messages: Sequence[Document]) -> Document:
    """Join one author's texts as paragraphs, in an order that does not depend on the input's."""
    if not messages:
        raise InputError("questioned: there is no text to join.")
    if len(messages) == 1:
        return messages[0]
    name = f"{min(message.id for message in messages)} and {len(messages) - 1} more"
    # Alphabetical order would fill a slice with messages that start alike.
    texts = sorted((m.text for m in messages), key=lambda text: (_words_hash(text), text.split()))
    text = "\n\n".join(texts)
    return Document(name, text, warnings=tuple(sorted(w for m in messages for w in m.warnings)))


def read_problems(
    folder: str | Path,
    *,
    encoding: str | None = None,
    on_error: OnError = None,
    with_truth: bool = True,
    workers: Workers | None = None,
) -> list[Problem]:
    """Read each subfolder's `known*.txt` and `unknown.txt`, and `truth.txt` if there is one."""
    root = Path(folder)
    truth = _read_truth(root / TRUTH) if with_truth and (root / TRUTH).exists() else {}
    # Unlike `is_dir`, this does not raise on a cycle of links.
    folders = [root / entry.name for entry in visible(root) if os.path.isdir(entry)]  # noqa: PTH112
    if not folders:
        raise InputError(
            f"{root}: holds no problem folders, each with known*.txt and unknown.txt.", file=root
        )
    if absent := sorted(truth.keys() - {path.name for path in folders}):
        fault = (
            f"{root / TRUTH}: {len(absent)} of its problems have no folder, such as {absent[0]}."
        )
        report(InputError(fault), on_error)
    problems = []
    for found in read_each(_problem_or_error, folders, lambda _: _WEIGHT, encoding, workers):
        if isinstance(found, InputError):
            report(found, on_error)
        else:
            problems.append(
                attrs.evolve(found, same=truth[found.id]) if found.id in truth else found
            )
    return problems


def known_texts(problems: Iterable[Problem]) -> list[Document]:
    """Return the problems' known texts, each once, to serve as one another's reference."""
    texts: dict[str, Document] = {}
    for problem in problems:
        for document in problem.known:
            # A text with no words fails its own problem, and must not fail the others.
            if has_letters(document):
                texts.setdefault(document.sha256, attrs.evolve(document, author=problem.id))
    return list(texts.values())


def has_letters(document: Document) -> bool:
    return any(map(str.isalpha, document.text))


def _words_hash(text: str) -> int:
    return crc32(" ".join(text.split()).encode("utf-8", "surrogatepass"))


def _problem_or_error(folder: Path, encoding: str | None) -> list[Problem | InputError]:
    try:
        return [_read_problem(folder, encoding)]
    except InputError as error:
        return [error]


def _read_problem(folder: Path, encoding: str | None) -> Problem:
    names = [entry.name for entry in visible(folder)]
    questioned, known = (
        [
            d
            for name in names
            if name.lower().startswith(start)
            for d in read_file(folder / name, encoding)
        ]
        for start in ("unknown", "known")
    )
    if len(questioned) != 1 or not known:
        raise InputError(
            f"{folder}: a problem needs one unknown.txt and at least one known*.txt.", file=folder
        )
    if unread := [name for name in names if not name.lower().startswith(("unknown", "known"))]:
        note = f"{folder}: only known* and unknown* are read, and not {', '.join(unread)}."
        questioned = [attrs.evolve(d, warnings=(*d.warnings, note)) for d in questioned]
    return Problem(folder.name, questioned[0], tuple(known))


def _read_truth(path: Path) -> dict[str, bool]:
    truth = {}
    for number, line in enumerate(Source.of(path).text().splitlines(), 1):
        if parts := line.rsplit(maxsplit=1):
            if len(parts) != 2 or parts[1].upper() not in ("Y", "N"):
                raise InputError(
                    f"{path}: line {number} must be a problem's name, then Y or N.", file=path
                )
            truth[parts[0].strip()] = parts[1].upper() == "Y"
    return truth
