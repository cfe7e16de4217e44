"""Finding the checks of a component's kind, running them all, and reporting every failure."""

import traceback
import warnings
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import attrs

from quillprint.components import Component, components_in
from quillprint.discovery import KINDS, RECIPE, Entry, catalogue
from quillprint.errors import QuillprintError, UnavailableError, a_or_an, suggest
from quillprint.recipes.loading import load_recipe
from quillprint.recipes.tables import keys_of
from quillprint.testing.contract import ContractError, require


def check(component: Component | type[Component]) -> None:
    """Check a component, and raise `ContractError` with a list of all the checks that it fails.

    A class is instantiated with its default options.
    """
    instance = component() if isinstance(component, type) else component
    name, kind = type(instance).__name__, getattr(instance, "kind", None)
    require(
        isinstance(instance, Component) and kind in KINDS,
        f"{name} must be a subclass of one kind of component, such as Tokenizer.",
    )
    failures = [
        f"  {duty.__name__}: {failure}"
        for module in ("components", f"{kind}s")
        for duty in _checks(module)
        if (failure := _failure(duty, instance))
    ]
    require(
        not failures,
        "\n".join([f"{name} breaks the contract of {a_or_an(instance.kind)}:", *failures]),
    )


def check_plugin(name: str) -> list[str]:
    """Check each component and recipe of an installed plugin, and return their names.

    One that needs a missing extra or model is left out, with a warning.
    """
    installed = catalogue()
    require(name not in installed.broken, f"{name} cannot be loaded: {installed.broken.get(name)}")
    entries = [entry for entry in installed.entries if entry.plugin == name]
    hint = suggest(name, (entry.plugin for entry in installed.entries))
    require(entries, f'no installed plugin is named "{name}", or it offers nothing.{hint}')
    failures, checked = [], []
    for entry in entries:
        try:
            if failure := _failure(check_entry, entry):
                failures.append(f"{entry.kind} {entry.name}: {failure}")
        except UnavailableError as error:
            warnings.warn(f"{entry.name} was not checked. {error}", stacklevel=2)
        else:
            checked.append(f"{entry.kind.replace('_', ' ')} {entry.name}")
    require(not failures, "\n".join(failures))
    return checked


def check_entry(entry: Entry) -> None:
    """Check one component or recipe of a plugin."""
    if entry.kind == RECIPE:
        require(load_recipe(Path(entry.target)).description, "a recipe must have a description")
        return
    is_suffix = entry.name == entry.name.lower() and "." not in entry.name
    require(
        entry.kind != "reader" or is_suffix, "name it for its suffix, in lower case, with no dot"
    )
    cls = entry.load()
    required = [name for name, field in keys_of(cls).items() if field.default is attrs.NOTHING]
    example = _as_a_recipe_uses_it(cls, entry.plugin) if required else cls()
    if example is None:
        raise ContractError(
            f"give {', '.join(required)} a default, or ship a recipe that uses this component"
        )
    check(example)


def _as_a_recipe_uses_it(cls: type[Component], plugin: str) -> Component | None:
    recipes = [entry for entry in catalogue().of_kind(RECIPE) if entry.plugin == plugin]
    used = (part for entry in recipes for part in components_in(load_recipe(Path(entry.target))))
    return next((component for component in used if type(component) is cls), None)


def _checks(module_name: str) -> Iterator[Callable[[Any], None]]:
    """Yield the functions `check_...` of a module in this package. There is one for each kind."""
    module = import_module(f"{__package__}.{module_name}")
    for name, value in vars(module).items():
        if name.startswith("check_") and value.__module__ == module.__name__:
            yield value


def _failure(duty: Callable[[Any], None], subject: Component | Entry) -> str | None:
    try:
        duty(subject)
    except UnavailableError:
        raise
    except (ContractError, QuillprintError) as error:
        return str(error)
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        return f"raised {type(error).__name__}: {error} ({frame.filename}, line {frame.lineno})"
    return None
