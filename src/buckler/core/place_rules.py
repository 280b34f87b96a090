"""F10 and F11 over plain numbers: who is engaged, who is in reach, and where a habit steps.

Like `fight_rules.py`, these run both as Python and compiled. Each list has an entry for each
combatant, and a place is its number along the line. A fight without places has everyone at 0.
"""

from buckler.core.fight_rules import HELPLESS, OUT, Ints, are_enemies

# Whom an attack can reach, as `terms.Reach` explains.
NEAR, FAR, IF_ENGAGED = range(3)
NO_TARGET, ONLY_HELPLESS, ABLE_TARGET = range(3)
BACK, ON = -1, 1
"""The directions of a step: toward the start of the line, or toward its end."""


def is_able(standing: int) -> bool:
    """Whether it is in the fight, and neither helpless nor sheltered."""
    return 0 <= standing < HELPLESS


def is_engaged(size: int, who: int, teams: Ints, standings: Ints, places: Ints) -> bool:
    for other in range(size):
        beside = places[other] == places[who] and are_enemies(teams[who], teams[other])
        if beside and is_able(standings[other]):
            return True
    return False


def reaches(reach: int, engaged: bool, same_place: bool) -> bool:
    """In a fight with places. Without them, everybody reaches everybody."""
    if reach == FAR:
        return not engaged
    return same_place and (engaged or reach != IF_ENGAGED)


def in_reach(
    size: int,
    who: int,
    reach: int,
    engaged: bool,
    teams: Ints,
    standings: Ints,
    places: Ints,
    seen: Ints,
) -> int:
    """Copy the standings of the enemies in reach to `seen`, with OUT for everybody else.

    Gives the best that is among them: an ABLE_TARGET, ONLY_HELPLESS ones, or NO_TARGET.
    """
    best = NO_TARGET
    for other in range(size):
        near_enough = reaches(reach, engaged, places[other] == places[who])
        seen[other] = (
            standings[other] if near_enough and are_enemies(teams[who], teams[other]) else OUT
        )
        if seen[other] >= 0:
            best = max(best, ABLE_TARGET if is_able(seen[other]) else ONLY_HELPLESS)
    return best


def further_targets(
    size: int,
    who: int,
    place: int,
    teams: Ints,
    standings: Ints,
    places: Ints,
    struck: Ints,
    seen: Ints,
) -> int:
    """F11: copy to `seen` the standings of those whom an attack on several may go on to.

    `place` is that of its first target. Everybody else gets OUT. Gives how many there are.
    """
    count = 0
    for other in range(size):
        there = places[other] == place and are_enemies(teams[who], teams[other])
        may = there and standings[other] >= 0 and not struck[other]
        seen[other], count = standings[other] if may else OUT, count + may
    return count


def way_to_close(
    size: int, who: int, shoots: bool, teams: Ints, standings: Ints, places: Ints
) -> int:
    """The direction in which `advance` and `charge` step, or 0 if they stay.

    `shoots` says whether the first usable weapon works at range.
    """
    anyone_able = False
    for other in range(size):
        anyone_able |= are_enemies(teams[who], teams[other]) and is_able(standings[other])
    nearest = 0
    for other in range(size):
        counts = is_able(standings[other]) if anyone_able else standings[other] != OUT
        if counts and are_enemies(teams[who], teams[other]):
            offset = places[other] - places[who]
            if not offset or (shoots and standings[other] >= 0):
                return 0
            if not nearest or abs(offset) < abs(nearest) or offset == -abs(nearest):
                nearest = offset
    return 0 if not nearest else ON if nearest > 0 else BACK


def is_advancing(
    size: int, who: int, direction: int, teams: Ints, standings: Ints, places: Ints
) -> bool:
    """Whether any enemy in the fight is at the place that a step leads to, or beyond it."""
    for other in range(size):
        ahead = (places[other] - places[who]) * direction > 0
        if ahead and standings[other] != OUT and are_enemies(teams[who], teams[other]):
            return True
    return False


def may_guard(
    who: int, mover: int, direction: int, teams: Ints, standings: Ints, places: Ints
) -> bool:
    """Whether a game is asked if this combatant contests a step."""
    offset = places[who] - places[mover]
    on_the_way = offset == 0 or offset == direction
    return on_the_way and is_able(standings[who]) and are_enemies(teams[who], teams[mover])


def pushes_through(charges: bool, could_have_succeeded: bool) -> bool:
    """What a habit does when its step has failed."""
    return charges or not could_have_succeeded
