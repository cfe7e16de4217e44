"""Course downloads from Moodle, Canvas and Blackboard: one student is one author.

Each site names the files in its own way, zipped or unpacked:

    Ann Lee_5021_assignsubmission_file/essay.docx       Moodle, mod/assign/classes/downloader.php
    leeann_LATE_731_90214_essay.docx                    Canvas, lib/content_zipper.rb
    Essay 1_alee_attempt_2024-03-01-10-15-00_essay.docx Blackboard

Moodle's number is new in each assignment, so only the name follows a student. Canvas's first
number and Blackboard's user name are the student's for good.
"""

import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TypeVar

import attrs

from quillprint import Document, InputError

Key = TypeVar("Key", bound=Hashable)

# Each pattern matches one part of a path, from its start.
_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<number>\d+))?_assignsubmission_[a-z]")
_BLACKBOARD = re.compile(
    r"(?P<name>.+_.+?)_(?P<word>[^\W\d_]+)_(?P<number>\d{4}(?:-\d\d){5})(?P<rest>_.+|\.txt)$"
)
# The word before Blackboard's date, in the site's language. Any other needs a receipt as proof.
_ATTEMPT = frozenset([
    "attempt", "poging", "tentative", "intento", "tentativa", "tentativo", "versuch", "försök",
    "forsøk", "forsøg", "pokus", "próba", "попытка", "محاولة", "尝试", "嘗試", "試行", "시도",
])  # fmt: skip
_CANVAS = re.compile(
    r"(?P<name>[^\W\d][\w-]*?)(?:[_-](?:LATE|late))?_(?P<number>[1-9]\d*|(?<=anon_)[^\W_]{5})"
    r"_(?P<rest>[1-9]\d*_.+\.\w+|text\.html|link\.html)$"
)
# An upload to a quiz is named lee_ann731_question_55_90214_essay.docx (quiz_submission_zipper.rb).
_CANVAS_QUIZ = re.compile(r"([\w-]{0,99}[^\W\d])(\d+)_question_\d+(_\d+_.+)")
_YEAR_OR_DATE = re.compile(r"(?:19\d|20[1-3])\d(?:[01]\d[0-3]\d)?")
_LONGEST_NAME = 300
# Most paths have none of these marks, and are passed over at once.
_MARKS = re.compile(r"_(?:assignsubmission_|\d+[_-]\d|(?:text|link)\.html|\w{5}_\d)")
# A folder holds several assignments if this share of its names have several numbers.
_SHARE_THAT_REPEATS = 0.4
# Beside an upload, a shorter text in Blackboard's box is a note to the teacher.
_LONGEST_NOTE = 300
_NO_SUBMISSION_TEXT = "There is no student submission text"
# A receipt's header is followed by the typed text, comments and files, each under a label.
_RECEIPT_LABEL = re.compile(r"\n\n[^\n:：<]{1,40}[:：] *(?:\n|$)")
_RECEIPT_PARTS = 3
# A receipt begins "Name: Ann Lee (alee)". Blind marking may leave out the user name.
_RECEIPT_START = re.compile(r"[^\n:：]{1,40}[:：](?:.{0,200}\((?P<user>[^()\n]{1,200})\))?")


@attrs.define
class _Submission:
    """A document whose path follows the naming of a course site."""

    place: int
    document: Document
    site: re.Pattern[str]
    # The folder or archive that holds the students' files.
    download: str
    name: str
    number: str
    rest: str
    # The author that a folder above the download gives, which may be the assignment's title.
    folder: str | None
    is_receipt: bool
    student: str = ""
    warning: str = ""


def with_students(documents: Sequence[Document]) -> Iterator[Document | InputError]:
    """Give each submission its student as its author, and leave out what the site added."""
    words = _ATTEMPT.union(filter(None, map(_word_for_attempt, documents)))
    found = [each for n, document in enumerate(documents) if (each := _parse(n, document, words))]
    result: list[Document | InputError | None] = list(documents)
    downloads = _grouped(found, lambda each: (each.site, each.download))
    for (site, _), download in downloads.items():
        if site is _MOODLE:
            for copy in _merge_groups(download):
                result[copy.place] = None
            _name_moodle_students(download)
        elif site is _CANVAS:
            _name_canvas_students(download)
        else:
            _name_blackboard_students(download)
            for attempt in _grouped(download, lambda each: (each.name, each.number)).values():
                for receipt in (each for each in attempt if each.is_receipt):
                    result[receipt.place] = _typed_text(receipt.document, len(attempt) > 1)
    students = [each for each in found if each.student]
    _keep_namesakes_apart([each for each in students if each.site is _MOODLE])
    _keep_own_folders(students)
    for each in students:
        if isinstance(document := result[each.place], Document):
            result[each.place] = _finished(document, each)
    return (item for item in result if item is not None)


def _marked_parts(document: Document) -> list[str]:
    """Split the document's path, unless nothing in it could be a course site's."""
    path = document.file.name if document.file else ""
    if not _MARKS.search(path):
        return []
    return unicodedata.normalize("NFC", path).replace("\\", "/").split("/")


def _receipts_user(document: Document) -> str | None:
    """Return the user name in a receipt, which may be empty, or None for any other text."""
    start = _RECEIPT_START.match(document.text)
    if start and len(_RECEIPT_LABEL.findall(document.text.replace("\r\n", "\n"))) >= _RECEIPT_PARTS:
        return start["user"] or ""
    return None


def _word_for_attempt(document: Document) -> str | None:
    """Return the word before the date, if this is a receipt for the user that its name gives."""
    for part in _marked_parts(document)[-1:]:
        match = _BLACKBOARD.match(part) if len(part) <= _LONGEST_NAME else None
        user = _receipts_user(document) if match and match["rest"] == ".txt" else None
        if match and user and match["name"].endswith(f"_{user}"):
            return match["word"].lower()
    return None


def _parse(place: int, document: Document, words: frozenset[str]) -> _Submission | None:
    """Find the outermost part of the path that a course site named. `words` mean "attempt"."""
    parts = _marked_parts(document)
    for depth, part in enumerate(parts):
        if quiz := _CANVAS_QUIZ.fullmatch(part):
            part = f"{quiz[1].replace('_', '')}_{quiz[2]}{quiz[3]}"
        for site in (_MOODLE, _BLACKBOARD, _CANVAS):
            if len(part) <= _LONGEST_NAME and (match := site.match(part)):
                name, number = match["name"], match["number"] or ""
                if site is _CANVAS:
                    name = name.removeprefix("LATE_")
                    if name != name.lower():  # such as Austen_1815_1_Emma.txt
                        continue
                above, rest = parts[:depth], match.groupdict().get("rest", "")
                # Of a file that could not be read there is only the name to go by.
                is_receipt = rest == ".txt" and bool(document.file and document.file.sha256)
                if site is _BLACKBOARD and (
                    match["word"].lower() not in words
                    or (is_receipt and _receipts_user(document) is None)
                ):
                    continue
                folder = document.author if document.author in above else None
                return _Submission(
                    place, document, site, "/".join(above), name, number, rest, folder, is_receipt
                )
    return None


def _grouped(
    submissions: Iterable[_Submission], key: Callable[[_Submission], Key]
) -> dict[Key, list[_Submission]]:
    groups = defaultdict(list)
    for each in submissions:
        groups[key(each)].append(each)
    return groups


def _shared_start(names: Sequence[str], separator: str) -> str:
    """Return what all the names begin with, up to its last separator."""
    return os.path.commonprefix(names).rpartition(separator)[0]  # noqa: RUF071 (not paths)


def _numbers_per_name(download: Sequence[_Submission]) -> Counter[str]:
    return Counter(name for name, _ in {(each.name, each.number) for each in download})


def _usual_count(numbers: Counter[str]) -> int:
    """Estimate how many assignments a folder holds, from how many numbers most names have."""
    counts = sorted(numbers.values(), reverse=True)
    place = max(int(_SHARE_THAT_REPEATS * len(counts)), 1)
    return counts[place] if place < len(counts) else 1


def _name_moodle_students(download: Sequence[_Submission]) -> None:
    """Name Moodle's students. A name with two numbers in one assignment is two students."""
    numbers = _numbers_per_name(download)
    assignments = _usual_count(numbers)
    first = download[0]
    # A folder may collect one student's work. In blind marking all are called "Participant".
    if len(numbers) == 1 and " " in first.name and not first.download.lower().endswith(".zip"):
        assignments = numbers[first.name]
    for each in download:
        is_shared = numbers[each.name] > assignments
        each.student = f"{each.name} ({each.number})" if is_shared else each.name


def _keep_namesakes_apart(submissions: Sequence[_Submission]) -> None:
    """Keep namesakes apart: a name that two students share identifies neither elsewhere."""
    shared = {each.name for each in submissions if each.student != each.name}
    for each in submissions:
        if each.name in shared:
            each.student = f"{each.name} ({each.number})"
            each.warning = (
                f'Several students are named "{each.name}", and Moodle numbers them anew in each '
                "assignment, so their work is not linked across assignments."
            )


def _merge_groups(download: Sequence[_Submission]) -> Iterator[_Submission]:
    """Name group work for its group, and yield the copies to leave out.

    Older versions of Moodle give each member a copy, under the name "Group-Member".
    """
    if not all("-" in each.name for each in download):
        return
    for same in _grouped(download, lambda each: each.document.text).values():
        names = sorted({each.name for each in same})
        # Sorting puts a name next to those with which it shares the longest beginning.
        groups = dict.fromkeys(names, "")
        for pair in pairwise(names):
            group = _shared_start(pair, "-")
            groups |= {name: max(groups[name], group, key=len) for name in pair}
        for group, members in _grouped(same, lambda each: groups[each.name]).items():  # noqa: B023
            if group:
                listed = ", ".join(sorted({each.name[len(group) + 1 :] for each in members}))
                members[0].warning = f"{members[0].document.id}: is group work by {listed}."
                for each in members:
                    each.name, each.number = group, ""
                yield from members[1:]


def _name_canvas_students(download: Sequence[_Submission]) -> None:
    """Name the students, unless these are only names such as smith_1921_3_letter.txt."""
    numbers = _numbers_per_name(download)
    first = download[0]
    is_handed_out = first.name == "anon" or first.download.lower().endswith(".zip")
    if max(numbers.values()) > 1 and len(numbers) == 1 and not is_handed_out:
        return
    if all(_YEAR_OR_DATE.fullmatch(each.number) for each in download):
        return
    # Canvas numbers the uploads of the whole site in one series, so their numbers are long.
    uploads = [each.rest.partition("_")[0] for each in download if each.rest[0].isdigit()]
    if _usual_count(numbers) == 1 and all(len(upload) > 2 for upload in uploads):
        for each in download:
            each.student = f"{each.name} ({each.number})"


def _name_blackboard_students(download: Sequence[_Submission]) -> None:
    """Split the user name from the assignment's title, though both may hold underscores."""
    names = sorted({each.name for each in download})
    title = _shared_start(names, "_")
    users = {name: name[len(title) + 1 :] if title else name.rpartition("_")[2] for name in names}
    for receipt in (each for each in download if each.is_receipt):
        user = _receipts_user(receipt.document)
        if user and receipt.name.endswith(f"_{user}"):
            users[receipt.name] = user
    for each in download:
        each.student = users[each.name]


def _keep_own_folders(submissions: Sequence[_Submission]) -> None:
    """Let a folder with one student's work keep naming the author of its files."""
    folders = _grouped(submissions, lambda each: each.folder)
    places = Counter(student for student, _ in {(s.student, s.folder) for s in submissions})
    alone = {folder for folder, own in folders.items() if len({s.student for s in own}) == 1}
    in_class = {each.student for each in submissions if each.folder not in alone}
    for each in submissions:
        # Canvas's names are too plain to join two folders on their word alone.
        is_elsewhere = (
            each.student in in_class if each.site is _CANVAS else places[each.student] > 1
        )
        if each.folder and each.folder in alone and not is_elsewhere:
            each.student = each.folder


def _typed_text(receipt: Document, has_uploads: bool) -> Document | InputError | None:
    """Return the essay that a student typed into Blackboard's box, if the receipt holds one."""
    from quillprint_plugins.readers.web.html_fragments import without_html

    text = receipt.text.replace("\r\n", "\n")
    labels = list(_RECEIPT_LABEL.finditer(text))
    typed = text[labels[0].end() : labels[-2].start()]
    try:
        document = without_html(attrs.evolve(receipt, text=typed.strip()))
    except InputError as error:
        return error
    if has_uploads:
        return document if len(document.text) > _LONGEST_NOTE else None
    # The sentence that stands in an empty box is known only in English.
    lists_files = "\n\t" in text[labels[-1].start() :]
    is_note = lists_files and len(document.text) <= _LONGEST_NOTE
    if not document.text or is_note or document.text.startswith(_NO_SUBMISSION_TEXT):
        return InputError(f"{receipt.id}: is only Blackboard's receipt; the attempt has no text.")
    return document


def _finished(document: Document, submission: _Submission) -> Document | InputError:
    text = document.text
    if submission.site is _CANVAS and not submission.rest[0].isdigit():
        # Canvas heads a typed text with the assignment's title and the student's name.
        heading, _, body = text.partition("\n\n")
        text = body if ": " in heading else text
        if submission.rest == "link.html" or not text:
            return InputError(f"{document.id}: the student handed in a link or an empty page.")
    warnings = (*document.warnings, *filter(None, [submission.warning]))
    return attrs.evolve(document, text=text, author=submission.student, warnings=warnings)
