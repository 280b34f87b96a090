"""Q1: every answer to one attack, with exact odds and costs."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from buckler.core.combatant import Combatant
from buckler.core.encounter import Encounter
from buckler.core.exchange import face_off
from buckler.core.game import AnyAttack, Option, Unavailable
from buckler.engine.policies import habits


@dataclass(frozen=True)
class OptionOdds:
    option: Option[Any]
    hit: Fraction
    out: Fraction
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
    attacker: Combatant
    defender: Combatant
    attack: AnyAttack
    options: tuple[OptionOdds, ...]
    unavailable: tuple[Unavailable, ...]
    greedy: str
    """The defense that is best for this attack alone."""

    def __getitem__(self, defense: str) -> OptionOdds:
        return {option.defense: option for option in self.options}[defense]

    def as_json(self) -> dict[str, Any]:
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

    `orders` override the attacker's tactics: `weapon` and `unaware` in both games; `style`,
    `called`, `leverage`, `pressure`, `cover` and `concealment` in the 24-System.
    """
    striker, target, attack = face_off(encounter, attacker, defender, orders)
    fighter, stake = target.fighter, striker.fighter.health(striker.state)
    menu = fighter.menu(target.state, attack.aim)
    rows, regrets = [], []
    for option in menu.options:
        chance = option.chance
        after, backlash = habits.follow(fighter, target.state, attack.blow, option)
        cost = habits.costs(fighter, target.state, after, backlash)
        lost, dealt = habits.expected(chance, cost, stake)
        regrets.append(fighter.regret(lost, dealt))
        expected = dict(zip(fighter.loss_names, lost, strict=True))
        if fighter.backlash_name:
            expected[fighter.backlash_name] = dealt
        hit = out = 0
        grades: Counter[tuple[int, str]] = Counter()
        for (result, weight), state, losses in zip(chance.items(), after, cost.losses, strict=True):
            hit += weight * fighter.is_hit(result)
            out += weight * fighter.is_out(state)
            grades[fighter.grade(result, losses)] += weight
        spread = {grade[1]: Fraction(grades[grade], chance.total) for grade in sorted(grades)}
        hit_chance, out_chance = Fraction(hit, chance.total), Fraction(out, chance.total)
        rows.append(OptionOdds(option, hit_chance, out_chance, expected, spread))
    greedy = rows[habits.least(regrets)].defense
    return Odds(striker, target, attack, tuple(rows), menu.unavailable, greedy)
