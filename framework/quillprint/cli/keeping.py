"""`--case`: keeping a command's run, with all that is needed to repeat it."""

import argparse
import os
import platform
from collections.abc import Mapping, Sequence
from datetime import datetime
from importlib.metadata import version
from pathlib import PurePath
from typing import Any

import attrs
import tomli_w

from quillprint.cases.corrections import Correction
from quillprint.cases.folder import RESULTS, Case
from quillprint.cases.run import Input, KeptRecipe, Run
from quillprint.cases.writing import NewRun
from quillprint.cli.parameters import as_list, parameters_of
from quillprint.discovery import versions_of
from quillprint.recipes.loading import resolve
from quillprint.recipes.recipe import Fitted, Recipe
from quillprint.recipes.untrusted import paths_in

_LIBRARIES = ("numpy", "scipy", "scikit-learn")


class Keeper:
    """Copies a run's inputs when it is made, and adds the run to the case in `commit`."""

    def __init__(
        self, new: NewRun, arguments: argparse.Namespace, overrides: Mapping[str, Any]
    ) -> None:
        self._new, self._task = new, arguments.command
        self._arguments: dict[str, Any] = {}
        self._recipes: dict[str, KeptRecipe] = {}
        self._resolved: dict[str, Recipe] = {}
        self._paths: dict[str, None] = {}
        for name, parameter in parameters_of(self._task).items():
            value = getattr(arguments, parameter.action.dest)
            if name == "recipe":
                self._keep_recipe(name, resolve(value or self._task, None, overrides))
            elif value in (parameter.action.default, []):
                continue
            elif parameter.kind == "recipe":
                self._keep_recipe(name, resolve(value, None))
            elif parameter.kind == "input":
                self._arguments[name] = [self._keep(path, name) for path in as_list(value)]
            elif parameter.kind == "value":
                self._arguments[name] = value
        # PAN may keep a list of pairs in a folder beside its texts.
        for folder in self._arguments.get("pairs", ()):
            for side in ("susp", "src") if not os.path.isdir(f"{folder}/susp") else ():  # noqa: PTH112
                self._keep(f"{folder}/../{side}", "pairs")

    def commit(
        self,
        command: Sequence[str],
        lines: Sequence[str],
        messages: Sequence[str],
        corrections: Sequence[Correction],
        answered: bool,
    ) -> Case:
        libraries = {name: version(name) for name in _LIBRARIES}
        run = Run(
            task=self._task,
            command=list(command),
            time=datetime.now().astimezone().isoformat(timespec="seconds"),
            versions=versions_of(*self._resolved.values())
            | {"python": platform.python_version(), **libraries},
            arguments=self._arguments,
            recipes=self._recipes,
            inputs=self._inputs(),
            corrections=list(corrections),
            messages=list(messages),
            answered=answered,
        )
        texts = {f"{key}.toml": tomli_w.dumps(r.to_dict()) for key, r in self._resolved.items()}
        texts[RESULTS] = "".join(f"{line}\n" for line in lines)
        files = {name: text.encode(errors="backslashreplace") for name, text in texts.items()}
        return self._new.commit(run, files)

    def _keep(self, path: str, option: str) -> str:
        path = path and PurePath(path).as_posix()
        # A search brings an outdated index up to date.
        self._new.keep(path, option, may_change=option == "index")
        self._paths[path] = None
        return path

    def _keep_recipe(self, option: str, loaded: Recipe | Fitted) -> None:
        if isinstance(loaded, Fitted):
            self._resolved[option] = loaded.recipe
            self._recipes[option] = KeptRecipe(self._keep(loaded.recipe.name, option), fitted=True)
            return
        self._resolved[option], self._recipes[option] = loaded, KeptRecipe(loaded.name)
        for _, _, path in paths_in(loaded):
            if os.path.exists(path):  # noqa: PTH110, as it may be any string
                self._keep(path, option)

    def _inputs(self) -> list[Input]:
        """Record real paths only if they matter: a file is no copy of itself under another name."""
        real = {path: PurePath(os.path.realpath(path)) for path in self._paths if path}
        places = set(real.values())
        overlap = len(places) < len(real) or any(places & set(one.parents) for one in places)
        origins = real if overlap or "index" in self._arguments else {}
        inputs = map(Input, self._paths)
        return [
            attrs.evolve(one, origin=origins[one.path].as_posix()) if one.path in origins else one
            for one in inputs
        ]
