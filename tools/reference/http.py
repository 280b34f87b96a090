"""The HTTP API, from its OpenAPI schema and the actions' models."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from buckler.games import BUILT_IN, find_game
from buckler.table.actions import actions_of
from buckler.table.fights import Fights
from buckler.table.storage.store import Store
from buckler.web.server.app import create_app
from buckler.web.shared.addresses import Addresses
from buckler.web.shared.site import Site
from tools.reference.markdown import joined, link, prose
from tools.reference.schemas import Schema, inputs, kind, outputs, referred

_JSON = "application/json"
_REPLIES = "replies.md"


@cache
def openapi() -> Schema:
    with TemporaryDirectory() as folder:
        store = Store(Path(folder))
        schema = create_app(Site(Fights(store), Addresses.find(0, lan=False))).openapi()
        store.close()
    return schema


def _defined() -> dict[str, Schema]:
    return openapi()["components"]["schemas"]


def _title(name: str) -> str:
    return _defined()[name]["title"]


def _reply(name: str, page: str = "") -> str:
    """A link to a reply's table. A named tuple is a list in JSON, and is told in place."""
    schema = _defined()[name]
    return link(_title(name), page) if "properties" in schema else kind(schema, _reply, nulls=True)


def _operations() -> dict[str, Schema]:
    paths = openapi()["paths"]
    return {f"{verb.upper()} {path}": each for path in paths for verb, each in paths[path].items()}


def _success(operation: Schema) -> dict[str, Schema]:
    """What it answers with when all goes well, by media type."""
    answer = next(each for code, each in operation["responses"].items() if code.startswith("2"))
    return answer.get("content", {})


def _inline(defined: dict[str, Schema], name: str) -> str:
    """A small group of fields, where a table of its own would be too much."""
    fields = defined[name]["properties"].items()
    parts = (f"`{key}` ({kind(field, lambda n: _inline(defined, n))})" for key, field in fields)
    return "{" + ", ".join(parts) + "}"


def _takes(operation: Schema) -> str:
    query = [each for each in operation.get("parameters", ()) if each["in"] == "query"]
    asked = {
        "properties": {p["name"]: {**p, **p["schema"]} for p in query},
        "required": [p["name"] for p in query if p["required"]],
    }
    parts = ["It takes a query:", inputs(asked, str)] if query else []
    for media, body in operation.get("requestBody", {}).get("content", {}).items():
        schema = _defined()[next(referred(body))]
        if "action" in schema["properties"]:
            action = schema["properties"]["action"] | {"anyOf": [{"type": "object"}]}
            schema = schema | {"properties": schema["properties"] | {"action": action}}
        form = "JSON" if media == _JSON else "a multipart form"
        parts += [f"It takes {form}:", inputs(schema, lambda name: _inline(_defined(), name))]
    return joined(*parts)


def _gives(operation: Schema) -> str:
    for media, content in _success(operation).items():
        if media != _JSON:
            return f"It answers with `{media}`."
        shape = kind(content["schema"], lambda name: _reply(name, _REPLIES), nulls=True)
        return f"Its reply: {shape}."
    return "Its reply is empty."


def routes() -> str:
    parts = []
    for tag in dict.fromkeys(each["tags"][0] for each in _operations().values()):
        parts.append(f"## {tag.capitalize()}")
        for route, each in _operations().items():
            if each["tags"][0] == tag:
                about = f"{prose(each.get('description'))} {_gives(each)}"
                parts += [f"### `{route}`", about, _takes(each)]
    return joined(*parts)


def replies() -> str:
    """Every shape that a route answers with, each followed by those inside it."""
    found: dict[str, Schema] = {}

    def gather(schema: object) -> None:
        for name in referred(schema):
            if name not in found:
                found[name] = _defined()[name]
                gather(found[name])

    gather([_success(each) for each in _operations().values()])
    gather([each["responses"] for each in _operations().values()])
    found = {name: schema for name, schema in found.items() if "properties" in schema}
    titles = [_title(name) for name in found]
    assert len(set(titles)) == len(titles), f"Two replies have one name: {sorted(titles)}"
    return joined(
        *(
            joined(
                f"### {schema['title']}",
                prose(schema.get("description")),
                outputs(schema, _reply),
            )
            for schema in found.values()
        )
    )


def actions(system: str = "") -> str:
    """Those of every game, or those that one game adds."""
    games = {name: actions_of(find_game(name)) for name in BUILT_IN}
    common = set.intersection(*map(set, games.values()))
    parts = []
    for name, model in games[system or next(iter(games))].items():
        if (name in common) != bool(system):
            schema = model.model_json_schema()
            defined = schema.get("$defs", {})
            fields = inputs(schema, lambda n, defined=defined: _inline(defined, n), without=["do"])
            parts += [f"### {name}", prose(schema.get("description")), fields]
    return joined(*parts)
