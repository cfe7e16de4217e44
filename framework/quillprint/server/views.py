"""What the app's templates show. They escape every string."""

import hashlib
import json
import os
import shlex
from collections import Counter
from datetime import datetime
from functools import cache
from pathlib import PurePath
from typing import Any

import jinja2
from starlette.responses import HTMLResponse

from quillprint.cases.corrections import Correction
from quillprint.cli.parameters import parameters_of
from quillprint.discovery import RECIPE, catalogue
from quillprint.errors import InputError
from quillprint.recipes.descriptions import RecipeDescription, describe_recipe
from quillprint.reports.formatting import counted
from quillprint.reports.templating import asset, environment_of
from quillprint.schemas.recipes import PATH
from quillprint.server import collections
from quillprint.server.drafts import Draft
from quillprint.server.questions import Field, in_the_apps_words
from quillprint.server.students import students_in

# A browser is slow with more rows that can be edited. Those that need a look come first.
MOST_ROWS = 1000
_LANGUAGES = {"cs": "Czech", "en": "English", "ru": "Russian", "tr": "Turkish", "zh": "Chinese"}


def page(template: str, status: int = 200, **content: Any) -> HTMLResponse:
    text = _environment().get_template(template).render(**content)
    return HTMLResponse(text.encode(errors="replace"), status)


def style() -> str:
    """The reports' style sheet, and the app's own rules after it."""
    return asset("quillprint.reports", "page.css") + asset(__package__, "app.css")


@cache
def recipes_for(task: str) -> list[RecipeDescription]:
    found = (one for one in map(describe_recipe, catalogue().of_kind(RECIPE)) if one.task == task)
    return sorted(found, key=lambda one: (one.name != task, one.name))


def field_view(draft: Draft, field: Field, failure: str | None = None) -> dict[str, Any]:
    """Describe a field: what was dropped there, what was read from it, and the user's changes."""
    read, files = draft.rows(field), draft.files(field)
    corrections = {one.group: one for one in draft.corrections(field)}
    names, entries = Counter(row["file"] for row in read or ()), files.entries()
    labels = _labels([*entries, *names])
    rows, students, elsewhere = [], students_in(draft, field), _in_other_fields(draft, field)
    firsts: dict[str, str] = {}
    for row in read or ():
        file = row["file"]
        fix = corrections.get(group := (file, row["author"])) or Correction(file)
        notes = [row["error"]] if "error" in row else row["warnings"]
        student = students.get(group)
        first = file if fix.left_out or "error" in row else firsts.setdefault(row["sha256"], file)
        shown = {
            "group": group,
            "key": _key(*group),
            "name": labels[file],
            "author": student.name if student else fix.new_author or row["author"],
            "also_under": None if fix.left_out else elsewhere.get(_same_file(row)),
            "same_as": labels[first] if first != file else None,
            "is_unmatched": student is not None and student.is_matched is False,
            "left_out": fix.left_out,
            "is_corrected": bool(fix.new_author),
            # A chat's senders have a row each, and none of them stands for the whole file.
            "is_file": names[file] == 1 and os.path.isfile(files.home / file),  # noqa: PTH113
            "language": _LANGUAGES.get(code := row.get("language") or "", code or "other"),
            "notes": [in_the_apps_words(None, n.removeprefix(f"{file}: ")) for n in notes],
        }
        rows.append(row | shown)
    used = [row for row in rows if "error" not in row and not row["left_out"]]
    authors = {row["author"] for row in used} - {None}
    unnamed = sum(not row["author"] for row in used) * (field.authors == "needed")
    rows.sort(
        key=lambda row: (
            "error" not in row,
            bool(row["author"]) or not unnamed,
            not (row["is_unmatched"] or row["also_under"] or row["same_as"]),
        )
    )
    return {
        "field": field,
        "is_read": read is not None or bool(failure),
        "failure": failure,
        "rows": rows,
        "packages": [
            {"file": one, "key": _key(one), "name": labels[one]}
            for one in entries
            if names[one] != 1
        ],
        "texts": sum(row["texts"] for row in used),
        "words": sum(row["words"] for row in used),
        "authors": len(authors),
        "languages": [name for name, _ in Counter(r["language"] for r in used).most_common()],
        "unnamed": unnamed,
        "twice": sum(bool(row["also_under"] or row["same_as"]) for row in used),
        "unmatched": sum(row["is_unmatched"] for row in used),
        "failed": sum("error" in row and not row["left_out"] for row in rows),
        "left_out": sum(row["left_out"] for row in rows),
        "has_senders": (has_senders := len(names) < len(rows)),
        "shows_authors": bool(field.authors or has_senders or (field.shows_authors and authors)),
        "collections": collections.listed(draft.home),
    }


def _key(*names: str | None) -> str:
    """Address a row by its names, which stay as others come and go, in a form that suits an id."""
    return hashlib.sha256(json.dumps(names).encode()).hexdigest()[:16]


def _labels(files: list[str]) -> dict[str, str]:
    """Name files as they were added, with a number for each but the first of one name."""
    seen, labels = Counter[str](), {}
    for file in dict.fromkeys(files):
        seen[name := file.split(os.sep, 1)[-1]] += 1
        labels[file] = name + f" ({seen[name]})" * (seen[name] > 1)
    return labels


def _in_other_fields(draft: Draft, field: Field) -> dict[object, str]:
    """Label the files that earlier fields use. Uploaded twice, a file would match itself."""
    fields = draft.question.fields if draft.question else (field,)
    left_out = {one.group for one in draft.corrections() if one.left_out}
    return {
        _same_file(row): other.label
        for other in fields[: fields.index(field)]
        for row in draft.rows(other) or ()
        if "error" not in row and (row["file"], row["author"]) not in left_out
    }


def _same_file(row: dict[str, Any]) -> object:
    return PurePath(row["file"]).name, row.get("sha256")


def runs_view(draft: Draft) -> list[dict[str, Any]]:
    """Describe a case's runs, the latest first."""
    case, checked, runs = draft.case, draft.about.get("check", {}).get("runs", {}), []
    for number in reversed(case.numbers):
        shown = {
            "number": number,
            "finding": draft.finding(number),
            "check": checked.get(str(number)),
        }
        try:
            run = case.run(number)
        except InputError:
            runs.append(shown | {"time": "", "recipe": "", "command": "Its record cannot be read."})
        else:
            recipe = run.recipes["recipe"].name if "recipe" in run.recipes else ""
            command = shlex.join(["quillprint", *run.command])
            shown |= {"is_unanswered": not run.answered, "messages": run.messages}
            runs.append(shown | {"time": run.time, "recipe": recipe, "command": command})
    return runs


def choices_view(draft: Draft) -> list[dict[str, Any]]:
    about, question = draft.about, draft.question
    parameters = parameters_of(about["task"]) if question else {}
    return [
        {"name": name, "label": label, "parameter": one, "value": about["choices"].get(name, "")}
        for name, label in (question.choices.items() if question else ())
        if (one := parameters.get(name))
    ]


def options_view(schema: dict[str, Any], changed: dict[str, str]) -> list[dict[str, Any]]:
    """Arrange a recipe's dotted keys as a tree of controls. None may name a file."""
    top: dict[str, Any] = {"inner": []}
    nodes = {"": top}

    def node(key: str) -> dict[str, Any]:
        if key not in nodes:
            parent, _, label = key.rpartition(".")
            is_open = any(one.startswith(f"{key}.") for one in changed)
            nodes[key] = {
                "key": key,
                "label": label.replace("_", " "),
                "inner": [],
                "open": is_open,
            }
            node(parent)["inner"].append(nodes[key])
        return nodes[key]

    for key, option in schema.items():
        if key != "description" and not option.get(PATH):
            node(key).update(_control(option), changed=key in changed)
    return list(top["inner"])


def _control(option: dict[str, Any]) -> dict[str, Any]:
    value, kinds = option.get("default", ""), option.get("anyOf", [option])
    named = [
        ["true", "false"]
        if kind.get("type") == "boolean"
        else kind.get("enum", [kind.get("const")])
        for kind in kinds
    ]
    is_choice = all(None not in names for names in named)
    return {
        "value": value if isinstance(value, str) else json.dumps(value, ensure_ascii=False),
        "names": [str(name) for names in named for name in names] if is_choice else None,
        "help": option.get("description", ""),
    }


def _when(moment: str) -> str:
    try:
        return f"{datetime.fromisoformat(moment).astimezone():%d %b %Y, %H:%M}".lstrip("0")
    except (ValueError, OverflowError):
        return moment


@cache
def _environment() -> jinja2.Environment:
    environment = environment_of(__package__)
    environment.globals |= {"counted": counted, "MOST_ROWS": MOST_ROWS}
    environment.filters["when"] = _when
    return environment
