"""The record of one run, as its `run.json` holds it. docs/guides/cases.md describes each key."""

import json
from typing import Any

import attrs
from attrs.validators import deep_iterable, deep_mapping, instance_of

from quillprint.cases.corrections import Correction
from quillprint.errors import InputError

FORMAT = 1
_TEXT, _TEXT_OR_NONE = instance_of(str), instance_of((str, type(None)))
_TEXTS = deep_iterable(_TEXT, instance_of(list))


@attrs.frozen
class Input:
    """A file or a folder that a run was given."""

    # As it was given, with forward slashes.
    path: str = attrs.field(validator=_TEXT)
    # Where its copy lies within the case. None if there was no file to keep.
    kept: str | None = attrs.field(default=None, validator=_TEXT_OR_NONE)
    # Its real path, only where a result depends on which texts are one and the same file.
    origin: str | None = attrs.field(default=None, validator=_TEXT_OR_NONE)


@attrs.frozen
class KeptRecipe:
    """A recipe that a run used. Its resolved form lies beside the record, as `OPTION.toml`."""

    name: str = attrs.field(validator=_TEXT)
    # If so, `name` is the path of the fitted folder, which is among the inputs.
    fitted: bool = attrs.field(default=False, validator=instance_of(bool))


@attrs.frozen(kw_only=True)
class Run:
    task: str = attrs.field(validator=_TEXT)
    # The command line, for people to read. A replay uses `arguments` and `recipes`.
    command: list[str] = attrs.field(validator=_TEXTS)
    # In ISO 8601, by the clock of the machine that made the run.
    time: str = attrs.field(validator=_TEXT)
    versions: dict[str, str] = attrs.field(validator=deep_mapping(_TEXT, _TEXT, instance_of(dict)))
    arguments: dict[str, Any] = attrs.field(validator=instance_of(dict))
    # By the option that named each.
    recipes: dict[str, KeptRecipe]
    inputs: list[Input] = attrs.Factory(list)
    corrections: list[Correction] = attrs.Factory(list)
    # The warnings and failures that the run reported.
    messages: list[str] = attrs.field(factory=list, validator=_TEXTS)
    # False if its failures left no result. A search that finds nothing is an answer.
    answered: bool = attrs.field(default=True, validator=instance_of(bool))

    def to_json(self) -> bytes:
        return (json.dumps({"format": FORMAT} | attrs.asdict(self), indent=2) + "\n").encode()

    @classmethod
    def from_json(cls, data: bytes) -> "Run":
        try:
            record = json.loads(data)
            if (found := record.pop("format")) == FORMAT:
                parts = {
                    "recipes": {key: KeptRecipe(**one) for key, one in record["recipes"].items()},
                    "inputs": [Input(**one) for one in record["inputs"]],
                    "corrections": [Correction(**one) for one in record["corrections"]],
                }
                return cls(**record | parts)
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
            raise InputError(f"is damaged ({error!r:.200}).", code="bad-folder") from error
        raise InputError(
            f"is in format {found!r:.20}, and needs a newer quillprint.", code="bad-folder"
        )
