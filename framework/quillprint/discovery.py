"""Finding plugins by entry point, one at a time, and loading a component when it is named."""

import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from importlib import import_module
from importlib.metadata import Distribution, EntryPoint, entry_points
from typing import Any, ParamSpec, TypeVar, cast

import attrs
import pluggy

from quillprint import hookspecs
from quillprint.components import Component, components_in, hints_of
from quillprint.errors import PluginError, RecipeError, a_or_an, suggest

P = ParamSpec("P")
T = TypeVar("T")

BUNDLED = "quillprint"
# The plugin to which the components that `register` names belong.
REGISTERED = "registered"
RECIPE = "recipe"
KINDS = (
    "tokenizer",
    "reader",
    "feature_extractor",
    "transform",
    "similarity_measure",
    "guard",
    "verifier",
    "calibrator",
    "attributor",
    "reuse_detector",
    "segmenter",
)

_NAME = re.compile(r"\w[\w.+-]*")
_IMPORT_PATH = re.compile(r"\w[.:]\w")


@attrs.frozen
class Entry:
    """A name that a plugin offers. `target` is "module:Class", or the path of a recipe."""

    kind: str
    name: str
    plugin: str
    version: str
    target: str
    # A registered class, which may have no module to be imported from.
    cls: type[Component] | None = None

    @property
    def full_name(self) -> str:
        return f"{self.plugin}/{self.name}"

    def load(self) -> type[Component]:
        """Return the component's class, or raise a `PluginError` that says what is wrong."""
        module, _, name = self.target.partition(":")
        try:
            loaded = self.cls or getattr(import_module(module), name)
            hints_of(loaded)  # An annotation that cannot be resolved would fail later, and worse.
        except (Exception, SystemExit) as error:
            cause = f"{type(error).__name__}: {error}"
            raise PluginError(f'"{self.full_name}" cannot be loaded: {cause}') from error
        is_component = isinstance(loaded, type) and issubclass(loaded, Component)
        if not (is_component and attrs.has(loaded) and getattr(loaded, "kind", "") == self.kind):
            raise PluginError(f'"{self.full_name}" is not an attrs class of the kind {self.kind}.')
        if missing := ", ".join(sorted(loaded.__abstractmethods__)):
            raise PluginError(f'"{self.full_name}" does not define {missing}.')
        return cast("type[Component]", loaded)


@attrs.frozen
class Catalogue:
    """Everything that is installed, and the error of each plugin that could not be asked."""

    entries: tuple[Entry, ...]
    broken: Mapping[str, str]

    def of_kind(self, kind: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.kind == kind]

    def find(self, kind: str, name: str) -> Entry:
        """Find an entry by name. A bare name prefers the bundled one; `plugin/name` is exact."""
        found = [entry for entry in self.of_kind(kind) if name in (entry.name, entry.full_name)]
        found = [entry for entry in found if entry.plugin == BUNDLED] or found
        if len(found) == 1:
            return found[0]
        if found:
            choices = " or ".join(f'"{entry.full_name}"' for entry in found)
            raise RecipeError(
                f'several plugins offer {a_or_an(kind)} named "{name}". Write {choices}.'
            )
        if kind != RECIPE and _IMPORT_PATH.search(name):
            raise RecipeError(
                f'"{name}" looks like an import path. A recipe names installed components only; '
                "`quillprint plugins` lists them."
            )
        hint = suggest(name, map(self.short_name, self.of_kind(kind)))
        if name.startswith(f"{REGISTERED}/"):
            hint = " It came from `quillprint.register`; call that again first."
        for plugin, error in self.broken.items():
            hint += f' The plugin "{plugin}" could not be loaded: {error}'
        raise RecipeError(
            f'no {kind.replace("_", " ")} is named "{name}".{hint}', code="unknown-name"
        )

    def short_name(self, entry: Entry) -> str:
        """Return the entry's bare name if that is unambiguous, and else `plugin/name`."""
        rivals = [other for other in self.of_kind(entry.kind) if other.name == entry.name]
        return entry.name if entry.plugin == BUNDLED or len(rivals) == 1 else entry.full_name

    def entry_of(self, component: Component) -> Entry | None:
        """Return the entry of a component's class, or None if no plugin offers it."""
        cls = type(component)
        for entry in self.of_kind(component.kind):
            module, _, name = entry.target.partition(":")
            # A package may offer a class that any of its modules defines, under any name.
            if (entry.cls or getattr(sys.modules.get(module), name, None)) is cls:
                return entry
        return None


_registered: dict[tuple[str, str], Entry] = {}
_caches: list[Any] = []


def cached_until_registering(function: Callable[P, T]) -> Callable[P, T]:
    """Cache a function whose answer depends on the catalogue."""
    _caches.append(cached := cache(function))
    return cast("Callable[P, T]", cached)


@cached_until_registering
def catalogue() -> Catalogue:
    """Return what the installed plugins offer, and the registered components."""
    installed = _installed()
    return attrs.evolve(installed, entries=(*installed.entries, *_registered.values()))


@cache
def _installed() -> Catalogue:
    return discover(entry_points(group="quillprint"))


def register(name: str, cls: type[Component]) -> None:
    """Make a class from a script or a notebook a named component, here and in the workers.

    Recipes can then name it, and set or sweep its options. Registering a name again replaces the
    class, as running a notebook's cell again should. An installed component is never replaced.
    """
    if not (isinstance(cls, type) and issubclass(cls, Component) and hasattr(cls, "kind")):
        raise PluginError(f"{cls!r:.60} is no class of a kind of component, such as `Similarity`.")
    # Without its own decorator a class inherits its parent's options, and its own do not work.
    if "__attrs_attrs__" not in vars(cls):
        raise PluginError(f"{cls.__name__}: decorate the class with @attrs.frozen.")
    entry = Entry(cls.kind, _checked(name), REGISTERED, "unversioned", cls.__qualname__, cls)
    entry.load()
    if any(other.name == name for other in _installed().of_kind(cls.kind)):
        raise PluginError(f'{a_or_an(cls.kind)} named "{name}" is installed. Choose another name.')
    _add([entry])


def _add(entries: Iterable[Entry]) -> None:
    _registered.update({(entry.kind, entry.name): entry for entry in entries})
    for cached in _caches:
        cached.cache_clear()


@attrs.frozen
class WithRegistered:
    """A function that, unpickled in another process, registers this process's components there."""

    function: Callable[..., Any]

    def __call__(self, *arguments: Any) -> Any:
        return self.function(*arguments)

    def __reduce__(self) -> tuple[Callable[..., Any], tuple[Any, ...]]:
        return _after_adding, (tuple(_registered.values()), self.function)


def _after_adding(entries: Sequence[Entry], function: T) -> T:
    if entries:
        _add(entries)
    return function


def discover(points: Iterable[EntryPoint]) -> Catalogue:
    """Ask each entry point what it offers. One that fails is recorded, and the rest still load."""
    entries: list[Entry] = []
    broken: dict[str, str] = {}
    # Reading a package's metadata takes a millisecond, and one package has many entry points.
    about = cache(_name_and_version)
    for point in points:
        try:
            package, version = about(point.dist)
            # By its package, so that no choice of name lets a stranger's plugin pass for bundled.
            plugin = BUNDLED if package == BUNDLED else point.name
            if plugin == BUNDLED != package or plugin == REGISTERED:
                raise PluginError(f"{package} must give its entry point a name of its own.")
            found = [
                Entry(kind, _checked(name), plugin, version, str(target))
                for kind, offered in _ask(point.load())
                for name, target in offered.items()
            ]
            if not found:
                raise PluginError("it offers nothing. Mark each hook with @hookimpl.")
            entries += found
        except (Exception, SystemExit) as error:
            broken[point.name] = f"{type(error).__name__}: {error}"
    entries.sort(key=lambda entry: (entry.plugin != BUNDLED, entry.plugin))
    return Catalogue(tuple(entries), broken)


def _name_and_version(package: Distribution | None) -> tuple[str, str]:
    metadata = package.metadata if package else None
    return (metadata["Name"], metadata["Version"]) if metadata else ("", "unknown")


def _checked(name: object) -> str:
    if not (isinstance(name, str) and _NAME.fullmatch(name)) or name == "none":
        raise PluginError(
            f'{name!r} cannot be a name; use letters, digits and hyphens, not "none".'
        )
    return name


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


def versions_of(*owners: object) -> dict[str, str]:
    """Return the versions of quillprint and of each plugin with a component in `owners`."""
    entries = [catalogue().find("tokenizer", "generic")]
    entries += filter(None, map(catalogue().entry_of, components_in(owners)))
    return {entry.plugin: entry.version for entry in entries}
