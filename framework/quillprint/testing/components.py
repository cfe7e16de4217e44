"""The conformance checks that apply to every kind of component."""

import pickle

import attrs

from quillprint.components import Component, components_in, hints_of
from quillprint.discovery import catalogue
from quillprint.recipes.building import Builder, can_be_written
from quillprint.recipes.tables import keys_of, options_of
from quillprint.testing.contract import ContractError, require


def check_is_frozen(component: Component) -> None:
    require("__attrs_attrs__" in vars(type(component)), "decorate the class with @attrs.frozen")
    try:
        component.changed = True  # type: ignore[attr-defined]
    except attrs.exceptions.FrozenInstanceError:
        return
    except AttributeError:
        pass
    raise ContractError("decorate the class with @attrs.frozen, so that threads can share it")


def check_has_help(component: Component) -> None:
    require(type(component).__doc__, "give the class a docstring; it is the component's help")


def check_options_fit_in_a_recipe(component: Component) -> None:
    for name in keys_of(type(component)):
        require(
            can_be_written(hints_of(type(component)).get(name, object)),
            f"annotate `{name}` as bool, int, float, str, a Literal, a tuple, a dict, a component, "
            "an attrs class, or a union of these and None",
        )
    # Until a component is installed, the parts that come with it have no names for a recipe.
    entries = [catalogue().entry_of(part) for part in components_in(component)]
    if not entries[0] and not all(entries[1:]):
        return
    builder = Builder()
    rebuilt = builder.instance(type(component), options_of(component))
    require(not builder.problems, f"a recipe must be able to set each option: {builder.problems}")
    require(rebuilt == component, "options must come back the same from a recipe")


def check_can_be_sent_to_workers(component: Component) -> None:
    # Only the classes of installed plugins have to be importable by name.
    if catalogue().entry_of(component):
        require(pickle.loads(pickle.dumps(component)) == component, "a copy must equal it")


def check_says_what_it_needs(component: Component) -> None:
    needs = component.needs
    require(
        isinstance(needs, frozenset) and all(isinstance(need, str) for need in needs),
        '`needs` must be a property that gives a frozenset of names, such as {"lemma"}',
    )
