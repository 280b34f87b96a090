"""A game's models as the fields of a form. templates/forms.html draws them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from buckler.core.fields import Model
from buckler.core.words import shown
from buckler.errors import Problem
from buckler.table.support import Wording, label

Schema = dict[str, Any]
_WORDING: Wording = {
    "sheet.count": {"title": "How many"},
    "sheet.initiative": {"title": "Initiative bonus"},
    "sheet.attacks": {"title": "Attacks a turn"},
    "sheet.tactics.target": {"hint": "focus, first, weakest, random, or names"},
    "sheet.tactics.weapon": {"title": "Prefers", "hint": "its first weapon"},
    "sheet.tactics.move": {"title": "With places"},
    "sheet.tactics.flee": {"title": "Morale: it flees once any of these holds"},
    "sheet.tactics.flee.health": {"title": "Health is at most", "hint": "2, or half"},
    "sheet.tactics.flee.fallen": {"title": "Fallen of its side", "hint": "2, or half"},
    "sheet.tactics.flee.leader": {"title": "This leader is gone"},
    "sheet.weapons.#.targets": {"hint": "1, or all"},
    "sheet.weapons.#.uses": {"hint": "no limit"},
    "sheet.state.uses": {"shown": False},
    "orders.weapon": {"key": "w"},
    "orders.unaware": {
        "key": "x",
        "title": "Awareness",
        "options": [("no", "aware"), ("yes", "unaware")],
    },
}


class Field(NamedTuple):
    name: str
    title: str
    types: frozenset[str]
    """The JSON types that it takes."""
    required: bool
    default: Any
    hint: str
    least: int | None
    options: Sequence[Any]
    """Keywords, or pairs of a value and its label."""
    parts: dict[str, "Field"]
    """The fields of a group."""
    entry: "Field | None"
    """What a list holds."""
    key: str | None = None
    shown: bool = True
    barred: Mapping[str, str] = {}
    """The options that can't be picked, each with the reason."""
    identities: Mapping[str, str] | None = None
    """For a list of things that keep their identity through an edit: theirs, by name."""


def fields(model: type[Model], name: str, *wordings: Wording) -> dict[str, Field]:
    """Wordings call the model `name`, and the entries of a list `#`."""
    schema = _schema(model)

    def kinds(node: Schema) -> Iterator[Schema]:
        node = schema["$defs"][node["$ref"].rpartition("/")[2]] if "$ref" in node else node
        yield from (
            (kind for each in node["anyOf"] for kind in kinds(each)) if "anyOf" in node else [node]
        )

    def field(path: str, node: Schema, required: bool = False) -> Field:
        taken = [kind for kind in kinds(node) if kind.get("type") != "null"]
        whole = {key: value for kind in taken for key, value in kind.items()}
        closed = all("enum" in kind or "properties" in kind for kind in taken)
        name, default = path.rpartition(".")[2], node.get("default")
        found = Field(
            name,
            _capitalized(label(name)),
            frozenset(kind.get("type", "string") for kind in taken),
            required,
            default,
            "" if default is None else "no" if default is False else shown(default),
            whole.get("minimum"),
            whole.get("enum", ()) if closed else (),
            {
                part: field(f"{path}.{part}", inner, part in whole.get("required", ()))
                for part, inner in whole.get("properties", {}).items()
            },
            field(f"{path}.#", whole["items"]) if "items" in whole else None,
        )
        if name == "#":
            found = found._replace(name=whole.get("title", "").lower(), title="Entry")
        for wording in (_WORDING, *wordings):
            found = found._replace(**wording.get(path, {}))
        return found

    return field(name, schema).parts


def worded(problem: Problem) -> str:
    """With its place in words: "Weapons 2, hands" for `weapons[2].hands`."""
    steps = (f" {at + 1}" if isinstance(at, int) else f", {label(at)}" for at in problem.path)
    where = _capitalized("".join(steps).lstrip(", "))
    return f"{where}: {problem.message}" if where else problem.message


def _capitalized(words: str) -> str:
    """Unlike `str.capitalize`, it leaves a DC alone."""
    return words[:1].upper() + words[1:]


@cache
def _schema(model: type[Model]) -> Schema:
    return model.model_json_schema()
