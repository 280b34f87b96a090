"""What encounter files hold: their fields, the house rules, and what comes with Buckler."""

from pkgutil import resolve_name

import buckler
from buckler.core.game import FIGHT_RULINGS
from buckler.core.rules import SOURCES
from buckler.files.schema import schema as file_schema
from buckler.games import find_game
from tools.reference.markdown import joined, link, prose, rule, table
from tools.reference.schemas import Schema, inputs, kind, referred, value

_COMMON_PAGE = "file-format.md"


def _groups(schema: Schema, defined: dict[str, Schema], path: str = "") -> dict[str, Schema]:
    """A model's own schema, and that of each group of fields in it, by its dotted path."""
    groups = {path: schema}
    for key, field in schema["properties"].items():
        for name in dict.fromkeys(referred(field)):
            groups |= _groups(defined[name], defined, f"{path}.{key}".lstrip("."))
    return groups


def _groups_of(model: str) -> tuple[dict[str, Schema], dict[str, Schema]]:
    schema = resolve_name(model).model_json_schema()
    return _groups(schema, schema.get("$defs", {})), schema.get("$defs", {})


def fields(model: str, base: str = "") -> str:
    """A model's fields, then its groups of fields. Those that `base` has too are left to it."""
    groups, defined = _groups_of(model)
    shared = _groups_of(base)[0] if base else {}

    def name(reference: str) -> str:
        path = next(path for path, group in groups.items() if group is defined[reference])
        page = _COMMON_PAGE * (shared.get(path) == groups[path])
        return link(path, page, "its own fields") if groups[path]["properties"] else "mapping"

    parts = []
    for path, group in groups.items():
        common = shared.get(path, {}).get("properties", {})
        same = [key for key, field in group["properties"].items() if common.get(key) == field]
        if listed := inputs(group, name, without=same):
            also = f"These are beside {link(path, _COMMON_PAGE, 'the fields of every game')}."
            parts += [f"### `{path}`" * bool(path), also * bool(path and same), listed]
    return joined(*parts)


def top_level() -> str:
    schema = file_schema()
    # Any installed plugin adds its name to the schema's list.
    schema["properties"]["system"] = {**schema["properties"]["system"], "type": "string"}
    del schema["properties"]["system"]["enum"]
    return inputs(schema, lambda _: link("A fight under way", text="its own fields"))


def house_rules(system: str) -> str:
    rules = find_game(system).rules
    types = rules.model_json_schema()["properties"]
    rows = (
        (
            f"`{each.name}`",
            kind(types[each.name], str),
            value(each.default),
            f"{SOURCES[each.source]}, {rule(each.rule)}",
            prose(each.meaning),
        )
        for each in rules().in_force()
    )
    return table(("House rule", "Type", "Default", "Set by", "Meaning"), rows)


def rulings(system: str = "") -> str:
    """Those of one game, or those of every fight."""
    decided = find_game(system).rulings if system else FIGHT_RULINGS
    rows = ((rule(number), prose(text)) for number, text in decided)
    return table(("Rule", "Our ruling"), rows)


def examples() -> str:
    rows = (
        (f"`{name}`", buckler.load(name).game.title, about)
        for name, about in buckler.examples().items()
    )
    return table(("Example", "Game", "About"), rows)


def weapons(catalogue: str, model: str) -> str:
    """The weapons that a sheet can name, each with whatever sets it apart from a plain one."""

    def row(name: str) -> tuple[str, ...]:
        weapon = resolve_name(model).read(name)
        own = {k: v for k, v in weapon.written().items() if k not in ("name", "hands", "wounds")}
        rest = (f"`{k}`" if v is True else f"`{k}: {v}`" for k, v in own.items())
        return f"`{name}`", str(weapon.hands), str(weapon.wounds), ", ".join(rest)

    return table(
        ("Weapon", "Hands", "Wounds", "Its other fields"), map(row, resolve_name(catalogue))
    )
