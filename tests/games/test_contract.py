"""One seeded property suite, run on every game."""

from dataclasses import replace
from random import Random

import pytest
from buckler_classic import ClassicFighter
from support import GATE, cases, party, twentyfour

import buckler
from buckler.contract import check_contract
from buckler.games.twentyfour.fighter import TwentyFourFighter
from buckler.plugin import by_parts


def classic(random):
    sheets = (
        {
            "hp": random.randint(1, 40),
            "to_hit": random.randint(-5, 15),
            "damage": random.choice(["1d4-2", "1d8+3", "2d6", "d12+d4"]),
            "armor": random.randint(0, 12),
            "reduction": random.randint(0, 5),
        }
        for _ in range(3)
    )
    return party("classic", *sheets, armor_model=random.choice(["either", "avoid", "absorb"]))


def encounters(system):
    random = Random(system)
    if system == "classic":
        return [classic(random) for _ in range(40)]
    varied = [case["encounter"] for case in cases("odds") + cases("stand")]
    ours = [e for e in varied if e["system"] == system]
    return [buckler.build(encounter) for encounter in random.sample(ours, 60)]


@pytest.mark.parametrize("system", ["echelon", "24-system", "classic"])
def test_the_contract_holds(system):
    made = sum(check_contract(e, seed) for seed, e in enumerate(encounters(system)))
    assert made > 150


def test_the_contract_holds_with_conditions_and_maneuvers():
    sampled = Random(1).sample(cases("conditions"), 30)
    made = sum(check_contract(buckler.build(c["encounter"]), n) for n, c in enumerate(sampled))
    assert made > 150


class NeverLetsGo(TwentyFourFighter):
    def with_related(self, state, relation, other):
        return super().with_related(state, relation, other) if other else state


class AttacksOnlyItsHolder(TwentyFourFighter):
    def way_in(self, state):
        return replace(super().way_in(state), only_on=self.relations[0])


class ForgetsItsOrders(TwentyFourFighter):
    def way_in(self, state):
        return replace(super().way_in(state), orders=())


@pytest.mark.parametrize(
    ("broken", "message"),
    [
        (NeverLetsGo, "can be ended"),
        (AttacksOnlyItsHolder, "made on anybody"),
        (ForgetsItsOrders, "make it again"),
    ],
)
def test_the_contract_catches_broken_maneuvers(broken, message):
    sturdy = {"athletics": 6, "body": {"head": 0, "core": 99, "arms": 0, "legs": 0}}
    sturdy |= {"weapons": [{"name": "bite", "hands": 0}]}
    held = twentyfour(*(sturdy | {"state": {"grabbed_by": name}} for name in "BA"))
    game = replace(held.game, fighter=broken)
    with pytest.raises(AssertionError, match=message):
        check_contract(buckler.Encounter.build(game, held.sheets()), attacks=200)


class Overkill(ClassicFighter):
    def resolve(self, state, blow, defense, result):
        return state - result.damage, 0, super().resolve(state, blow, defense, result)[2]


class Silent(ClassicFighter):
    def resolve(self, state, blow, defense, result):
        return super().resolve(state, blow, defense, result)[0], 0, ()


class Bleeding(ClassicFighter):
    def end_round(self, state):
        return max(0, state - 5)


class CountsHits(ClassicFighter):
    def losses(self, before, after):
        return (int(after < before),)


class DeafToOrders(ClassicFighter):
    def attack(self, state, orders=None):
        return super().attack(state)


class LosesItsWeapon(ClassicFighter):
    def attack(self, state, orders=None):
        if orders and orders.weapon:
            raise buckler.BadInput("It was here a moment ago.")
        return super().attack(state)


class ReadsAPart(ClassicFighter):
    @by_parts
    def start_turn(self, state):
        return max(1, state - 1) if isinstance(state, int) else state


@pytest.mark.parametrize(
    ("broken", "message"),
    [
        (Overkill, "too low"),
        (Silent, "every attack is told"),
        (Bleeding, "puts nobody out"),
        (CountsHits, "losses add up"),
        (DeafToOrders, "weapon that it lacks"),
        (LosesItsWeapon, "a moment ago"),
        (ReadsAPart, "by_parts"),
    ],
)
def test_the_contract_catches_a_broken_game(broken, message):
    gate = buckler.load(GATE)
    game = replace(gate.game, fighter=broken)
    with pytest.raises((AssertionError, buckler.BadInput), match=message):
        check_contract(buckler.Encounter.build(game, gate.sheets()), attacks=60)
