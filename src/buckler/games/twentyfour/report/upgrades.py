"""The next ranks, traits and gear for a 24-System sheet."""

from collections.abc import Iterator
from typing import Any, get_args

from buckler.core.combatant import Combatant
from buckler.core.words import plain
from buckler.games.twentyfour import catalogue
from buckler.games.twentyfour.sheet import Trait, Weapon
from buckler.games.twentyfour.skills import RANKS
from buckler.lab.balance.game_report import NextStep, more_uses


def next_steps(who: Combatant) -> Iterator[NextStep]:
    sheet: Any = who.sheet
    # Melee also sets the parry, and anyone can punch.
    shoots = any(weapon.range == "ranged" for weapon in sheet.weapons)
    for skill in ("melee", *["ranged"] * shoots, "athletics"):
        rank = getattr(sheet, skill)
        if isinstance(rank, int) and rank + 1 < len(RANKS):
            yield NextStep(f"{skill.title()} rank {rank + 1}", skill, rank + 1)
    yield NextStep(f"stamina {sheet.stamina + 1}", "stamina", sheet.stamina + 1)
    converts = catalogue.ARMOR[sheet.armor][0] if isinstance(sheet.armor, str) else None
    for kind, (more, _) in catalogue.ARMOR.items():
        if more == (sheet.armor.converts if converts is None else converts) + 1:
            yield NextStep(f"{kind} armor", "armor", kind)
    for trait in get_args(Trait):
        if trait not in sheet.traits and _of_use(trait, sheet):
            traits = ", ".join([*sheet.traits, trait])
            yield NextStep(f"the trait {plain(trait)}", "traits", f"[{traits}]")
    yield from more_uses(sheet.weapons)
    if sheet.body.arms:
        if not sheet.shield:
            yield NextStep("a shield", "shield", True)
        yield from _weapons(who)


def _of_use(trait: str, sheet: Any) -> bool:
    if trait == "guarded_swing":
        return any(w.hands and w.range == "melee" and not w.parry for w in sheet.weapons)
    return trait != "acrobatic"  # nobody sprints or leaps in an unattended fight


def _weapons(who: Combatant) -> Iterator[NextStep]:
    """Each of the catalogue's in place of the one that it prefers, but none that is the same."""
    sheet: Any = who.sheet
    names = [weapon.name for weapon in sheet.weapons]
    place = names.index(who.fighter.preferred) if who.fighter.preferred in names else 0
    seen = [weapon.model_dump(exclude={"name"}) for weapon in sheet.weapons]
    for name in catalogue.WEAPONS:
        weapon = Weapon.read(name).model_dump(exclude={"name"})
        if weapon not in seen and name not in names:
            seen.append(weapon)
            label = f"{'an' if name[0] in 'aeiou' else 'a'} {name}"
            if not names:
                yield NextStep(label, "weapons", name)
                continue
            old = sheet.weapons[place]
            loses = weapon["wounds"] < old.wounds or weapon["parry"] < old.parry
            loses = (
                loses or old.targets != 1 or (who.fighter.placed and weapon["reach"] < old.reach)
            )
            trade = loses or weapon["range"] != old.range
            # Where its tactics or state name the old one, the new one takes over that name.
            named = old.name in (who.fighter.preferred, sheet.state.weapon, *sheet.state.integrity)
            new = {"name": old.name} | {k: v for k, v in weapon.items() if v is not None}
            path = f"weapons.{place + 1}"
            yield NextStep(f"{label} for the {old.name}", path, new if named else name, trade)
