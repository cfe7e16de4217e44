"""The questions that the app asks, in the words of people who do not know the commands."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import attrs

from quillprint.errors import respell

# A wheel holds the manual's sample texts here. A checkout has them where the manual does.
_PACKED = Path(__file__).with_name("examples")
EXAMPLES = _PACKED if _PACKED.is_dir() else Path(__file__).parents[3] / "docs" / "examples"

_LEADING_KEY = re.compile("^[a-z_]+(?=: )", re.MULTILINE)
_ONE_EACH = "Word, PDF, e-mail or plain text. Several files get an answer each."
_BY_AUTHOR = "Give a folder for each author, or name the files like Austen_Emma.txt."


@attrs.frozen
class Field:
    """A place to drop files, for the task's argument of this name."""

    name: str
    label: str
    help: str
    required: bool = True
    # For texts by several people: whether each needs its author, or is a student's in a class.
    authors: Literal["optional", "needed", "students"] | None = None
    # Whether authors count for the answer, although its folders are not taken for them.
    shows_authors: bool = False
    # What the made-up example puts there, within `EXAMPLES`.
    example: tuple[str, ...] = ()
    # Shown in place of "optional".
    need: str = "optional"


@attrs.frozen
class Question:
    title: str
    # When to ask it.
    use: str
    example: str
    fields: tuple[Field, ...]
    # The labels of the task's other arguments that are shown.
    choices: Mapping[str, str] = attrs.Factory(dict)


_IGNORE = Field(
    "ignore",
    "Text that everyone may use",
    "The assignment or a template. It does not count as copied.",
    required=False,
)
QUESTIONS = {
    "screen": Question(
        "Which essays in a class need a look?",
        "Check a whole class for copying, and for essays unlike their student's earlier work.",
        "A made-up class",
        (
            Field(
                "texts",
                "The new essays",
                "The ZIP from Moodle, Canvas or Blackboard, or files that are named after the "
                "students. Word, PDF and plain text all work.",
                authors="students",
                example=("class/essay-3",),
            ),
            Field(
                "earlier",
                "Earlier work by the same students",
                "One ZIP or folder for each earlier assignment. Without it, only copying is found.",
                required=False,
                authors="students",
                example=("class/essay-1", "class/essay-2"),
                need="recommended",
            ),
            Field(
                "sources",
                "Sources",
                "Readings or earlier years' essays.",
                required=False,
                example=("class/readings",),
            ),
            attrs.evolve(_IGNORE, example=("class/prompt.txt",)),
        ),
    ),
    "verify": Question(
        "Did this person write it?",
        "Compare a disputed text with texts that one person is known to have written.",
        "A gardener's letter",
        (
            Field(
                "questioned",
                "The text in question",
                _ONE_EACH,
                example=("letters/questioned.txt",),
            ),
            Field(
                "known",
                "Texts that this person is known to have written",
                "The more the better, and of the same kind as the text in question.",
                example=("letters/known",),
            ),
            Field(
                "reference",
                "Texts by other people",
                "They show how much writers differ. Without at least four other authors, in the "
                f"same language and of the same kind, there is no verdict. {_BY_AUTHOR}",
                required=False,
                authors="needed",
                example=("letters/others",),
                need="needed for a verdict",
            ),
        ),
        {
            "join": "Count the texts in question as one",
            "author": "Sender of the known texts, in a chat or a mailbox",
            "questioned_author": "Sender of the text in question, in a chat or a mailbox",
        },
    ),
    "attribute": Question(
        "Which of these people wrote it?",
        "Compare a text with the writing of several candidates.",
        "A letter and eight writers",
        (
            Field(
                "questioned",
                "The text in question",
                _ONE_EACH,
                example=("letters/others/sailor/ice.txt",),
            ),
            Field(
                "candidates",
                "Texts by the candidates",
                _BY_AUTHOR,
                authors="needed",
                example=("letters/others",),
            ),
            Field(
                "reference",
                "Texts by other people",
                "With them, the likeliest candidate is also checked against writers in general.",
                required=False,
                authors="needed",
            ),
        ),
        {
            "closed": "The author is certainly one of the candidates",
            "window": "Also attribute each stretch of this many words",
        },
    ),
    "reuse": Question(
        "What was copied from where?",
        "Find passages that texts share with each other or with sources, also where reworded.",
        "Four essays and a town's history",
        (
            Field(
                "texts",
                "The texts to check",
                "Essays, articles or books.",
                shows_authors=True,
                example=("essays/class",),
            ),
            Field(
                "sources",
                "Sources",
                "With sources, the texts are compared with these, and not with each other.",
                required=False,
                shows_authors=True,
                example=("essays/archive",),
            ),
            attrs.evolve(_IGNORE, example=("essays/prompt.txt",)),
        ),
    ),
    "segment": Question(
        "Where does the style change?",
        "Look for the places in a text where another writer may take over.",
        "A text in two voices",
        (Field("texts", "The text", _ONE_EACH, example=("mixed.txt",)),),
        {"unit": "Look for changes between each"},
    ),
    "explore": Question(
        "Which texts are alike?",
        "See many texts as a tree and a map, with similar styles close together.",
        "Letters by eight writers",
        (
            Field(
                "texts",
                "The texts",
                f"At least three. {_BY_AUTHOR}",
                authors="optional",
                example=("letters/others",),
            ),
        ),
    ),
}


def field_of(task: str, name: str) -> Field | None:
    fields = QUESTIONS[task].fields if task in QUESTIONS else ()
    return next((field for field in fields if field.name == name), None)


def in_the_apps_words(task: str | None, message: str) -> str:
    """Name a field or a choice by its label, where one of the library's messages points to it."""
    question = QUESTIONS.get(task or "")
    labels = dict(question.choices) | {f.name: f.label for f in question.fields} if question else {}

    def spell(name: str, value: str) -> str:
        if name in labels:
            return f"“{labels[name]}”"
        if name == "recipe" and value:
            return f"the method “{value}”"
        return f"the setting “{name}”{f' at {value}' * bool(value)}"

    return respell(_LEADING_KEY.sub(lambda key: labels.get(key[0], key[0]), message), spell)
