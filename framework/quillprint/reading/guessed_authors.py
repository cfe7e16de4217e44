"""Authors that only a path suggests, and telling them from the name of an assignment."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from quillprint.documents import Document
from quillprint.reading.names import author_in


def is_guessed(document: Document) -> bool:
    """Whether the author comes from a folder or from the start of the file's name."""
    path = unicodedata.normalize("NFC", document.id).replace("\\", "/")
    is_in_path = document.author in (author_in(path), *path.split("/")[:-1])
    return bool(document.author) and is_in_path and not document.sender


def is_by_nobody(document: Document, not_people: set[str]) -> bool:
    """Whether the document has no author, or a guessed one whose key is among `not_people`."""
    return not document.author or (
        spelling_key(document.author) in not_people and is_guessed(document)
    )


def assignment_names(documents: Sequence[Document]) -> set[str]:
    """Return the key of a guessed author of most texts, as "essay" is in essay_ann.docx."""
    return held_by_most(
        (str(text.author) for text in documents if is_guessed(text)), len(documents)
    )


def held_by_most(names: Iterable[str], files: int) -> set[str]:
    """Return the keys of the names that most of so many files have. Of three, two are too few."""
    enough = max(files // 2 + 1, 2 if files == 2 else 3)
    return {key for key, count in Counter(map(spelling_key, names)).items() if count >= enough}


def spelling_key(name: str) -> str:
    """Ignore case, the form of accents, and whether a space is typed as a hyphen or underscore."""
    return re.sub(r"[\s_-]+", " ", unicodedata.normalize("NFKC", name).casefold()).strip()
