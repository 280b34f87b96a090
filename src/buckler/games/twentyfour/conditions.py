"""T11: conditions, and the other parts of a state that seldom change."""

from typing import NamedTuple

from buckler.core.terms import THE_ATTACKER, Relation, Step, Steps
from buckler.games.twentyfour.sheet import Condition, Cover, Trait


class Effect(NamedTuple):
    does: str
    ends: str
    pressure: int = 0
    """On its bearer's attacks."""
    melee_only: bool = False
    hampers: bool = False
    passes: bool = False
    """Whether it goes as its bearer's turn ends."""
    lasts: bool = False
    """Whether it goes on to another fight."""


_HAMPERED = "can't dodge, hold cover, go full or parry by footing"
CONDITIONS: dict[Condition, Effect] = {
    "prone": Effect(
        f"{_HAMPERED}; 2 pressure on its melee attacks; attackers gain 1 leverage, "
        "or at range 1 pressure",
        "as its turn starts, if its legs work and it isn't grabbed",
        pressure=2,
        melee_only=True,
        hampers=True,
    ),
    "grabbed": Effect(
        _HAMPERED, "when it breaks free, or its holder is out, helpless or gone", hampers=True
    ),
    "stunned": Effect("does nothing on its next turn", "as that turn ends", passes=True),
    "disoriented": Effect("its attacks take 2 pressure", "as its next turn ends", 2, passes=True),
    "blind": Effect("its attacks take 4 pressure", "when the game master says", 4, lasts=True),
    "bleeding": Effect(
        "loses 1 stamina as each of its turns ends", "when the game master says", lasts=True
    ),
}
HAMPERING = frozenset(name for name, effect in CONDITIONS.items() if effect.hampers)
PRONE_TARGET = 1  # leverage in melee, and pressure at range
BLEEDING = 1


GRABBED = Relation("grabbed", other="holder")


class Status(NamedTuple):
    weapon: str
    """T8: the one that it prefers to attack with."""
    cover: Cover
    cover_integrity: int
    unaware: bool = False
    helpless: bool = False
    conditions: frozenset[Condition] = frozenset()
    grabbed_by: str | None = None
    used: frozenset[Trait] = frozenset()
    in_hand: str | None = None
    """T8: the weapon of its last attack, where that wasn't the one that it would pick itself."""
    uses: tuple[int, ...] = ()
    """F11: what is left of each weapon that has uses."""
    attention: bool = True
    """T15. It is lost only by one who could guard its place, so that others have fewer states."""

    @property
    def hampered(self) -> bool:
        return not HAMPERING.isdisjoint(self.conditions)

    def held_by(self, name: str | None) -> "Status":
        others = self.conditions - {"grabbed"}
        return self._replace(grabbed_by=name, conditions=others | {"grabbed"} if name else others)


def pressure(conditions: frozenset[Condition], ranged: bool) -> tuple[str, int]:
    """Only the highest counts."""
    each = [(name, effect) for name, effect in CONDITIONS.items() if name in conditions]
    applying = [(name, e.pressure) for name, e in each if not (ranged and e.melee_only)]
    return max(applying, key=lambda term: term[1], default=("", 0))


def gain(
    status: Status, condition: Condition, immune: frozenset[Condition], rule: str
) -> tuple[Status, Steps]:
    if condition in immune:
        return status, (Step(rule, f"immune to being {condition}"),)
    if condition == "grabbed":
        status = status.held_by(THE_ATTACKER)
    status = status._replace(conditions=status.conditions | {condition})
    return status, (Step(rule, f"now {condition}"),)
