"""Echelon's design notes, as experiments."""

from collections.abc import Iterator

from buckler.core.encounter import Encounter
from buckler.core.tactics import BEST, GREEDY
from buckler.core.words import amount, percent
from buckler.games.echelon.fighter import PASSIVE
from buckler.lab.balance.notes import DesignNote, Trial
from buckler.lab.balance.setups import (
    MOST_PAIRS,
    arena,
    attackers,
    bounded_stand,
    defenders,
    fresh,
    one_attack,
    pairs,
)

A_USE = 0.05
ROUNDS = 5
SINGLE_DIGITS = 0.95
_OUTCOMES = 200_000


def _bare_hands(encounter: Encounter, first: str | None) -> Iterator[Trial]:
    for pair in pairs(encounter, first):
        bare = fresh(
            encounter,
            pair.defender,
            armor=None,
            natural_armor=None,
            weapons=None,
            active_defenses=1,
        )
        passive, active = one_attack(encounter, pair._replace(defender=bare)).options
        taken = [option.costs["damage_taken"] for option in (passive, active)]
        numbers = (passive.hit, active.hit, *taken)
        passed = passive.hit <= active.hit and taken[0] <= taken[1]
        yield Trial(str(pair), tuple(map(float, numbers)), passed)


def _both_have_uses(encounter: Encounter, first: str | None) -> Iterator[Trial]:
    for who in defenders(encounter, first)[:MOST_PAIRS]:
        scene = arena(encounter, fresh(encounter, who), *attackers(encounter, who))
        plays = (bounded_stand(scene, ROUNDS, tactic, _OUTCOMES) for tactic in (BEST, GREEDY))
        passive = [play.shares().get(PASSIVE, 0.0) for play in plays]
        passed = max(passive) >= A_USE and min(passive) <= 1 - A_USE
        yield Trial(who.sheet.name, tuple(passive), passed)


def _margins(encounter: Encounter, first: str | None) -> Iterator[Trial]:
    for pair in pairs(encounter, first):
        widest = []
        for row in one_attack(encounter, pair).options:
            chance = row.option.chance
            margins = [(abs(result.margin), weight) for result, weight in chance.items()]
            small = sum(weight for margin, weight in margins if margin < 10) / chance.total
            widest.append((small, sum(margin * n for margin, n in margins) / chance.total))
        small, mean = min(widest, key=lambda found: (found[0], -found[1]))
        yield Trial(str(pair), (small, mean), small >= SINGLE_DIGITS)


NOTES = (
    DesignNote(
        "bare_hands",
        "Td6 passive is as safe as unarmed active",
        "The defender is stripped of armor and weapons, and meets one attack passively, then with "
        "an active defense. Borne out if passive is hit no more often and takes no more damage.",
        {
            "hit, passive": percent,
            "hit, active": percent,
            "damage, passive": amount,
            "damage, active": amount,
        },
        _bare_hands,
        "passive is hit {} of the time and active {}, for {} and {} damage",
        [{"reading": "sum"}, {"reading": "highest"}, {"ties": "defender"}, {"ties": "attacker"}],
    ),
    DesignNote(
        "both_have_uses",
        "Active and passive each have their uses",
        f"Each defender makes a stand of {ROUNDS} rounds twice: with what lasts longest, and with "
        "greedy play, which also values hitting back. Borne out if passive, chosen or forced, "
        f"meets at least {A_USE:.0%} of the attacks in one of them, and so does active.",
        {"passive, to last": percent, "passive, greedy": percent},
        _both_have_uses,
        "passive meets {} of attacks in playing to last and {} in greedy play",
        [
            {"active_defenses": 1},
            {"active_defenses": 4},
            {"reading": "sum"},
            {"success_on": 3},
            {"success_on": 8},
            {"active_defenses": 0},
        ],
    ),
    DesignNote(
        "margins",
        "Margins are single digits",
        "One contest for each match-up, under the defense that gives the widest margins. Borne "
        f"out if the two rolls differ by 9 or less at least {SINGLE_DIGITS:.0%} of the time.",
        {"9 or less": percent, "mean margin": amount},
        _margins,
        "the margin is 9 or less {} of the time, and {} on average",
        [{"reading": "successes"}, {"reading": "sum"}, {"reading": "highest"}],
    ),
)
