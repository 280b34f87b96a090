"""Python's names, with their types and docstrings, as griffe reads them from the source."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name

import griffe

import buckler
from tools.reference.markdown import joined, prose, table


@cache
def _package() -> griffe.Module:
    return griffe.load("buckler", search_paths=[Path(buckler.__file__).parents[1]])


def _found(path: str) -> griffe.Object:
    found = _package()[path.removeprefix("buckler.")]
    return found.final_target if found.is_alias else found


def _description(member: griffe.Object) -> str | None:
    """That of a pydantic model's field."""
    if member.is_attribute and member.parent.is_class:
        fields = getattr(resolve_name(member.parent.path), "model_fields", {})
        return fields[member.name].description if member.name in fields else None
    return None


def _doc(found: griffe.Object) -> str:
    if described := _description(found):
        return prose(described)
    paragraphs = found.docstring.value.split("\n\n") if found.docstring else [""]
    return " ".join(map(prose, paragraphs))


def _parameters(function: griffe.Function) -> str:
    parts: list[str] = []
    for each in function.parameters:
        stars = {"variadic positional": "*", "variadic keyword": "**"}.get(each.kind.value, "")
        if each.kind.value == "keyword-only" and not any(part[0] == "*" for part in parts):
            parts.append("*")
        typed = f": {each.annotation}" if each.annotation else ""
        usual = f" = {each.default}" if each.default is not None and not stars else ""
        parts += [f"{stars}{each.name}{typed}{usual}"] * (each.name not in ("self", "cls"))
    return ", ".join(parts)


def _signature(member: griffe.Object) -> str:
    if isinstance(member, griffe.Function):
        return f"`{member.name}({_parameters(member)}) -> {member.returns}`"
    typed = f": {member.annotation}" if member.annotation else ""
    plain = member.value is not None and re.fullmatch(r"[^(]*|\(\)", str(member.value))
    own = member.parent.is_class and "instance-attribute" not in member.labels
    usual = f" = {member.value}" if plain and (own or member.annotation) else ""
    return f"`{member.name}{typed}{usual * member.parent.is_class}`"


def _row(member: griffe.Object) -> tuple[str, str]:
    must = "**You must write this.** " * ("abstractmethod" in member.labels)
    return _signature(member), must + _doc(member)


def _table(members: Iterable[griffe.Object]) -> str:
    return table(("Member", "Meaning"), map(_row, members))


def _own(found: griffe.Class) -> list[griffe.Object]:
    members = found.members.values()
    return [each for each in members if not each.name.startswith("_") and not each.is_class]


def _public(found: griffe.Class) -> Iterator[griffe.Object]:
    """Its fields, and its methods that have a docstring. The others are for our own use."""
    is_tuple = any("NamedTuple" in str(base) for base in found.bases)
    given = {each.name for each in found.parameters} if "dataclass" in found.labels else ()
    for each in _own(found):
        in_tuple = is_tuple and each.is_attribute and "property" not in each.labels
        if each.docstring or _description(each) or each.name in given or in_tuple:
            yield each


def one_class(path: str) -> str:
    """Every member of a class that others subclass."""
    return _table(_own(_found(path)))


def _class(found: griffe.Class, chosen: list[str]) -> str:
    built = found.members.get("__init__")
    is_written = built is not None and built.lineno and not chosen
    made = f" Make one with `{found.name}({_parameters(built)})`." if is_written else ""
    members = [_found(f"{found.path}.{name}") for name in chosen] or _public(found)
    return joined(f"### {found.name}", _doc(found) + made, _table(members))


def names(module: str, *wanted: str) -> str:
    """Some of a module's names. Its functions and constants share a table.

    `Class:one,other` shows only those members, of a class that has many for our own use.
    """
    plain, classes = [], []
    for each in wanted:
        name, _, chosen = each.partition(":")
        found = _found(f"{module}.{name}")
        if found.is_class:
            classes.append(_class(found, chosen.split(",") if chosen else []))
        else:
            plain.append(_row(found))
    return joined(table(("Name", "Meaning"), plain), *classes)


def limits(module: str) -> str:
    values = vars(import_module(module))
    own = (each for each in _found(module).members.values() if not each.is_alias)
    rows = ((f"`{each.name}`", f"{values[each.name]:,}", _doc(each)) for each in own)
    return table(("Limit", "Value", "What it limits"), rows)
