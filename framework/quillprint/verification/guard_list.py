"""The table `guards` of a recipe: which guards run, and in what order."""

from typing import Any, ClassVar

import attrs

from quillprint.components import option
from quillprint.discovery import catalogue
from quillprint.errors import RecipeError, suggest
from quillprint.recipes.tables import keys_of, name_of
from quillprint.verification.guard import Guard


def default_guards(*names: str) -> Any:
    """Declare the field `run`, with the installed guards of these names as its default."""
    return attrs.field(
        factory=lambda: tuple(catalogue().find(Guard.kind, name).load()() for name in names),
        metadata={"help": "The guards, in order. `guards = [...]` is short for it."},
    )


@attrs.frozen(kw_only=True)
class GuardList:
    """The keys under `guards` that all tasks share. Each task adds its own."""

    task: ClassVar[str]

    run: tuple[Guard, ...] = default_guards()
    add: Guard | tuple[Guard, ...] = option((), "One further guard or several, which run first.")
    skip: tuple[str, ...] = option((), "The names of guards to turn off.")

    def __attrs_post_init__(self) -> None:
        for key, guards in (("run", self.run), ("add", self._added)):
            if unfit := [guard for guard in guards if self.task not in guard.tasks]:
                raise RecipeError(f'{key}: "{name_of(unfit[0])}" is no guard for {self.task}.')
        names = [name_of(guard) for guard in (*self._added, *self.run)] if self.skip else []
        if absent := [name for name in self.skip if name not in names]:
            raise RecipeError(f'skip: "{absent[0]}" is not listed.{suggest(absent[0], names)}')

    @property
    def _added(self) -> tuple[Guard, ...]:
        return (self.add,) if isinstance(self.add, Guard) else self.add

    def active(self, language: str | None = None, **settings: Any) -> tuple[Guard, ...]:
        """Return the guards that are turned on, in order.

        The table's other keys and `settings` reach each guard that has an option of that name
        and leaves it at its default. Where the recipe names a `language`, the user vouches for
        it, so the guards that check the language are off.
        """
        settings |= {key: getattr(self, key) for key in keys_of(type(self)).keys() - _LISTS}
        if language:
            settings["same_language"] = False
        return tuple(
            _configured(guard, settings)
            for guard in (*self._added, *self.run)
            if settings.get(guard.switch or "", True)
            and not (self.skip and name_of(guard) in self.skip)
        )


_LISTS = keys_of(GuardList).keys()


def _configured(guard: Any, settings: dict[str, Any]) -> Any:
    fields = keys_of(type(guard)).items()
    unset = [key for key, field in fields if getattr(guard, key) == field.default]
    return attrs.evolve(guard, **{key: settings[key] for key in unset if key in settings})
