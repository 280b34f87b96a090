"""Holding the simulator to the plain machine."""

from collections import Counter

import pytest

import buckler
from buckler.engine.rng import fight_seed


def same_as_told(encounter, count=6):
    sampled = buckler.simulate(encounter, count, seed=3)
    told = [buckler.fight(encounter, fight_seed(3, number)) for number in range(count)]
    assert +Counter(sampled.wins) == Counter(side for fight in told for side in fight.end.winners)
    assert sampled.unfinished == sum(not fight.finished for fight in told)
    assert sampled.lengths == Counter(fight.rounds for fight in told)
    blows = [blow for fight in told for round_ in fight.exchanges for blow in round_]
    for side in encounter.scored_sides:
        ends = [[who for who in fight.end.combatants if who.side == side] for fight in told]
        assert sampled.toll[side]["down"] == sum(any(who.is_out for who in end) for end in ends)
        dead = sum(any(who.fighter.toll(who.state).dead for who in end) for end in ends)
        assert sampled.toll[side]["dead"] == dead
        assert sampled.toll[side]["fled"] == sum(any(who.fled for who in end) for end in ends)
    blows = [blow for blow in blows if not blow.attack.maneuver]
    for start, found in zip(encounter.present().combatants, sampled.combatants, strict=True):
        fighter, ends = start.fighter, [fight.end[start.name].state for fight in told]
        lost = zip(*(fighter.losses(start.state, end) for end in ends), strict=True)
        assert list(found.losses.values()) == pytest.approx([sum(each) / count for each in lost])
        assert found.out == sum(map(fighter.is_out, ends)) / count
        for item, already in fighter.breakage(start.state):
            broke = sum(dict(fighter.breakage(end))[item] and not already for end in ends)
            assert found.broken[item] == broke / count
        used = Counter(blow.option.defense for blow in blows if blow.defender.name == start.name)
        assert found.defenses == {defense: uses / count for defense, uses in used.items()}
