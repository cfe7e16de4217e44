"""A verification problem: a questioned text, and the known texts of one candidate."""

from collections.abc import Iterable, Sequence
from zlib import crc32

import attrs

from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.reading.one_author import Author, of_one_author, without_wordless
from quillprint.reading.texts import Texts, as_document, as_documents


def _questioned(text: Texts) -> Document:
    return as_document(text, "questioned")


def _known(texts: Texts) -> tuple[Document, ...]:
    return tuple(as_documents(texts, "known"))


@attrs.frozen
class Problem:
    """A questioned text, and the known texts of the one candidate."""

    id: str
    questioned: Document = attrs.field(converter=_questioned)
    known: tuple[Document, ...] = attrs.field(converter=_known)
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
