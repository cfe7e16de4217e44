"""The JSON Schema of the line that a result's `to_dict` gives."""

import sys
from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any, get_origin, get_type_hints

import attrs
import numpy as np

from quillprint.results import LIFTED, Provenance, Result
from quillprint.schemas.writer import Schema, Writer, any_of, described


def line_schema(cls: type) -> Schema:
    """Return the schema of a result class. It allows further keys, which a release may add."""
    writer = _LineWriter()
    body = writer.table(cls)
    if issubclass(cls, Result):
        provenance = writer.table(Provenance)["properties"]
        body["properties"] |= {key: provenance[key] for key in LIFTED}
        body["required"] += LIFTED
    return writer.document(body)


class _LineWriter(Writer):
    """Follows `results.plain`, which writes the values."""

    def of(self, hint: Any) -> Schema:
        schema = super().of(hint)
        if get_origin(hint) in (dict, Mapping) and hint.__args__[1] is float:
            # A named figure, such as a metric, is null where the data cannot define it.
            schema["additionalProperties"] = any_of([self.of(float), {"type": "null"}])
        return schema

    def of_class(self, cls: type) -> Schema:
        if not issubclass(cls, np.ndarray):
            return super().of_class(cls)
        row = {"type": "array", "items": self.of(float)}
        return {"type": "array", "items": any_of([self.of(float), row])}

    def table(self, cls: type) -> Schema:
        # Only these are resolved, since a field that is left out may name a class not imported.
        written = {
            field.name: field.metadata.get("written_as", field.type)
            for field in attrs.fields(cls)
            if field.metadata.get("json", True) or "written_as" in field.metadata
        }
        names = vars(sys.modules[cls.__module__])
        hints = get_type_hints(SimpleNamespace(__annotations__=written), names)
        return {
            "title": cls.__name__,
            **described(cls.__doc__),
            "type": "object",
            "properties": {name: self.of(hint) for name, hint in hints.items()},
            "required": list(hints),
        }
