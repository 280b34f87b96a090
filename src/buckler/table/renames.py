"""Telling a weapon that an edit renames from one that it replaces."""

from typing import Any

from buckler.core.sheet import Sheet, kind_of
from buckler.core.words import keyword
from buckler.table.support import TableSupport


def follow(support: TableSupport, old: Any, new: Any) -> tuple[Sheet, dict[str, str]]:
    """The new sheet with what its renamed weapons keep, and their new names by their old."""
    if not all(hasattr(weapon, "name") for weapon in getattr(old, "weapons", [None])):
        return new, {}  # a plugin may list its weapons in some other way
    had, has = ({keyword(weapon.name) for weapon in sheet.weapons} for sheet in (old, new))
    weapons, names = list(new.weapons), dict[str, str]()
    for gone in (weapon for weapon in old.weapons if keyword(weapon.name) not in has):
        for place, weapon in enumerate(weapons):
            unclaimed = keyword(weapon.name) not in had and weapon.name not in names.values()
            if unclaimed and (kept := support.renamed(gone, weapon)):
                weapons[place], names[gone.name] = kept, kept.name
                break

    now = {keyword(before): after for before, after in names.items()}
    preferred = new.tactics.weapon
    if preferred and keyword(preferred) in had - has:
        preferred = now.get(keyword(preferred))
    defenses = tuple(
        f"{kind_of(defense)}:{name}"
        if (name := now.get(keyword(defense.partition(":")[2].strip())))
        else defense
        for defense in new.tactics.defense
    )
    tactics = new.tactics.model_copy(update={"weapon": preferred, "defense": defenses})
    return new.model_copy(update={"weapons": tuple(weapons), "tactics": tactics}), names
