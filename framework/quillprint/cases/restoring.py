"""Laying a run's inputs out again under the paths that they were given by.

Results name texts by their paths, and some sort by them, so a replay runs in a scratch folder in
which each relative path leads to its copy. An absolute path gets a stand-in for its root.
"""

import shutil
from pathlib import Path, PurePath

from quillprint.cases.folder import Case
from quillprint.cases.run import Run
from quillprint.errors import InputError

# No path that a person gives climbs further.
_MOST_STEPS_UP = 40


class Restored:
    def __init__(self, case: Case, run: Run, scratch: Path) -> None:
        steps_up = max((PurePath(one.path).parts.count("..") for one in run.inputs), default=0)
        if steps_up > _MOST_STEPS_UP:
            raise InputError(
                f"{case.folder}: is damaged: a path in it is absurd.", code="bad-folder"
            )
        # Deep enough that no path leads out of the scratch folder.
        self._depth, self._scratch = ["_"] * steps_up, scratch.resolve()
        # The folder to run in.
        self.folder = self._scratch.joinpath("here", *self._depth)
        # The stand-in for each root or drive.
        self.roots: dict[str, Path] = {}
        self.places = {one.path: self._place(one.path) for one in run.inputs}
        try:
            self.folder.mkdir(parents=True)
            for one in run.inputs:
                for rest in case.inputs.get(one.kept or "", ()):
                    copy = self.folder / (self.places[one.path] + rest)
                    if not copy.resolve().is_relative_to(self._scratch):
                        raise ValueError(f"{one.path} leads out of the case")
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(case.path(f"{one.kept}{rest}"), copy)
        except (OSError, ValueError) as error:
            raise InputError(
                f"{case.folder}: its inputs cannot be laid out: {error}.", code="bad-folder"
            ) from error

    def place(self, path: object) -> str:
        """Return the path to give a task in place of one of the run's inputs."""
        if not isinstance(path, str) or path not in self.places:
            raise InputError(f"{path}: is named by the run, but is not kept.", code="local-path")
        return self.places[path]

    def as_given(self, text: str) -> str:
        """Put the original roots back into a text that names inputs, with forward slashes."""
        text = text.replace("\\", "/")
        for anchor, root in self.roots.items():
            text = text.replace(f"{root.as_posix()}/", anchor.replace("\\", "/"))
        return text

    def _place(self, path: str) -> str:
        if not (anchor := PurePath(path).anchor):
            return path
        new = self._scratch.joinpath(f"root-{len(self.roots)}", *self._depth)
        return str(self.roots.setdefault(anchor, new) / PurePath(path).relative_to(anchor))
