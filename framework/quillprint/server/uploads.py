"""Uploaded files as a folder, and the paths that a command would be given for them."""

import os
import re
import shutil
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from itertools import count
from pathlib import Path, PurePath

from starlette.datastructures import FormData, UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request

from quillprint.errors import InputError
from quillprint.reading.files import visible
from quillprint.server.questions import Field

# Above a year's essays of a school or a corpus of novels. More goes into a ZIP or several uploads.
MOST_REQUEST_BYTES, MOST_FILES = 1_000_000_000, 20_000
_MOST_DEPTH = 30
_FORMS = ("multipart/form-data", "application/x-www-form-urlencoded")
_UNFIT = re.compile(r'[\x00-\x1f<>:"|?*]' if os.name == "nt" else r"[\x00-\x1f]")


@asynccontextmanager
async def form_of(request: Request) -> AsyncIterator[FormData]:
    if not request.headers.get("content-type", "").lower().startswith(_FORMS):
        raise InputError("The request's body must be a form, as multipart/form-data.")
    try:
        form = await request.form(max_files=MOST_FILES)
    except HTTPException as error:
        is_large = error.detail.startswith(("Too many", "Part exceeded", "Field exceeded"))
        raise InputError(error.detail, code="too-large" if is_large else None) from error
    try:
        yield form
    finally:
        await form.close()


def files_in(form: FormData, name: str) -> list[UploadFile]:
    return [part for part in form.getlist(name) if isinstance(part, UploadFile)]


def parts_of(name: str) -> list[str]:
    """Split a client's name for a file into parts that cannot lead out of a folder."""
    parts = _UNFIT.sub("_", name).replace("\\", "/").split("/")
    return [part for part in parts if part.strip(". ")]


def save(uploads: Iterable[UploadFile], folder: Path) -> None:
    """Write files under their own names. None replaces another, and no two folders are merged."""
    folder.mkdir(exist_ok=True)
    tops: dict[str, str] = {}
    for upload in uploads:
        name = upload.filename or ""
        *folders, last = parts_of(name) or ["text.txt"]
        if len(folders) > _MOST_DEPTH:
            raise InputError(f"{name:.200}: lies in too many folders.", code="too-large", file=name)
        try:
            if folders:
                folders[0] = tops.setdefault(folders[0], free_place(folder, folders[0]).name)
            (parent := folder.joinpath(*folders)).mkdir(parents=True, exist_ok=True)
            with free_place(parent, last).open("xb") as file:
                shutil.copyfileobj(upload.file, file)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise InputError(
                f"{name:.200}: cannot be stored: {cause}.", code="cannot-write", file=name
            ) from error


def free_place(folder: Path, name: str) -> Path:
    """Return the path with this name, or else one like `essay (2).docx`."""
    own = PurePath(name)
    names = (name if n == 1 else f"{own.stem} ({n}){own.suffix}" for n in count(1))
    return next(folder / one for one in names if not os.path.lexists(folder / one))


def entries(folder: Path) -> list[str]:
    """List what was put into a folder, without the files that a desktop leaves there."""
    return [entry.name for entry in visible(folder)] if folder.is_dir() else []


def paths_for(folder: Path, field: Field | None) -> list[str]:
    """Return the paths by which to read a folder's entries, from the folder above it.

    Each entry is read as if it were named on the command line. But where a field takes texts by
    several authors and gets a folder for each, the folder around them is read.
    """
    names = entries(folder)
    folders = [folder / name for name in names if (folder / name).is_dir()]
    if field and field.authors and _are_authors(folders, field):
        return [folder.name]
    return [f"{folder.name}/{name}" for name in names]


def _are_authors(folders: list[Path], field: Field) -> bool:
    files = [sum(entry.is_file() for entry in visible(folder)) for folder in folders]
    # A few folders with many new essays each are classes.
    if field.authors == "students" and field.required and sum(files) > len(folders) ** 2:
        return False
    # A corpus has its files in subfolders, and an author's folder mostly has them at its top.
    return len(folders) > 1 and sum(map(bool, files)) > len(folders) / 2
