"""Reading a class, and telling which student each new and earlier text belongs to."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path, PurePath

import attrs

from quillprint.documents import Document, FileInfo
from quillprint.errors import InputError
from quillprint.reading.formats import arranged
from quillprint.reading.guessed_authors import spelling_key
from quillprint.reading.names import author_in
from quillprint.screening.student_names import students_of, with_students
from quillprint.text_reuse.identity import each_once, identity

Paths = Sequence[str | os.PathLike[str]]


@attrs.frozen
class Roster:
    """A class. Every document has its student as its author, spelt in one way."""

    new: Sequence[Document]
    earlier: Sequence[Document]
    # For each new file that cannot be read: its student, and the cause.
    unreadable: Sequence[tuple[str, InputError]]
    warnings: Sequence[str]

    @classmethod
    def of(
        cls,
        new: Iterable[Document],
        earlier: Iterable[Document],
        unreadable: Sequence[InputError] = (),
    ) -> "Roster":
        new = each_once(new)[0]
        if not new:
            if unreadable:
                raise InputError.of_all(unreadable)
            raise InputError("screen: there is no new text to check.", code="no-text", key="new")
        handed_in = set(map(identity, new))
        earlier = [text for text in each_once(earlier)[0] if identity(text) not in handed_in]

        everyone = [*new, *_stand_ins(new, unreadable)]
        names = students_of(everyone, earlier)
        spelling = {spelling_key(name): name for name in sorted(names)}
        names = [spelling[spelling_key(name)] for name in names]

        earlier = with_students(earlier, spelling)
        is_linked = not earlier or not {text.author for text in earlier}.isdisjoint(names)
        return cls(
            [attrs.evolve(text, author=name) for text, name in zip(new, names, strict=False)],
            earlier,
            list(zip(names[len(new) :], unreadable, strict=True)),
            [] if is_linked else [_unlinked(names[0], earlier[0])],
        )


def read_class(
    new: Paths, earlier: Paths, read: Callable[[Paths, list[InputError]], list[Document]]
) -> tuple[list[Document], list[Document], list[InputError], list[InputError]]:
    """Return the new and the earlier documents, and the errors of each side's files.

    `read` reads paths and adds its errors to a list. It is called once, since a course site's
    namesakes are told apart only where all its downloads are read together.
    """
    for path in (*new, *earlier):
        if not os.path.lexists(path):
            raise InputError(f"{path}: no such file or folder.", code="not-found", file=path)
    errors: list[InputError] = []
    documents = read([*new, *earlier], errors)
    sides = {Path(path): False for path in earlier} | {Path(path): True for path in new}

    def is_new(name: str | None) -> bool:
        """Go by the innermost of the given paths that the file lies in."""
        path = Path(name or "")
        if found := [sides[place] for place in (path, *path.parents) if place in sides]:
            return found[0]
        return any(str(path).startswith(str(Path(given))) for given in new)

    names = [text.file.name if text.file else text.id for text in documents]
    return (
        [text for text, name in zip(documents, names, strict=True) if is_new(name)],
        [text for text, name in zip(documents, names, strict=True) if not is_new(name)],
        [error for error in errors if is_new(file_of(error))],
        [error for error in errors if not is_new(file_of(error))],
    )


def file_of(error: InputError) -> str:
    """Return the name of the file that an error is about, with which its message starts."""
    return error.file or str(error).partition(": ")[0]


def _stand_ins(new: Sequence[Document], unreadable: Sequence[InputError]) -> list[Document]:
    """Make an empty document for each unreadable file, with the author that its path gives."""
    if not unreadable:
        return []
    files = [text.file.name if text.file else text.id for text in new]
    # The folders whose subfolders are named for students.
    roots = {
        folder.parent
        for text, file in zip(new, files, strict=True)
        for folder in PurePath(file).parents
        if folder.name == text.author
    }

    def stand_in(file: str) -> Document:
        path = PurePath(file)
        folders = (p.name for p in (path, *path.parents) if p.parent in roots and not p.suffix)
        return Document(file, file, next(folders, author_in(file)), file=FileInfo(name=file))

    bare = list(map(stand_in, [*files, *map(file_of, unreadable)]))
    named = {text.id: text for text in arranged(bare) if isinstance(text, Document)}
    return [named.get(text.id, text) for text in bare[len(new) :]]


def _unlinked(student: str, earlier: Document) -> str:
    return (
        f'No earlier text belongs to a student of this assignment, such as "{student}": '
        f'{earlier.id} is filed under "{earlier.author}". Give each student a folder, or name '
        "their files alike in every assignment."
    )
