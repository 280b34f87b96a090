"""F1: what each combatant's initiative total is made of, when no person rolls it."""

from collections.abc import Hashable
from typing import NamedTuple

from buckler.core.position import Position
from buckler.core.words import keyword


class Source(NamedTuple):
    roller: int | None
    """Whose roll counts: its own, or that of the first of its kind. None where the total is set."""
    bonus: int
    """What is added to that roll, or else the whole total."""


def sources(position: Position, opening: bool) -> list[Source]:
    """For each combatant. Totals that were set beforehand count only in the `opening` round."""
    groups: list[Hashable] = [
        (keyword(who.sheet.copy_of or who.sheet.name), who.side) if position.together else n
        for n, who in enumerate(position.combatants)
    ]
    first: dict[Hashable, int] = {}
    rolling = set(position.taking_part())
    set_rolls: dict[Hashable, int] = {}
    for n, (who, group) in enumerate(zip(position.combatants, groups, strict=True)):
        if n in rolling:
            first.setdefault(group, n)
            if opening and who.sheet.initiative_total is not None and not who.is_out:
                set_rolls.setdefault(group, who.sheet.initiative_total - who.sheet.initiative)
    found = []
    for who, group in zip(position.combatants, groups, strict=True):
        if opening and who.sheet.initiative_total is not None:
            found.append(Source(None, who.sheet.initiative_total))
        elif group in set_rolls:
            found.append(Source(None, set_rolls[group] + who.sheet.initiative))
        else:
            found.append(Source(first.get(group), who.sheet.initiative))
    return found


def totals(position: Position, rolls: dict[int, int]) -> dict[int, int]:
    """The totals for the round to come, given what each who is in it rolled."""
    made_of = sources(position, not position.round)
    return {
        who: bonus + (0 if roller is None else rolls[roller])
        for who, (roller, bonus) in enumerate(made_of)
        if who in rolls
    }
