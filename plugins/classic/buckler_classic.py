"""The two classic models of armor, as one small game.

C1. An attack hits when d20 + `to_hit` reaches the armor class, and then deals its damage dice.
C2. `avoid`: armor adds to the armor class, so the wearer is hit less often.
C3. `absorb`: armor takes its `reduction` off the damage, so the wearer is hit less hard.
C4. At 0 hit points a combatant is out.
"""

from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BeforeValidator

from buckler.plugin import (
    Attack,
    BadInput,
    Chance,
    Count,
    Dice,
    Fighter,
    Game,
    HouseRules,
    Keyword,
    Menu,
    Model,
    Name,
    Option,
    Orders,
    Reach,
    Sheet,
    Step,
    Steps,
    Switch,
    Targets,
    Total,
    Unavailable,
    between,
    cached,
    house_rule,
    limits,
    most_targets,
    notation,
    parse,
)


class Rules(HouseRules):
    base_ac: Count = house_rule(10, "C1", "ruling", "The armor class of bare skin.")
    armor_model: Annotated[Literal["either", "avoid", "absorb"], Keyword] = house_rule(
        "either", "C2", "ruling", "How armor works: avoid, absorb, or either as the wearer picks."
    )


def _damage(value: object) -> str:
    dice = notation(value)
    if dice.per_tier:
        raise BadInput("This game has no tiers: give the number of dice.")
    return str(dice)


class Hurt(Model):
    hp: Annotated[int, between(0, limits.HIT_POINTS)] | None = None


class ClassicSheet(Sheet):
    hp: Annotated[int, between(1, limits.HIT_POINTS)] = 10
    weapon: Name = "weapon"
    ranged: Switch = False
    targets: Targets = 1
    to_hit: Annotated[int, between(-limits.NUMBER)] = 0
    damage: Annotated[str, BeforeValidator(_damage)] = "1d6"
    armor: Count = 0
    reduction: Count = 0
    state: Hurt = Hurt()


class Aim(NamedTuple):
    to_hit: int
    damage: Dice


class Result(NamedTuple):
    hit: bool
    damage: int


class ClassicFighter(Fighter[int, Aim, None, Result]):
    """The state is just the hit points left, and a blow needs nothing beyond the dice."""

    loss_names = ("damage_taken",)

    def __init__(self, sheet: ClassicSheet, rules: Rules) -> None:
        super().__init__(sheet, weapons=[sheet.weapon], defenses=["avoid", "absorb"])
        self.sheet, self.rules = sheet, rules
        aim = Aim(sheet.to_hit, parse(sheet.damage))
        summary = f"d20{aim.to_hit:+}, damage {aim.damage}"
        reach, targets = Reach.FAR if sheet.ranged else Reach.NEAR, most_targets(sheet.targets)
        self._attack = Attack(sheet.weapon, aim, None, summary, reach=reach, targets=targets)
        self._menu = cached(self._new_menu)

    def read_state(self, given: Hurt) -> int:
        if given.hp is not None and given.hp > self.sheet.hp:
            raise BadInput(f"This is more than the full {self.sheet.hp}.", "hp")
        return self.sheet.hp if given.hp is None else given.hp

    def write_state(self, state: int) -> dict[str, Any]:
        return {} if state == self.sheet.hp else {"hp": state}

    def health(self, state: int) -> int:
        return state

    def is_out(self, state: int) -> bool:
        return state == 0

    def losses(self, before: int, after: int) -> tuple[int, ...]:
        return (before - after,)

    def attack(self, state: int, orders: Orders | None = None) -> Attack[Aim, None]:
        self.weapon_named(orders.weapon if orders else None)  # refuses one that it lacks
        return self._attack

    def menu(self, state: int, aim: Aim) -> Menu[Result]:
        return self._menu(aim)

    def _new_menu(self, aim: Aim) -> Menu[Result]:
        model = self.rules.armor_model
        legal = [name for name in self.defense_names if model in (name, "either")]
        barred = [
            Unavailable(name, "house rule") for name in self.defense_names if name not in legal
        ]
        return Menu(tuple(self._option(aim, name) for name in legal), tuple(barred))

    def _option(self, aim: Aim, defense: str) -> Option[Result]:
        armor = self.sheet.armor if defense == "avoid" else 0
        armor_class = self.rules.base_ac + armor

        def judge(d20: int, damage: int) -> Result:
            hit = d20 + aim.to_hit >= armor_class
            return Result(hit, max(0, damage + aim.damage.bonus) if hit else 0)

        rolls = Total("attack", "attacker", (20,)), Total("damage", "attacker", aim.damage.fixed)
        why = f"base {self.rules.base_ac}, armor +{armor}"
        return Option(defense, Chance(judge, *rolls), ("ac", armor_class), why)

    def resolve(
        self, state: int, blow: None, defense: str, result: Result
    ) -> tuple[int, int, Steps]:
        if not result.hit:
            return state, 0, (Step("C1", "miss"),)
        steps = [Step("C1", f"a hit for {result.damage} damage")]
        absorbed = min(result.damage, self.sheet.reduction) if defense == "absorb" else 0
        if absorbed:
            steps.append(Step("C3", f"the armor absorbs {absorbed}"))
        return max(0, state - result.damage + absorbed), 0, tuple(steps)

    def is_hit(self, result: Result) -> bool:
        return result.hit

    def grade(self, result: Result, losses: tuple[int, ...]) -> tuple[int, str]:
        return losses[0], f"{losses[0] or 'no'} damage"

    def describe(self, state: int) -> str:
        return f"{state}/{self.sheet.hp} hp"


GAME = Game("classic", "Classic armor", ClassicSheet, Rules, ClassicFighter)
