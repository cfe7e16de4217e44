"""Taking in a case that may be a stranger's."""

import shutil
from contextlib import suppress
from pathlib import Path

import attrs
from starlette.datastructures import UploadFile

from quillprint.cases.archive import unpack
from quillprint.cases.folder import Case
from quillprint.cases.run import Run
from quillprint.cli.parameters import as_list
from quillprint.errors import InputError
from quillprint.server import uploads
from quillprint.server.drafts import Draft
from quillprint.server.home import Home, checked_name
from quillprint.server.questions import Field


def imported(home: Home, upload: UploadFile) -> str:
    """Return the new case's id. The sender's reports stay out, and a check makes them anew."""
    name = upload.filename or "case.zip"
    with home.scratch_folder() as filled:
        with (source := filled / "upload.zip").open("wb") as file:
            shutil.copyfileobj(upload.file, file)
        title = unpack(source, filled / "case", name) or name.removesuffix(".zip")
        source.unlink()
        try:
            case = Case(filled / "case")
            run = case.run(case.numbers[-1])
        except InputError as error:
            message = str(error).replace(str(filled / "case"), name)
            raise InputError(message, code=error.code, file=name) from error
        draft = Draft.new(home, filled, run.task, checked_name(title[:100].strip() or "Case"))
    for field in draft.question.fields if draft.question else ():
        # A check names the files that are missing.
        with suppress(InputError, OSError):
            _fill(draft, field, run)
    return draft.id


def _fill(draft: Draft, field: Field, run: Run) -> None:
    """Put a run's files and corrections into a field, so that its question can be asked again."""
    case, folder = draft.case, draft.files(field)
    given = as_list(run.arguments.get(field.name, []))
    for one in run.inputs:
        if one.path in given and one.kept in case.inputs:
            place = uploads.free_place(folder, Path(one.kept).name)
            for rest in case.inputs[one.kept]:
                (copy := Path(f"{place}{rest}")).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(case.path(one.kept + rest), copy)
            new = Path(field.name, place.name)
            draft.correct(
                attrs.evolve(fix, file=str(new / Path(fix.file).relative_to(one.path)))
                for fix in run.corrections
                if Path(fix.file).is_relative_to(one.path)
            )
