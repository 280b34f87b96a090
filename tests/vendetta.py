"""A plugin with two rules between two combatants. Neither needs a line outside this file.

V1. One who is hit is *wronged* by the attacker, until the attacker is out or either has fled.
V2. The wronged may take revenge on that enemy alone, with 6 more to hit.
V3. One who loses 3 or more to a hit is *pinned*, and has 4 less to hit. That lasts while the two
    stay at one place and the attacker can act.
"""

from dataclasses import replace
from typing import NamedTuple

from buckler_classic import ClassicFighter, ClassicSheet, Hurt, Rules

from buckler.plugin import THE_ATTACKER, Game, Name, Orders, Relation, Switch

WRONGED = Relation("wronged", other="enemy", needs_able=False, needs_same_place=False)
PINNED = Relation("pinned", other="captor")


class VendettaState(Hurt):
    wronged_by: Name | None = None
    pinned_by: Name | None = None
    helpless: Switch = False


class VendettaSheet(ClassicSheet):
    state: VendettaState = VendettaState()


class VendettaOrders(Orders):
    revenge: Switch | None = None


class State(NamedTuple):
    hp: int
    wronged_by: str | None
    pinned_by: str | None
    helpless: bool


class VendettaFighter(ClassicFighter):
    relations = (WRONGED, PINNED)

    def related(self, state, relation):
        return getattr(state, f"{relation}_by")

    def with_related(self, state, relation, other):
        return state._replace(**{f"{relation}_by": other})

    def attack(self, state, orders=None):
        usual, revenge = super().attack(state.hp, orders), bool(orders and orders.revenge)
        aim = usual.aim._replace(to_hit=usual.aim.to_hit + 6 * revenge - 4 * bool(state.pinned_by))
        chosen = (("revenge", "yes"),) * revenge
        return replace(usual, aim=aim, orders=chosen, only_on=WRONGED if revenge else None)

    def actions(self, state):
        return self.attack(state), self.attack(state, VendettaOrders(revenge=True))

    def resolve(self, state, blow, defense, result):
        hp, _, steps = super().resolve(state.hp, blow, defense, result)
        wronged_by = THE_ATTACKER if result.hit else state.wronged_by
        pinned_by = THE_ATTACKER if state.hp - hp >= 3 else state.pinned_by
        return State(hp, wronged_by, pinned_by, state.helpless), 0, steps

    # The rest only carries the wider state.

    def read_state(self, given):
        return State(super().read_state(given), given.wronged_by, given.pinned_by, given.helpless)

    def write_state(self, state):
        rest = {name: value for name, value in state._asdict().items() if value and name != "hp"}
        return super().write_state(state.hp) | rest

    def health(self, state):
        return state.hp

    def is_out(self, state):
        return not state.hp

    def takes_turns(self, state):
        return not state.helpless

    def losses(self, before, after):
        return (before.hp - after.hp,)

    def describe(self, state):
        return super().describe(state.hp)


GAME = Game("vendetta", "Vendetta", VendettaSheet, Rules, VendettaFighter, VendettaOrders)
