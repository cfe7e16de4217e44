"""What every component is: a frozen attrs class whose fields are its options."""

import operator
from abc import ABC
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, ClassVar, TypeVar, get_type_hints

import attrs

from quillprint.errors import RecipeError
from quillprint.errors import listed as listed
from quillprint.errors import suggest as suggest

T = TypeVar("T")

# The default of an option named `seed`, which a recipe replaces with its own seed.
DEFAULT_SEED = 42
# Metadata for a field that a report needs but the JSON line does not, such as a whole text.
NOT_IN_JSON = {"json": False}

_BOUNDS = {
    "at least": operator.ge,
    "above": operator.gt,
    "at most": operator.le,
    "below": operator.lt,
}

hints_of = cache(get_type_hints)


class Component(ABC):
    """The base class of every kind of component.

    A field named `seed` takes the recipe's seed. Options that cannot work together are refused
    by raising `RecipeError` in `__attrs_post_init__`.
    """

    kind: ClassVar[str]
    # Increase it when a change would make the numbers in folders fitted earlier wrong.
    revision: ClassVar[int] = 1
    # For each option that was added later, the value that folders fitted before then get.
    former_options: ClassVar[Mapping[str, Any]] = {}

    @property
    def needs(self) -> frozenset[str]:
        """The annotations and word lists that this component needs; see `Tokenizer.offers`."""
        return frozenset()


def option(
    default: T,
    help: str,
    *,
    at_least: float | None = None,
    above: float | None = None,
    at_most: float | None = None,
    below: float | None = None,
    path: bool = False,
) -> T:
    """Declare an option, with its help and the bounds on its value or on each of its items.

    `path` says that a string given for it names a file or a folder, which a server must refuse.
    """
    given = zip(_BOUNDS, (at_least, above, at_most, below), strict=True)
    bounds = {words: bound for words, bound in given if bound is not None}

    def validate(_: object, field: "attrs.Attribute[Any]", value: Any) -> None:
        for item in value if isinstance(value, tuple) else (value,):
            for words, bound in bounds.items():
                if isinstance(item, int | float) and not _BOUNDS[words](item, bound):
                    raise RecipeError(f"{field.name}: must be {words} {bound}, not {item}.")

    return attrs.field(
        default=default,
        converter=_lists_as_tuples,
        validator=validate if bounds else None,
        metadata={"help": help, "bounds": bounds, "path": path},
        kw_only=True,
    )


def _lists_as_tuples(value: Any) -> Any:
    """Convert lists to tuples, since a component must be hashable."""
    is_plain = type(value) in (list, tuple, range)
    return tuple(map(_lists_as_tuples, value)) if is_plain else value


def components_in(value: object) -> Iterator[Component]:
    """Yield every component in a recipe or a component, to any depth, outermost first."""
    if isinstance(value, Component):
        yield value
    if attrs.has(cls := type(value)):
        for field in attrs.fields(cls):
            yield from components_in(getattr(value, field.name))
    elif isinstance(value, tuple):
        for item in value:
            yield from components_in(item)
