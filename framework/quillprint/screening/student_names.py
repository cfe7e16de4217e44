"""Telling each text's student from the way that the class as a whole names its files."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import PurePath

import attrs

from quillprint.documents import Document
from quillprint.reading.guessed_authors import (
    assignment_names,
    held_by_most,
    is_by_nobody,
    spelling_key,
)
from quillprint.reading.names import author_in

# A word that more files have after the first is no surname, but a word such as "draft".
_MOST_OF_ONE_SURNAME = 2


def students_of(new: Sequence[Document], earlier: Sequence[Document]) -> list[str]:
    """Name each new text's student: the first of its author, file and folder that is its own.

    A name that most of the class has is the assignment's, as in essay4_ann.docx, essay4/ann.docx
    and ann/essay4.docx.
    """
    not_people = assignment_names(new)
    prefixes = held_by_most(filter(None, (author_in(_stem(text)) for text in new)), len(new))
    files = [_without_prefix(_stem(text), prefixes) for text in new]
    titles = held_by_most(files, len(new))
    has_surnames = _has_surnames(new, earlier)

    def student(text: Document, file: str) -> str:
        if is_by_nobody(text, not_people):
            return (_folder(text) if spelling_key(file) in titles else "") or file
        is_first_name = has_surnames and text.author == author_in(_stem(text))
        return _full_name(text) if is_first_name else str(text.author)

    return list(map(student, new, files))


def with_students(earlier: Sequence[Document], spelling: Mapping[str, str]) -> list[Document]:
    """Give each earlier text its student as its author. `spelling` has the new texts' names."""

    def student(*names: str | None) -> str | None:
        keys = (spelling_key(name) for name in names if name)
        return next((spelling[key] for key in keys if key in spelling), None)

    # Where students' names come first, Tom_Jordan.txt is not Jordan's. But essay2_ann.txt is Ann's
    # if other students' names follow "essay2" too.
    parts = [_stem(text).partition("_")[::2] for text in earlier]
    names_lead = any(
        rest and student(first, _full_name(text))
        for text, (first, rest) in zip(earlier, parts, strict=True)
    )
    following = defaultdict(set)
    for first, rest in parts:
        following[spelling_key(first)].add(student(rest))
    found = []
    for text, (first, rest) in zip(earlier, parts, strict=True):
        is_title = not names_lead or len(following[spelling_key(first)] - {None}) > 1
        names = _stem(text), _full_name(text), author_in(_stem(text)), rest * is_title
        found.append(student(text.author, *names, _folder(text)))

    # An "author" that holds the work of a student of another name is no student.
    not_people = {
        spelling_key(text.author)
        for text, name in zip(earlier, found, strict=True)
        if text.author and name and spelling_key(name) != spelling_key(text.author)
    }
    titles = {key for key, students in following.items() if students - {None}} & not_people

    def absentee(text: Document) -> str:
        if text.author and spelling_key(text.author) not in not_people:
            return text.author
        return _without_prefix(_stem(text), titles)

    return [
        attrs.evolve(text, author=name or absentee(text))
        for text, name in zip(earlier, found, strict=True)
    ]


def _has_surnames(new: Sequence[Document], earlier: Sequence[Document]) -> bool:
    """Whether files are named as John_Smith.txt: most students' two words recur in earlier work."""
    names = (name for text in earlier for name in (_full_name(text), text.author, _folder(text)))
    known = {spelling_key(name) for name in names if name}
    full = [spelling_key(_full_name(text)) for text in new]
    last = Counter(name.rpartition(" ")[2] for name in full)
    rare = {
        word for word, count in last.items() if count <= _MOST_OF_ONE_SURNAME and word.isalpha()
    }
    recurring = [name for name in full if name in known and name.partition(" ")[2] in rare]
    return len(recurring) > len(new) / 2


def _without_prefix(stem: str, prefixes: set[str]) -> str:
    first, _, rest = stem.partition("_")
    return rest if rest and spelling_key(first) in prefixes else stem


def _full_name(text: Document) -> str:
    return "_".join(_stem(text).split("_")[:2])


def _stem(text: Document) -> str:
    """Return the name of a text's file without its suffix, or its id if it has no file alone."""
    return PurePath(text.id).stem if text.file and text.file.name == text.id else text.id


def _folder(text: Document) -> str:
    return PurePath(text.file.name).parent.name if text.file else ""
