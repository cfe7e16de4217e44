"""Finding plugins by entry point, one at a time, and loading a component when it is named."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from typing import Any, cast

import attrs
import pluggy

from quillprint import hookspecs
from quillprint.components import Component
from quillprint.errors import PluginError, RecipeError, suggest

BUNDLED = "quillprint"
RECIPE = "recipe"
KINDS = (
    "tokenizer",
    "reader",
    "feature_extractor",
    "transform",
    "similarity_measure",
    "verifier",
    "calibrator",
    "attributor",
    "reuse_detector",
    "segmenter",
)

_IMPORT_PATH = re.compile(r"\w[.:]\w")


@attrs.frozen
class Entry:
    """A name that a plugin offers. `target` is "module:Class", or the path of a recipe."""

    kind: str
    name: str
    plugin: str
    version: str
    target: str

    @property
    def full_name(self) -> str:
        return f"{self.plugin}/{self.name}"

    def load(self) -> type[Component]:
        module, _, name = self.target.partition(":")
        try:
            loaded = getattr(import_module(module), name)
        except (Exception, SystemExit) as error:
            cause = f"{type(error).__name__}: {error}"
            raise PluginError(f'"{self.full_name}" cannot be loaded: {cause}') from error
        is_component = isinstance(loaded, type) and issubclass(loaded, Component)
        if not (is_component and attrs.has(loaded) and getattr(loaded, "kind", "") == self.kind):
            raise PluginError(f'"{self.full_name}" is not an attrs class of the kind {self.kind}.')
        return cast("type[Component]", loaded)


@attrs.frozen
class Catalogue:
    """Everything that is installed, and the error of each plugin that could not be asked."""

    entries: tuple[Entry, ...]
    broken: Mapping[str, str]

    def of_kind(self, kind: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.kind == kind]

    def find(self, kind: str, name: str) -> Entry:
        """A bare name means the bundled entry if there is one; `plugin/name` picks another."""
        found = [entry for entry in self.of_kind(kind) if name in (entry.name, entry.full_name)]
        found = [entry for entry in found if entry.plugin == BUNDLED] or found
        if len(found) == 1:
            return found[0]
        label = kind.replace("_", " ")
        if found:
            choices = " or ".join(f'"{entry.full_name}"' for entry in found)
            raise RecipeError(f'several plugins offer a {label} named "{name}". Write {choices}.')
        if kind != RECIPE and _IMPORT_PATH.search(name):
            raise RecipeError(
                f'"{name}" looks like an import path. A recipe names installed components only; '
                "`quillprint plugins` lists them."
            )
        hint = suggest(name, map(self.short_name, self.of_kind(kind)))
        for plugin, error in self.broken.items():
            hint += f' The plugin "{plugin}" could not be loaded: {error}'
        raise RecipeError(f'no {label} is named "{name}".{hint}')

    def short_name(self, entry: Entry) -> str:
        """The name that means this entry and no other."""
        rivals = [other for other in self.of_kind(entry.kind) if other.name == entry.name]
        return entry.name if entry.plugin == BUNDLED or len(rivals) == 1 else entry.full_name

    def entry_of(self, component: Component) -> Entry | None:
        """The entry of a component's class, or None for a class that no plugin offers."""
        cls = type(component)
        for entry in self.of_kind(component.kind):
            module, _, name = entry.target.partition(":")
            # A package may offer a class that one of its modules defines.
            if name == cls.__name__ and f"{cls.__module__}.".startswith(f"{module}."):
                return entry
        return None


@cache
def catalogue() -> Catalogue:
    """What the installed plugins offer. It is read once in a process and never changes."""
    return discover(entry_points(group="quillprint"))


def discover(points: Iterable[EntryPoint]) -> Catalogue:
    entries: list[Entry] = []
    broken: dict[str, str] = {}
    versions: dict[str, str] = {}
    for point in points:
        plugin = BUNDLED if point.name.startswith(f"{BUNDLED}.") else point.name
        if plugin not in versions:
            versions[plugin] = point.dist.version if point.dist else "unknown"
        try:
            entries += [
                Entry(kind, name, plugin, versions[plugin], str(target))
                for kind, offered in _ask(point.load())
                for name, target in offered.items()
            ]
        except (Exception, SystemExit) as error:
            broken[point.name] = f"{type(error).__name__}: {error}"
    entries.sort(key=lambda entry: (entry.plugin != BUNDLED, entry.plugin))
    return Catalogue(tuple(entries), broken)


def _ask(plugin: object) -> list[tuple[str, Mapping[str, Any]]]:
    # A manager for each plugin, so that one whose hook raises takes no other with it.
    manager = pluggy.PluginManager("quillprint")
    manager.add_hookspecs(hookspecs)
    manager.register(plugin)
    manager.check_pending()
    return [
        (kind, offered)
        for kind in (*KINDS, RECIPE)
        for offered in getattr(manager.hook, f"quillprint_{kind}s")()
    ]
