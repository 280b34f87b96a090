"""Q1: every answer to one attack, with exact odds and costs.

Each legal defense is resolved for every result of its roll, and the results are weighed in exact
fractions. It asks the rules directly, so it needs no store and nothing compiled.
"""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from buckler.core.combatant import Combatant
from buckler.core.encounter import Encounter
from buckler.core.exchange import face_off
from buckler.core.terms import AnyAttack, Option, Unavailable
from buckler.engine.policies import greedy


@dataclass(frozen=True)
class OptionOdds:
    """The odds of an attack against one defense."""

    option: Option[Any]
    """That defense. Its dice are in `option.chance.rolls`."""
    hit: Fraction
    """The chance of a hit."""
    out: Fraction
    """The chance that the defender is put out."""
    costs: dict[str, Fraction]
    """Expected losses by the game's names for them, and the backlash if it has any."""
    spread: dict[str, Fraction]
    """The chance of each kind of outcome, mildest first."""

    @property
    def defense(self) -> str:
        return self.option.defense

    def as_json(self) -> dict[str, Any]:
        label, value = self.option.rating
        return {
            "defense": self.defense,
            label: value,
            "hit": str(self.hit),
            "out": str(self.out),
            **{name: str(cost) for name, cost in self.costs.items()},
            "spread": {outcome: str(chance) for outcome, chance in self.spread.items()},
            "why": self.option.why,
        }


@dataclass(frozen=True)
class Odds:
    """The odds of one attack. `odds[defense]` gives those against one defense."""

    attacker: Combatant
    """The attacker."""
    defender: Combatant
    """The defender."""
    attack: AnyAttack
    """The attack that is made."""
    options: tuple[OptionOdds, ...]
    """The odds against each legal defense, in the game's order."""
    unavailable: tuple[Unavailable, ...]
    """The other defenses, each with its reason."""
    greedy: str
    """The defense that loses least to this attack alone."""

    def __getitem__(self, defense: str) -> OptionOdds:
        return {option.defense: option for option in self.options}[defense]

    @property
    def chances(self) -> dict[str, Fraction]:
        """For a maneuver, whose one option nobody declares: of success, and of what may follow."""
        only = self.options[0]
        effects = {name: only.spread.get(name, Fraction()) for name in self.attack.effects}
        return {"success": only.hit, **effects}

    def as_json(self) -> dict[str, Any]:
        if self.attack.maneuver:
            option = self.options[0].option
            return {
                "actor": self.attacker.name,
                "target": self.defender.name,
                "maneuver": self.attack.maneuver,
                "roll": self.attack.summary,
                option.rating[0]: option.rating[1],
                **{name: str(chance) for name, chance in self.chances.items()},
                "why": option.why,
            }
        return {
            "attacker": self.attacker.name,
            "defender": self.defender.name,
            "weapon": self.attack.weapon,
            "attack": self.attack.summary,
            "states": {who.name: who.describe() for who in (self.attacker, self.defender)},
            "options": [option.as_json() for option in self.options],
            "unavailable": [barred._asdict() for barred in self.unavailable],
            "greedy": self.greedy,
        }


def odds(encounter: Encounter, attacker: str, defender: str, **orders: object) -> Odds:
    """The odds of each legal defense against one attack, from the states as they are.

    `orders` override the attacker's tactics. They are the fields of the game's `Orders`, such as
    `weapon`. Places are ignored, and so is any further target.
    """
    striker, target, attack = face_off(encounter, attacker, defender, orders)
    fighter, health = target.fighter, striker.fighter.health(striker.state)
    menu = fighter.menu(target.state, attack.aim)
    names = (*fighter.loss_names, *filter(None, [fighter.backlash_name]))
    rows, regrets = [], []
    for option in menu.options:
        found = greedy.outcomes(fighter, target.state, attack, option, health)
        regrets.append(greedy.regret(fighter, option, found))
        means = greedy.expected(option, found)
        hit, out, total = 0, 0, option.chance.total
        grades: Counter[tuple[int, str]] = Counter()
        for (result, weight), after, lost, _ in zip(option.chance.items(), *found, strict=True):
            hit += weight * fighter.is_hit(result)
            out += weight * fighter.is_out(after)
            grades[fighter.grade(result, lost)] += weight
        spread = {grade[1]: Fraction(grades[grade], total) for grade in sorted(grades)}
        costs = dict(zip(names, means, strict=False))
        rows.append(OptionOdds(option, Fraction(hit, total), Fraction(out, total), costs, spread))
    pick = rows[regrets.index(min(regrets))].defense
    return Odds(striker, target, attack, tuple(rows), menu.unavailable, pick)
