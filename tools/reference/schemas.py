"""JSON Schemas as tables that people can read."""

import json
from collections.abc import Callable, Collection, Iterator
from typing import Any

from tools.reference.markdown import either, prose, table

Schema = dict[str, Any]
Namer = Callable[[str], str]
"""Gives the words, usually a link, for the schema that a `$ref` names."""

_SIMPLE = {"string": "text", "boolean": "true or false", "number": "number", "null": "null"}


def referred(schema: Any) -> Iterator[str]:
    """The name of each schema that this one refers to, in order."""
    if isinstance(schema, dict):
        if "$ref" in schema:
            yield schema["$ref"].rpartition("/")[2]
        for part in schema.values():
            yield from referred(part)
    elif isinstance(schema, list):
        for part in schema:
            yield from referred(part)


def kind(schema: Schema, name: Namer, nulls: bool = False) -> str:
    """What a value may be. Only replies mention null: in what one writes, it means "left out"."""
    if "$ref" in schema:
        return name(next(referred(schema)))
    if "anyOf" in schema or isinstance(schema.get("type"), list):
        parts = schema.get("anyOf") or [{"type": each} for each in schema["type"]]
        kinds = list(dict.fromkeys(kind(part, name, nulls) for part in parts))
        # A name may be typed as a number, and one value may stand for a list of them.
        implied = {"whole number"} if "text" in kinds else set()
        implied |= {each.removeprefix("list of ") for each in kinds if each.startswith("list of ")}
        implied |= set() if nulls else {"null"}
        return either([each for each in kinds if each not in implied])
    if "enum" in schema or "const" in schema:
        return either([f"`{word}`" for word in schema.get("enum") or [schema["const"]]])
    match schema.get("type"):
        case "integer" if "minimum" in schema and schema.get("maximum", 10**9) < 10**9:
            return f"{schema['minimum']:,.0f} to {schema['maximum']:,.0f}"
        case "integer":
            return "whole number"
        case "array" if "prefixItems" in schema:
            parts = (_entry(part, name) for part in schema["prefixItems"])
            return f"[{', '.join(parts)}]"
        case "array":
            return f"list of {kind(schema['items'], name, nulls)}" if schema.get("items") else "list"
        case "object" if isinstance(values := schema.get("additionalProperties"), dict) and values:
            return f"mapping of names to {kind(values, name, nulls)}"
        case "object":
            return "mapping"
        case "string" if "contentMediaType" in schema:
            return "file"
    return _SIMPLE.get(schema.get("type", ""), "any value")


def value(plain: object) -> str:
    """As it is written in a file."""
    if isinstance(plain, list):
        return f"`[{', '.join(map(str, plain))}]`"
    return f"`{plain if isinstance(plain, str) else json.dumps(plain)}`"


def _default(field: Schema, required: bool) -> str:
    usual = field.get("default")
    if required:
        return "required"
    return "" if usual is None or usual in ("", []) or isinstance(usual, dict) else value(usual)


def inputs(schema: Schema, name: Namer, without: Collection[str] = ()) -> str:
    """The fields of something that one writes or sends."""
    required = schema.get("required", ())
    rows = (
        (
            f"`{key}`",
            kind(field, name),
            _default(field, key in required),
            prose(field.get("description")),
        )
        for key, field in schema["properties"].items()
        if key not in without
    )
    return table(("Field", "Type", "Default", "Meaning"), rows)


def outputs(schema: Schema, name: Namer) -> str:
    """The keys of a reply."""
    rows = (
        (f"`{key}`", kind(field, name, nulls=True), prose(field.get("description")))
        for key, field in schema["properties"].items()
    )
    return table(("Key", "Type", "Meaning"), rows)


def _entry(part: Schema, name: Namer) -> str:
    """One entry of a list that has a fixed length."""
    typed = kind(part, name, nulls=True)
    return f"{part['title'].lower()} ({typed})" if "title" in part else typed
