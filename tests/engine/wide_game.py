"""The classic game, with the harm kept in 12 places and counted as 40 losses."""

from collections import namedtuple
from dataclasses import replace

from buckler_classic import ClassicFighter
from support import party

import buckler
from buckler.plugin import by_parts

Body = namedtuple("Body", [f"place_{n}" for n in range(12)], defaults=[0] * 12)
SHEETS = (
    {"hp": 7, "to_hit": 4, "damage": "1d4", "armor": 3, "reduction": 1},
    {"hp": 5, "to_hit": 2, "damage": "1d6", "armor": 2, "reduction": 1},
    {"hp": 3, "damage": "1d4", "tactics": {"target": "random"}},
)


class WideFighter(ClassicFighter):
    loss_names = ("damage_taken", *(f"loss_{n}" for n in range(1, 40)))

    def read_state(self, given):
        return Body()

    def write_state(self, state):
        return super().write_state(self.health(state))

    @by_parts
    def health(self, state):
        return self.left(*(state[n] for n in range(12)))

    def left(self, *harm):
        return self.sheet.hp - sum(harm)

    def is_out(self, state):
        return not self.health(state)

    def losses(self, before, after):
        harm = [now - then for then, now in zip(before, after, strict=True)]
        return sum(harm), *(n * harm[n % 12] for n in range(1, 40))

    def resolve(self, state, blow, defense, result):
        health, place = self.health(state), (result.damage + 5 * sum(state)) % 12
        left, _, steps = super().resolve(health, blow, defense, result)
        return state._replace(**{state._fields[place]: state[place] + health - left}), 0, steps

    def describe(self, state):
        return super().describe(self.health(state))


def classic(count=3, most_hp=7, **tactics):
    sheets = [
        sheet | {"hp": min(sheet["hp"], most_hp), "tactics": sheet.get("tactics", {}) | tactics}
        for sheet in SHEETS[:count]
    ]
    return party("classic", *sheets)


def wide(count=3, most_hp=7, **tactics):
    narrow = classic(count, most_hp, **tactics)
    return buckler.Encounter.build(replace(narrow.game, fighter=WideFighter), narrow.sheets())
