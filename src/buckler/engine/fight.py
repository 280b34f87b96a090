"""A whole fight played by tactics with seeded dice, told blow by blow."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from buckler.core import fight_rules as turns
from buckler.core.combatant import Combatant
from buckler.core.encounter import Encounter
from buckler.core.exchange import Exchange, play
from buckler.core.words import counted
from buckler.engine.policies import habits
from buckler.engine.rng import Luck, settle_seed


class Initiative(NamedTuple):
    name: str
    faces: tuple[int, ...]
    total: int

    def __str__(self) -> str:
        return f"{self.name} {self.total} [{' '.join(map(str, self.faces))}]"


@dataclass(frozen=True)
class Fight:
    seed: int
    order: tuple[str, ...]
    initiative: tuple[Initiative, ...]
    """In turn order. Empty when the order is the file's."""
    exchanges: tuple[tuple[Exchange, ...], ...]
    """The attacks of each round."""
    winner: str | None
    finished: bool
    end: Encounter

    @property
    def rounds(self) -> int:
        return len(self.exchanges)

    def verdict(self) -> str:
        length = counted(self.rounds, "round")
        if not self.finished:
            return f"Unfinished after {length}."
        if self.winner is None:
            return f"A draw after {length}: nobody is left."
        return f"Winner: {self.winner}, after {length}."

    def log(self) -> list[str]:
        """The story, a line at a time. Indentation marks what belongs to what."""
        lines = [f"Turn order: {', '.join(map(str, self.initiative or self.order))}"]
        for number, exchanges in enumerate(self.exchanges, 1):
            lines.append(f"Round {number}")
            for exchange in exchanges:
                lines.append(f"  {exchange.headline()}")
                lines += [f"    {detail}" for detail in exchange.details()]
            if not exchanges:
                lines.append("  Nobody attacks.")
        lines.append(self.verdict())
        return lines + [f"  {who.name}: {who.describe()}" for who in self.end.combatants]

    def as_json(self) -> dict[str, Any]:
        return {
            "winner": self.winner,
            "rounds": self.rounds,
            "finished": self.finished,
            "seed": self.seed,
            "log": self.log(),
        }


def initiative(combatant: Combatant, faces: Sequence[int]) -> Initiative:
    """F1: a combatant's initiative from the faces of its roll."""
    shown = turns.INITIATIVE.rolls[0].fell(faces).faces
    total = turns.INITIATIVE.read([shown]) + combatant.sheet.initiative
    return Initiative(combatant.name, shown, total)


def turn_order(scores: Sequence[int]) -> list[int]:
    order = [0] * len(scores)
    turns.rank(list(scores), order)
    return order


class Field:
    """Everyone in a fight, as the rules of `turns` need to see them."""

    def __init__(self, combatants: Sequence[Combatant]) -> None:
        self.combatants = list(combatants)
        self.side_names = list(dict.fromkeys(who.side for who in combatants))
        self.sides = [self.side_names.index(who.side) for who in combatants]
        self.standing = [turns.standing_of(who.fighter, who.state) for who in combatants]

    def put(self, index: int, state: Any) -> None:
        who = self.combatants[index] = self.combatants[index].with_state(state)
        self.standing[index] = turns.standing_of(who.fighter, state)

    def targets(self, index: int) -> list[int]:
        """F6: those whom a combatant's tactics would attack now, each as likely as the others."""
        who = self.combatants[index]
        if not turns.attacks_now(who.fighter, who.state):
            return []
        foes, targeting = [0] * len(self.sides), turns.TARGETING[who.sheet.tactics.target]
        count = turns.exposed(self.sides, self.sides[index], self.standing, foes)
        first, count = turns.targets(targeting, foes, count, self.standing)
        return foes[first : first + count]

    @property
    def over(self) -> bool:
        return turns.victor(self.sides, self.standing) != turns.UNDECIDED

    @property
    def winner(self) -> str | None:
        side = turns.victor(self.sides, self.standing)
        return self.side_names[side] if side >= 0 else None


def fight(encounter: Encounter, seed: int | None = None) -> Fight:
    """Play the encounter to its end. The same seed gives the same fight."""
    seed = settle_seed(seed)
    luck, field = Luck(seed), Field(encounter.combatants)
    rolled, order = [], list(range(len(field.combatants)))
    if encounter.rules.initiative == "rolled":
        rolled = [initiative(who, luck.roll(turns.INITIATIVE)[0]) for who in field.combatants]
        order = turn_order([roll.total for roll in rolled])
    rounds: list[tuple[Exchange, ...]] = []
    while not field.over and len(rounds) < encounter.rules.max_rounds:
        rounds.append(_round(field, order, luck))
    return Fight(
        seed,
        tuple(field.combatants[index].name for index in order),
        tuple(rolled[index] for index in order if rolled),
        tuple(rounds),
        field.winner,
        field.over,
        replace(encounter, combatants=tuple(field.combatants)),
    )


def _round(field: Field, order: list[int], luck: Luck) -> tuple[Exchange, ...]:
    exchanges = []
    for index in order:
        who = field.combatants[index]
        if not turns.has_turn(who.fighter, who.state):
            continue
        field.put(index, who.fighter.start_turn(who.state))
        for _ in range(who.sheet.attacks):
            if found := field.targets(index):
                exchanges.append(_attack(field, index, found[luck.pick(len(found))], luck))
                if field.over:
                    return tuple(exchanges)
    for index, who in enumerate(field.combatants):
        if not who.is_out:
            field.put(index, who.fighter.end_round(who.state))
    return tuple(exchanges)


def _attack(field: Field, index: int, target: int, luck: Luck) -> Exchange:
    attacker, defender = field.combatants[index], field.combatants[target]
    attack = attacker.fighter.attack(attacker.state)
    option = habits.defend(attacker, defender, attack)
    exchange = play(attacker, defender, attack, option, luck.roll(option.chance))
    field.put(index, exchange.attacker.state)
    field.put(target, exchange.defender.state)
    return exchange
