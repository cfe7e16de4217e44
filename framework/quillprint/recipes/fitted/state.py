"""Converting a fitted state to JSON and plain arrays, and back. Each object is written once."""

from collections.abc import Mapping
from types import NoneType
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from quillprint import storage
from quillprint.components import Component
from quillprint.discovery import catalogue
from quillprint.errors import RecipeError
from quillprint.recipes.building import Builder
from quillprint.recipes.fitted.field_types import misfit
from quillprint.recipes.tables import as_written

_COLLECTIONS = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}
_SPARSE = {"csr": sparse.csr_array, "csc": sparse.csc_array}
_PLAIN = (str, int, float, bool, NoneType)
# Real states are about ten deep. Hashing tuples that nest by the thousand ends the interpreter.
_MOST_DEPTH = 100
# Shared nodes can expand exponentially. A state may expand to this many times its written size.
_MOST_SHARING = 1000
# A sparse array's width takes no space on disk, but summing over it takes memory for each column.
# So it may exceed the number of values in the state by this many columns at most.
_MOST_UNNAMED_COLUMNS = 10_000_000


class OutdatedError(RecipeError):
    """A component or a stored class has changed since the folder was fitted."""


@attrs.define
class Freezer:
    """Turns an object into a list of JSON nodes, each of which refers only to earlier ones."""

    # The class of the recipe, which is saved apart from the state and only referred to here.
    recipe_class: type | None = None
    nodes: list[dict[str, Any]] = attrs.Factory(list)
    arrays: dict[str, NDArray[Any]] = attrs.Factory(dict)
    components: list[Component] = attrs.Factory(list)
    # Holding each object keeps Python from giving its id to another.
    _done: dict[int, tuple[int, object]] = attrs.Factory(dict)

    def freeze(self, value: Any) -> Any:
        """Return a plain value as it is, and `[n]` for anything that became node n."""
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, _PLAIN):
            return value
        if id(value) not in self._done:
            self.nodes.append(self._node(value))
            self._done[id(value)] = len(self.nodes) - 1, value
        return [self._done[id(value)][0]]

    def _node(self, value: Any) -> dict[str, Any]:
        if type(value) is self.recipe_class:
            files = dict(getattr(value, "files", {}))
            return {"type": "recipe"} | ({"files": files} if files else {})
        if isinstance(value, Component):
            self.components.append(value)
            return {
                "type": "component",
                "kind": value.kind,
                "table": as_written(value),
            }
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            self.arrays[name := f"a{len(self.arrays)}"] = value
            return {"type": "array", "name": name}
        if isinstance(value, sparse.csr_array | sparse.csc_array):
            parts = [self.freeze(part) for part in (value.data, value.indices, value.indptr)]
            return {"type": value.format, "items": parts, "shape": list(map(int, value.shape))}
        if isinstance(value, Mapping):
            items = [self.freeze(part) for pair in value.items() for part in pair]
            return {"type": "dict", "items": items}
        if type(value).__name__ in _COLLECTIONS:
            items = sorted(value, key=repr) if isinstance(value, set | frozenset) else value
            return {"type": type(value).__name__, "items": list(map(self.freeze, items))}
        if type(value) not in storage.TAGS:
            raise RecipeError(
                f"this recipe cannot be saved: {type(value).__qualname__} is not marked `@stored`. "
                "Keep what was learnt as arrays, and texts as a `Corpus`."
            )
        tag, revision = storage.TAGS[type(value)]
        fields = [field for field in attrs.fields(type(value)) if field.init]
        values = {field.alias: self.freeze(getattr(value, field.name)) for field in fields}
        return {"type": "object", "tag": tag, "revision": revision, "fields": values}


def thaw(
    nodes: list[dict[str, Any]], arrays: Mapping[str, NDArray[Any]], recipe: Any, root: int = -1
) -> Any:
    """Make the object of one node, by default the last, and the objects that it holds."""
    written = _check_growth(nodes) + sum(array.size for array in arrays.values())
    root = range(len(nodes))[root]
    needed = {root}
    for number in range(root, -1, -1):
        needed.update(_held_by(nodes[number]) if number in needed else ())
    made: list[Any] = []

    def value(written: Any) -> Any:
        return made[written[0]] if isinstance(written, list) else written

    for number, node in enumerate(nodes[: root + 1]):
        if number not in needed:
            made.append(None)
            continue
        kind, items = node["type"], list(map(value, node.get("items", ())))
        if kind == "recipe":
            made.append(attrs.evolve(recipe, files=dict(node.get("files", {}))))
        elif kind == "component":
            made.append(_component(node["kind"], dict(node["table"])))
        elif kind == "array":
            made.append(arrays[node["name"]])
        elif kind in _SPARSE:
            made.append(_sparse(kind, items, node["shape"], written + _MOST_UNNAMED_COLUMNS))
        elif kind == "dict":
            made.append(dict(zip(items[::2], items[1::2], strict=True)))
        elif kind == "object":
            fields = {name: value(written) for name, written in node["fields"].items()}
            made.append(_object(node["tag"], node["revision"], fields))
        else:
            made.append(_COLLECTIONS[kind](items))
    return made[-1]


def _held_by(node: dict[str, Any]) -> list[int]:
    parts = [*node.get("items", ()), *node.get("fields", {}).values()]
    return [part[0] for part in parts if isinstance(part, list)]


def _check_growth(nodes: list[dict[str, Any]]) -> int:
    """Refuse a state that nests or repeats itself too much, and return how many values it holds."""
    depths: list[int] = []
    sizes: list[int] = []
    written = 0
    for node in nodes:
        parts, held = [*node.get("items", ()), *node.get("fields", {})], _held_by(node)
        written += 1 + len(parts)
        depths.append(1 + max((depths[number] for number in held), default=0))
        sizes.append(1 + len(parts) + sum(sizes[number] for number in held))
        if depths[-1] > _MOST_DEPTH or sizes[-1] > _MOST_SHARING * written:
            raise RecipeError("its state is nested beyond what any fit writes.")
    return written


def _sparse(kind: str, parts: list[NDArray[Any]], shape: list[int], widest: int) -> Any:
    """Build a sparse array after checking its indices, as a bad one crashes SciPy's C code.

    SciPy's own `check_format` accepts row bounds that end at zero, or whose differences overflow.
    """
    values, indices, bounds = parts
    lines, width = shape if kind == "csr" else reversed(shape)
    if not (
        values.dtype.kind in "biuf"
        and indices.dtype.kind == bounds.dtype.kind == "i"
        and bounds.shape == (lines + 1,)
        and bounds[0] == 0
        and (bounds[:-1] <= bounds[1:]).all()
        and values.shape == indices.shape == (bounds[-1],)
        and 0 <= width <= widest
        and (not len(indices) or 0 <= indices.min() <= indices.max() < width)
    ):
        raise RecipeError("the indices of one of its sparse arrays do not match that array.")
    return _SPARSE[kind]((values, indices, bounds), shape=tuple(shape))


def _component(kind: str, table: dict[str, Any]) -> Any:
    builder = Builder(is_stored=True)
    cls = catalogue().find(kind, table.pop("use")).load()
    component = builder.instance(cls, {**cls.former_options, **table})
    if builder.problems:
        raise OutdatedError(" ".join(map(str, builder.problems)))
    return component


def _object(tag: str, revision: int, values: dict[str, Any]) -> Any:
    if tag not in storage.CLASSES:
        raise OutdatedError(f'it holds a "{tag}", which none of its components knows.')
    cls = storage.CLASSES[tag]
    fields = {field.alias: field.default for field in attrs.fields(cls) if field.init}
    required = {name for name, default in fields.items() if default is attrs.NOTHING}
    if storage.TAGS[cls][1] != revision or not required <= values.keys() <= fields.keys():
        raise OutdatedError(f'"{tag}" has changed, so its numbers would be wrong. Fit it again.')
    if name := misfit(cls, values):
        raise RecipeError(f'the {name} of its "{tag}" is not of the type that is declared.')
    return cls(**values)
