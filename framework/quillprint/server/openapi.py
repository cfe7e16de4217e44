"""The API's description, made from the commands' own arguments and the schemas of their lines."""

import json
from functools import cache
from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from quillprint.cli.parameters import Parameter, parameters_of
from quillprint.tasks import TASKS

_FILE = {"type": "string", "format": "binary", "contentMediaType": "application/octet-stream"}
_TEXT, _TEXT_OR_NULL = {"type": "string"}, {"type": ["string", "null"]}
_ERROR = {
    "type": "object",
    "required": ["message", "code", "file", "key"],
    "properties": {
        "message": _TEXT,
        "code": _TEXT,
        "file": _TEXT_OR_NULL,
        "key": _TEXT_OR_NULL,
        "errors": {"type": "array", "items": {"$ref": "#/components/schemas/Error"}},
        "results": {"type": "array", "description": "The lines of the files that could be used."},
    },
}
_REPORT = {
    "name": "report",
    "in": "query",
    "description": "Return the report as HTML, in place of the lines.",
    "schema": {"type": "boolean"},
}


def _form(properties: dict[str, Any], required: list[str]) -> dict[str, Any]:
    form = {"type": "object", "properties": properties, "required": required}
    return {"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": form}}}}


NEW_COLLECTION = _form(
    {"name": _TEXT, "files": {"type": "array", "items": _FILE}}, ["name", "files"]
)


def is_offered(parameter: Parameter) -> bool:
    """Whether a request may give it. An index or a PAN folder is no upload of texts."""
    return parameter.kind != "local" and parameter.action.metavar != "DIR"


@cache
def description(app: FastAPI) -> dict[str, Any]:
    from quillprint.schemas import schema

    document = get_openapi(title=app.title, version=app.version, routes=app.routes)
    schemas: dict[str, Any] = {"Error": _ERROR}
    for task in TASKS:
        # A line's schema refers to its own definitions, which move with it.
        text = json.dumps(schema(task)).replace('"#/$defs/', f'"#/components/schemas/{task}.')
        line = json.loads(text)
        line.pop("$schema", None)
        schemas |= {f"{task}.{name}": one for name, one in line.pop("$defs", {}).items()}
        schemas[task] = line
        document["paths"][f"/api/{task}"]["post"] |= _operation(task)
    error = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
    for operation in (one for path in document["paths"].values() for one in path.values()):
        operation["responses"].pop("422", None)
        operation["responses"]["4XX"] = {"description": "It is refused.", "content": error}
    token = {"token": {"type": "http", "scheme": "bearer"}}
    components = {"schemas": schemas, "securitySchemes": token}
    return document | {"components": components, "security": [{"token": []}]}


def _operation(task: str) -> dict[str, Any]:
    offered = {name: one for name, one in parameters_of(task).items() if is_offered(one)}
    required = [name for name, one in offered.items() if not one.action.option_strings]
    lines = {"type": "array", "items": {"$ref": f"#/components/schemas/{task}"}}
    content = {"application/json": {"schema": lines}, "text/html": {"schema": _TEXT}}
    return _form({name: _field(one) for name, one in offered.items()}, required) | {
        "parameters": [_REPORT],
        "responses": {"200": {"description": "The lines of --json.", "content": content}},
    }


def _field(parameter: Parameter) -> dict[str, Any]:
    action, about = parameter.action, parameter.action.help or ""
    kinds: dict[object, str] = {int: "integer", float: "number"}
    one: dict[str, Any] = {
        "type": "boolean" if parameter.is_flag else kinds.get(action.type, "string")
    }
    if action.choices:
        one["enum"] = list(action.choices)
    if parameter.kind == "input":
        one, about = _FILE, f"{about}; each a file, or the id of a saved collection"
    if parameter.kind == "recipe":
        about += "; only the name of an installed one"
    return ({"type": "array", "items": one} if parameter.is_list else one) | {"description": about}
