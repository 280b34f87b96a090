"""Python's names, with their types and docstrings, as griffe reads them from the source."""

import re
from functools import cache
from importlib import import_module
from pathlib import Path

import griffe

import buckler
from tools.reference.markdown import joined, prose, table


@cache
def _package() -> griffe.Module:
    return griffe.load("buckler", search_paths=[Path(buckler.__file__).parents[1]])


def _found(path: str) -> griffe.Object:
    found = _package()[path.removeprefix("buckler.")]
    return found.final_target if found.is_alias else found


def _doc(found: griffe.Object) -> str:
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


def _members(found: griffe.Class, whole: bool) -> str:
    """Unless the class is wanted `whole`, a method without a docstring is one for our own use."""
    fields = {each.name for each in found.parameters}
    members = (each.final_target if each.is_alias else each for each in found.all_members.values())
    shown = (
        each
        for each in members
        if not each.name.startswith("_")
        and not each.is_class
        and (whole or each.docstring or each.name in fields or _is_field(found, each))
    )
    return table(("Member", "Meaning"), map(_row, shown))


def _is_field(owner: griffe.Class, member: griffe.Object) -> bool:
    return member.is_attribute and any("NamedTuple" in str(base) for base in owner.bases)


def one_class(path: str) -> str:
    return _members(_found(path), whole=True)


def names(module: str, *wanted: str) -> str:
    """Some of a module's public names. Its functions and constants share a table."""
    found = {name: _found(f"{module}.{name}") for name in wanted}
    plain = (_row(each) for each in found.values() if not each.is_class)
    parts = [table(("Name", "Meaning"), plain)]
    for name, each in found.items():
        if each.is_class:
            built = each.members.get("__init__")
            is_written = built is not None and built.lineno
            made = f"Make one with `{name}({_parameters(built)})`." if is_written else ""
            parts += [f"### {name}", f"{_doc(each)} {made}".strip(), _members(each, whole=False)]
    return joined(*parts)


def limits(module: str) -> str:
    values = vars(import_module(module))
    own = (each for each in _found(module).members.values() if not each.is_alias)
    rows = ((f"`{each.name}`", f"{values[each.name]:,}", _doc(each)) for each in own)
    return table(("Limit", "Value", "What it limits"), rows)
