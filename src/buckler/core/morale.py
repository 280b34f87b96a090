"""F9 in a position: when a combatant's tactics have it flee."""

from typing import NamedTuple

from buckler import limits
from buckler.core import fight_rules
from buckler.core.fight_rules import LEADER_GONE, NO_LEADER
from buckler.core.position import Position
from buckler.core.tactics import HALF
from buckler.core.words import keyword


class Nerve(NamedTuple):
    """The tactic `flee` in numbers, as `fight_rules.morale` takes it."""

    health: int = -1
    fallen: int = limits.COMBATANTS + 1
    leader: int = NO_LEADER


def nerve(position: Position, index: int) -> Nerve:
    """Those who have been left out of the position are counted in it."""
    who, found = position.combatants[index], Nerve()
    flee = who.sheet.tactics.flee
    if flee is None:
        return found
    if flee.health is not None:
        half = who.full_health // 2
        found = found._replace(health=half if flee.health == HALF else int(flee.health))
    if flee.fallen is not None:
        absent = [other for other in position.absent if other.side == who.side]
        half = -(-(sum(other.side == who.side for other in position.combatants) + len(absent)) // 2)
        fallen = half if flee.fallen == HALF else int(flee.fallen)
        found = found._replace(fallen=fallen - sum(other.fallen for other in absent))
    if flee.leader is not None:
        leader = {keyword(other.name): n for n, other in enumerate(position.combatants)}
        leader |= {keyword(other.name): LEADER_GONE for other in position.absent if other.fallen}
        found = found._replace(leader=leader.get(keyword(flee.leader), NO_LEADER))
    return found


def reason(position: Position) -> str | None:
    """Why whoever has the turn would flee now by its tactics, if it would.

    Morale is checked only as a turn starts, and only for one who is able to move.
    """
    turn, who = position.turn, position.current
    if not turn or not who or not who.sheet.tactics.flee or position.busy:
        return None
    if not turn.is_fresh or not who.takes_turns or who.fighter.immobile(who.state):
        return None
    names, everyone = position.sides, position.combatants
    sides, standings = [names.index(c.side) for c in everyone], [c.standing for c in everyone]
    return {
        fight_rules.STEADY: None,
        fight_rules.TOO_HURT: "it is too hurt to fight on",
        fight_rules.TOO_MANY_FALLEN: "too many of its side have fallen or fled",
        fight_rules.LEADERLESS: "its leader is gone",
    }[fight_rules.morale(len(sides), turn.who, sides, standings, *nerve(position, turn.who))]
