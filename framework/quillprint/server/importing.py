"""Taking in a case that may be a stranger's."""

import shutil
from contextlib import suppress
from pathlib import Path

from starlette.datastructures import UploadFile

from quillprint.cases.archive import unpack
from quillprint.cases.folder import Case
from quillprint.cases.run import Run
from quillprint.cli.parameters import OVERRIDES, as_list, parameter
from quillprint.errors import InputError
from quillprint.server.batches import following
from quillprint.server.drafts import Draft
from quillprint.server.home import Home, checked_name
from quillprint.server.questions import Field, Question
from quillprint.server.views import recipes_for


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
    if question := draft.question:
        _choose(draft, question, run)
        for field in question.fields:
            # A check names the files that are missing.
            with suppress(InputError, OSError):
                _fill(draft, field, run)
    return draft.id


def _choose(draft: Draft, question: Question, run: Run) -> None:
    """Take over a run's choices and its recipe's name, and note the rest of what it was given."""
    choices, recipe = {}, run.task
    for name in question.choices.keys() & run.arguments.keys():
        with suppress(InputError):
            if len(values := as_list(parameter(run.task, name).parse(run.arguments[name]))) == 1:
                choices[name] = "true" if values[0] is True else str(values[0])
    shown = {*choices, *(field.name for field in question.fields)}
    if (own := run.recipes.get("recipe")) and own.name in (r.name for r in recipes_for(run.task)):
        recipe, shown = own.name, shown | {"recipe"}
    # The record has these only within the resolved recipe.
    changes = {f"--{name}" for name in OVERRIDES} & {word.partition("=")[0] for word in run.command}
    left = {f"--{name}".replace("_", "-") for name in {*run.arguments, *run.recipes} - shown}
    draft.update(choices=choices, recipe=recipe, not_imported=sorted(left | changes))


def _fill(draft: Draft, field: Field, run: Run) -> None:
    """Put a run's files and corrections into a field, so that its question can be asked again."""
    case, files = draft.case, draft.files(field)
    given = as_list(run.arguments.get(field.name, []))
    for one in run.inputs:
        if one.path in given and one.kept in case.inputs:
            with draft.home.scratch_folder() as scratch:
                source = scratch / Path(one.kept).name
                for rest in case.inputs[one.kept]:
                    (copy := Path(f"{source}{rest}")).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(case.path(one.kept + rest), copy)
                place = files.add(source, Path.rename)
            draft.correct(following(run.corrections, {str(Path(one.path)): place}))
