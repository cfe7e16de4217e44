"""Taking files from a request, and storing them under the names that they were sent with."""

import os
import re
import shutil
import tempfile
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from starlette.datastructures import FormData, UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request

from quillprint.errors import InputError
from quillprint.server.batches import Batches, numbered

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


def save(uploads: Iterable[UploadFile], batches: Batches) -> None:
    """Write files under their own names. One whose name is taken goes into a further batch."""
    for upload in uploads:
        name = upload.filename or ""
        *folders, last = parts_of(name) or ["text.txt"]
        if len(folders) > _MOST_DEPTH:
            raise InputError(f"{name:.200}: lies in too many folders.", code="too-large", file=name)
        try:
            for batch in numbered(batches.home / batches.name):
                with suppress(FileExistsError, NotADirectoryError):
                    (parent := batch.joinpath(*folders)).mkdir(parents=True, exist_ok=True)
                    if not os.path.lexists(parent / last):
                        break
            with (parent / last).open("xb") as file:
                shutil.copyfileobj(upload.file, file)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise InputError(
                f"{name:.200}: cannot be stored: {cause}.", code="cannot-write", file=name
            ) from error


def add(uploads: Iterable[UploadFile], batches: Batches, scratch: Path) -> None:
    """Add files to a field, or none if one cannot be stored. No two folders are merged."""
    save(uploads, arrived := Batches(Path(tempfile.mkdtemp(dir=scratch)), "new"))
    batches.take(arrived, Path.rename)
