"""Setting up experiments: who meets whom, changed sheets, and stands of a bounded size."""

from collections.abc import Callable, Iterable
from copy import deepcopy
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from typing import Any, NamedTuple

from buckler.core.combatant import Combatant
from buckler.core.encounter import Encounter
from buckler.core.words import keyword
from buckler.engine.exact.odds import Odds, odds
from buckler.engine.exact.stand import Stand
from buckler.engine.exact.stand_walk import Play
from buckler.errors import BadInput, TooLarge
from buckler.lab.sides import enemy_sides

MOST_PAIRS = 4
_USUAL_FOES = ("foes", "enemies", "monsters")


class Pair(NamedTuple):
    defender: Combatant
    attacker: Combatant

    def __str__(self) -> str:
        return f"{self.attacker.sheet.name} attacking {self.defender.sheet.name}"


def distinct(combatants: Iterable[Combatant]) -> list[Combatant]:
    """The first from each sheet."""
    firsts: dict[int, Combatant] = {}
    for who in combatants:
        firsts.setdefault(id(who.sheet), who)
    return list(firsts.values())


def attackers(encounter: Encounter, defender: Combatant) -> list[Combatant]:
    """The enemies that attack in its stand."""
    if encounter.team_of(defender.side) is None:
        return []
    enemies = enemy_sides(encounter, defender.side)
    return [who for who in encounter.combatants if who.side in enemies and who.will_attack]


def defenders(encounter: Encounter, first: str | None = None) -> list[Combatant]:
    """One from each sheet that can be attacked, and is. Those who can choose a defense lead."""
    everyone = ([encounter[first]] if first else []) + sorted(
        encounter.combatants, key=lambda who: not who.takes_turns
    )
    return distinct(who for who in everyone if who.standing >= 0 and attackers(encounter, who))


def players_side(encounter: Encounter) -> str:
    """Where no side is known to be the players', it is the first that doesn't look like foes."""
    fighting = encounter.fighting().combatants

    def unlikeliness(side: str) -> tuple[bool, ...]:
        members = [who for who in fighting if who.side == side]
        return (
            not members and not encounter.over,
            side not in encounter.players_sides,
            keyword(side) in _USUAL_FOES,
            bool(members) and all(who.sheet.creature for who in members),
        )

    return min(encounter.scored_sides, key=unlikeliness)


def subject(encounter: Encounter, side: str) -> Combatant | None:
    """Whom of a side to study most: one who is attacked, if any is. None once the fight is over."""
    everyone = *defenders(encounter), *encounter.fighting().combatants
    ours = (who for who in everyone if who.side == side)
    return None if encounter.over else next(ours)


def arena(encounter: Encounter, defender: Combatant, *enemies: Combatant) -> Encounter:
    """Just these, under the encounter's house rules. The defender comes first."""
    named = (replace(who, name=f"{defender.name} foe {n}") for n, who in enumerate(enemies, 1))
    return Encounter(encounter.game, encounter.rules, (defender, *named))


def one_attack(encounter: Encounter, pair: Pair, **orders: object) -> Odds:
    scene = arena(encounter, *pair)
    return odds(scene, scene.combatants[1].name, pair.defender.name, **orders)


def threats(encounter: Encounter, defender: Combatant) -> list[Combatant]:
    """Its attackers' sheets, led by the one whose turn costs it most if it does nothing."""

    def harm(who: Combatant) -> list[Fraction]:
        costs = one_attack(encounter, Pair(defender, who)).options[0].costs
        return [cost * who.sheet.attacks for cost in costs.values()]

    return sorted(distinct(attackers(encounter, defender)), key=harm, reverse=True)


def pairs(
    encounter: Encounter, first: str | None, suits: Callable[[Pair], bool] = lambda _: True
) -> list[Pair]:
    """A few match-ups at full strength: two for the first defender, then one for each other.

    Those in which the attacker can't hit would prove nothing, and are left out.
    """
    found: list[Pair] = []
    for who in defenders(encounter, first):
        rested = fresh(encounter, who)
        met = (Pair(rested, fresh(encounter, foe, attacks=1)) for foe in threats(encounter, who))
        apt = (pair for pair in met if suits(pair) and one_attack(encounter, pair).options[0].hit)
        found += list(islice(apt, 1 if found else 2))
        if len(found) >= MOST_PAIRS:
            break
    return found


def fresh(encounter: Encounter, who: Combatant, **fields: object) -> Combatant:
    """One combatant at full strength, with some of its sheet's fields replaced."""
    alone = arena(encounter, who)
    built = _built(alone, [who.written() | {"state": None} | fields], 0).combatants[0]
    if built.standing < 0:  # only its state brings it into the open
        built = _built(alone, [who.written() | fields], 0).combatants[0]
    return replace(built, sheet=built.sheet.model_copy(update={"name": who.sheet.name}))


def _built(encounter: Encounter, sheets: list[dict[str, Any]], changed: int) -> Encounter:
    """A state or tactic that the change left without meaning, such as for a lost item, goes too."""
    sheets[changed] = deepcopy(sheets[changed])
    while True:
        try:
            return encounter.with_sheets(sheets, encounter.rules)
        except BadInput as error:
            holder, (key, *rest) = sheets[changed], error.problems[0].path[2:] or ("",)
            if key not in ("state", "tactics") or not holder.get(str(key)):
                raise
            while rest and isinstance(holder[str(key)], dict) and rest[0] in holder[str(key)]:
                holder, key = holder[str(key)], rest.pop(0)
            del holder[str(key)]


def bounded_stand(scene: Encounter, rounds: int, tactic: str, allowance: int) -> Play:
    """The stand of an arena's defender, given up past an allowance of outcomes."""
    stand = Stand(scene, scene.combatants[0].name)

    def check(done: int, total: int | None) -> None:
        if stand.outcomes > allowance:
            raise TooLarge("This stand is too large for a report.")

    return stand.play(rounds, tactic, progress=check)
