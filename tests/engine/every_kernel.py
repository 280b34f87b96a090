"""Questions that run every kernel, on random fights of both games and on the widest states."""

import json
from unittest.mock import patch

from engine.wide_game import wide

import buckler
from benchmarks.random_fights import placed_fight, random_fight, with_tactics
from buckler import limits
from buckler.engine import best

BEST = {"defense": "best", "attack": "best"}


def _learned(encounter):
    with (
        patch.multiple(limits, STUDY_WORK=20_000, PLAY_STATES=1),
        patch.object(best, "_learned", {}),
    ):
        return [buckler.simulate(encounter, 50, 1), buckler.fight(encounter, 1)]


def answers():
    found = [buckler.simulate(wide(), 300, 1), buckler.solve(wide(3, 3)), *_learned(wide(**BEST))]
    for seed in range(4):
        large, small = random_fight(seed), random_fight(seed, small=True)
        duel = buckler.build(small | {"combatants": [small["combatants"][n] for n in (0, -1)]})
        found += [
            buckler.simulate(buckler.build(large), 300, 1),
            buckler.simulate(buckler.build(large, {"initiative": "each_round"}), 100, 1),
            *_learned(with_tactics(large, **BEST)),
            buckler.simulate(with_tactics(small, defense="best"), 300, 1),
            buckler.solve(duel),
            buckler.stand(duel, duel.combatants[0].name, 2),
        ]
    for seed in (10, 13, 22, 26):
        large, small = placed_fight(seed), placed_fight(seed, small=True)
        found += [
            buckler.simulate(buckler.build(large), 100, 1),
            *_learned(with_tactics(large, **BEST)),
            buckler.solve(with_tactics(small, **BEST)),
            buckler.simulate(with_tactics(small, **BEST), 100, 1),
        ]
    return json.dumps([answer.as_json() for answer in found])
