"""Which weapon is which when a sheet is edited, so that each keeps its own numbers and wear.

A weapon of the new sheet may say which one it `was`, by name or by identity, or with null that it
is new. One that doesn't say is the weapon of its name.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from buckler.core.combatant import Combatant
from buckler.core.sheet import Sheet
from buckler.core.tactics import kind_of
from buckler.core.words import choose, keyword, quote
from buckler.errors import BadInput, under
from buckler.table.combatants import state_of
from buckler.table.scene import Member
from buckler.table.scene.identity import identity_from, is_identity, new_identity
from buckler.table.support import USES

_WAS = "was"
Claims = Mapping[int, object]
"""What weapons say that they were, by their places in the list."""


class Changes(NamedTuple):
    """What an edit does to a combatant's weapons."""

    kept: dict[str, str]
    """Their new names, by their old."""
    new: list[str]
    gone: list[str]

    @property
    def renamed(self) -> dict[str, str]:
        return {old: new for old, new in self.kept.items() if old != new}

    def told(self) -> list[str]:
        return [
            *(f"{name} is gone" for name in self.gone),
            *(f"{old} is now called {new}" for old, new in self.renamed.items()),
            *(f"{name} is added" for name in self.new),
        ]


def _names(sheet: Any) -> list[str]:
    """A plugin may list its weapons in some other way, and then they are known by name alone."""
    weapons = getattr(sheet, "weapons", ())
    return [each.name for each in weapons] if all(hasattr(w, "name") for w in weapons) else []


def identities(member: Member) -> dict[str, str]:
    """By name. One that no edit has added or renamed has an identity made from its name."""
    names = _names(member.who.sheet)
    return {name: member.weapon_ids.get(name) or identity_from(f"weapon {name}") for name in names}


def without_claims(sheet: dict[str, Any]) -> tuple[dict[str, Any], Claims]:
    """The sheet as a file would write it. A row of a form that holds nothing else is left out."""
    if not isinstance(sheet.get("weapons"), list):
        return sheet, {}
    weapons: list[object] = []
    claims = {}
    for entry in sheet["weapons"]:
        if isinstance(entry, dict) and _WAS in entry:
            if rest := {field: value for field, value in entry.items() if field != _WAS}:
                claims[len(weapons)] = entry[_WAS]
                weapons.append(rest)
        elif entry is not None:
            weapons.append(entry)
    return sheet | {"weapons": weapons}, claims


def _claimed(member: Member, claims: Claims) -> dict[int, str | None]:
    """By its place in the new list, the old name of each weapon that says what it was."""
    known, found = {id: name for name, id in identities(member).items()}, dict[int, str | None]()
    for place, was in claims.items():
        with under("weapons", place, _WAS):
            if isinstance(was, str) and is_identity(was):
                name = known.get(was)  # it may have been removed while the form was open
            else:
                name = choose(was, known.values(), "weapon") if was else None
            if name and name in found.values():
                raise BadInput(f"Only one weapon can have been {quote(name)}.")
        found[place] = name
    return found


def follow(member: Member, sheet: Sheet, claims: Claims) -> tuple[Sheet, Changes]:
    """The new sheet, with what its renamed weapons keep and with tactics that follow them."""
    had, claimed = _names(member.who.sheet), _claimed(member, claims)
    unclaimed = {keyword(name): name for name in had if name not in claimed.values()}
    weapons, kept = list(getattr(sheet, "weapons", ())), {}
    for place, name in enumerate(_names(sheet)):
        was = claimed.get(place, unclaimed.get(keyword(name)))
        if was and keyword(was) != keyword(name):
            old = getattr(member.who.sheet, "weapons", ())[had.index(was)]
            if not (same := member.support.renamed(old, weapons[place])):
                continue
            weapons[place] = same
        if was:
            kept[was] = name
    new = [name for name in _names(sheet) if name not in kept.values()]
    changes = Changes(kept, new, [name for name in had if name not in kept])
    followed = {"tactics": _tactics(member.who.sheet, sheet, changes)}
    return sheet.model_copy(
        update=followed | ({"weapons": tuple(weapons)} if kept else {})
    ), changes


def _tactics(old: Sheet, sheet: Sheet, changes: Changes) -> Any:
    """A tactic that names an old weapon follows it, or goes with it."""
    now = {keyword(name): name for name in _names(sheet)}
    then = {keyword(name): now.get(keyword(name)) for name in changes.gone}
    then |= {keyword(before): after for before, after in changes.kept.items()}

    def meant(name: str, untouched: bool) -> str | None:
        return (now | then if untouched else then | now).get(keyword(name), name)

    tactics, defenses = sheet.tactics, []
    preferred = tactics.weapon and meant(tactics.weapon, tactics.weapon == old.tactics.weapon)
    for defense in tactics.defense:
        if not (weapon := defense.partition(":")[2].strip()):
            defenses.append(defense)
        elif name := meant(weapon, tactics.defense == old.tactics.defense):
            defenses.append(f"{kind_of(defense)}:{name}")
    defense_list = tuple(defenses) or type(tactics)().defense
    return tactics.model_copy(update={"weapon": preferred, "defense": defense_list})


def rearmed(member: Member, fresh: Combatant, changes: Changes, claims: Claims) -> Member:
    """The member with the sheet of `fresh`. Each weapon has its own wear and uses.

    The wear of one that is gone is kept for a sheet that brings it back by its name alone.
    """
    support, had, before = member.support, identities(member), member.damage
    said_new = {name for place, name in enumerate(_names(fresh.sheet)) if place in claims}

    damage = dict(before)
    for field in (support.wear, USES):
        damage |= {f"{field}.{keyword(name)}": 0 for name in (*changes.kept, *said_new)}
        for old, new in changes.kept.items():
            damage[f"{field}.{keyword(new)}"] = before.get(f"{field}.{keyword(old)}", 0)

    state = state_of(member.who)
    held = {field: state[field] for field in support.held if state.get(field) in changes.renamed}
    if held:
        member = replace(member, who=support.patched(member.who, dict.fromkeys(held)))
    after = member.refitted(fresh, damage=damage)
    if held:
        renamed = {field: changes.renamed[name] for field, name in held.items()}
        after = replace(after, who=support.patched(after.who, renamed))

    ids = {new: had[old] for old, new in changes.kept.items()}
    ids |= {name: new_identity() for name in changes.new}
    usual = identities(replace(after, weapon_ids={}))
    return replace(after, weapon_ids={name: id for name, id in ids.items() if id != usual[name]})
