"""JSON Schemas as tables that people can read."""

import json
import re
from collections.abc import Callable, Collection, Iterator
from typing import Any

from tools.reference.markdown import either, prose, table

Schema = dict[str, Any]
Namer = Callable[[str], str]
"""Gives the words, usually a link, for the schema that a `$ref` names."""

_SIMPLE = {"string": "text", "boolean": "true/false", "number": "number", "null": "null"}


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
    kinds = list(dict.fromkeys(_kinds(schema, name, nulls)))
    # A name may be typed as a number, which needs no saying.
    implied = {"whole number"} if "text" in kinds else set()
    return either([each for each in kinds if each not in implied and (nulls or each != "null")])


def _kinds(schema: Schema, name: Namer, nulls: bool) -> Iterator[str]:
    if "$ref" in schema:
        yield name(next(referred(schema)))
    elif "anyOf" in schema:
        for part in schema["anyOf"]:
            yield from _kinds(part, name, nulls)
            # One value may stand for a list of them, which needs no saying either.
            if "items" in part and part is schema["anyOf"][0] and not nulls:
                return
    elif isinstance(schema.get("type"), list):
        yield from (_one({"type": each}, name, nulls) for each in schema["type"])
    elif "enum" in schema or "const" in schema:
        yield from (f"`{word}`" for word in schema.get("enum") or [schema["const"]])
    else:
        yield _one(schema, name, nulls)


def _one(schema: Schema, name: Namer, nulls: bool) -> str:
    def several(each: Schema) -> str:
        return re.sub(r"^(whole number|number|list|mapping)\b", r"\1s", kind(each, name, nulls))

    match schema.get("type"):
        case "integer" if "minimum" in schema and schema.get("maximum", 10**9) < 10**9:
            return f"{schema['minimum']:,.0f} to {schema['maximum']:,.0f}"
        case "integer":
            return "whole number"
        case "array" if "prefixItems" in schema:
            return f"[{', '.join(_entry(part, name) for part in schema['prefixItems'])}]"
        case "array":
            return f"list of {several(schema['items'])}" if schema.get("items") else "list"
        case "object" if isinstance(values := schema.get("additionalProperties"), dict) and values:
            return f"mapping to {several(values)}"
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
