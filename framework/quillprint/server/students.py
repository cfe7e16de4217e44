"""Whose essay each file of a class is, as a run will see it, so that the teacher can check it."""

import attrs

from quillprint.cases.corrections import Correction, corrected, group_of
from quillprint.documents import Document, FileInfo
from quillprint.screening.roster import Roster
from quillprint.server.drafts import Draft
from quillprint.server.questions import Field

# A file, and the author that it was read with.
Group = tuple[str, str | None]


@attrs.frozen
class Student:
    name: str | None
    # Whether they have texts in the class's other field too. None while that field is empty.
    is_matched: bool | None


def students_in(draft: Draft, field: Field) -> dict[Group, Student]:
    """Return the student of each of a field's texts that is used. Most fields have none."""
    if field.authors != "students":
        return {}
    groups: dict[str, Group] = {}
    sides, corrections = [], draft.corrections()
    for side in (fields := draft.read_with(field)):
        texts = [
            Document(row["id"], row["id"], row["author"], file=FileInfo(name=row["file"]))
            for row in draft.rows(side) or ()
            if "error" not in row
        ]
        groups |= {text.id: group_of(text) for text in texts}
        sides.append(list(corrected(texts, corrections)))
    if sides[0]:
        roster = Roster.of(sides[0], sides[1])
        sides = [list(roster.new), list(roster.earlier)]
    own, other = sides if field == fields[0] else reversed(sides)
    names = {text.author for text in other}
    return {
        groups[text.id]: Student(text.author, text.author in names if names else None)
        for text in own
    }


def correct(draft: Draft, field: Field, changes: list[Correction]) -> None:
    """Correct texts. Their classmates keep their names, though these depend on the whole class."""
    before, changed = students_in(draft, field), {one.group for one in changes}
    draft.correct(changes)
    draft.correct(
        Correction(*group, new_author=before[group].name)
        for group, student in students_in(draft, field).items()
        if group not in changed and before[group].name != student.name
    )
