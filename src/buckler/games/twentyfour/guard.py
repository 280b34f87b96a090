"""T15: who contests a step, and what the mover must roll to get by."""

from collections.abc import Callable
from functools import partial

from buckler.core.chance import Chance
from buckler.core.dice import Dice
from buckler.core.memo import recent
from buckler.core.terms import Attack, Guard, Option, Post
from buckler.core.words import counted
from buckler.games.twentyfour import attack, cover, sums
from buckler.games.twentyfour.attack import Aim, Blow, Burden, Readiness
from buckler.games.twentyfour.body import Limb
from buckler.games.twentyfour.build import Build, InHand
from buckler.games.twentyfour.conditions import HAMPERING, Status
from buckler.games.twentyfour.limbs import SPENT
from buckler.games.twentyfour.orders import TwentyFourOrders
from buckler.games.twentyfour.skills import SkillRoll, Tally, average, with_leverage

EACH_OTHER_GUARD = 2
_PLAIN_ATTACK = TwentyFourOrders(style="focused", called="none")


def immobile(working: frozenset[Limb], legs: str, status: Status) -> str | None:
    """F10: why a combatant isn't able to move, if so."""
    if hindrances := status.conditions & {*HAMPERING, "stunned"}:
        return f"is {min(hindrances)}"
    if "legs" not in working:
        return "has no working legs"
    return "has spent its legs" if legs == SPENT else None


def arrive(status: Status) -> Status:
    """F10: arriving loses all cover."""
    return cover.behind(status, "none")


def _serves(held: InHand, status: Status, post: Post) -> bool:
    if post.ahead:
        return held.keeps_off and status.attention and not post.engaged
    return post.advancing and held.weapon.range == "melee" and held.slot is not None


def guard(
    build: Build,
    make: Callable[[Readiness, TwentyFourOrders], Attack[Aim, Blow]],
    weapons: tuple[Readiness, ...],
    status: Status,
    post: Post,
) -> Guard | None:
    """`weapons` are those that it can use, the preferred one first."""
    ready = next((each for each in weapons if _serves(each.held, status, post)), None)
    if ready is None or status.unaware:
        return None
    skill = build.ranged if ready.held.weapon.range == "ranged" else build.melee
    return Guard(average(skill) - ready.tired, make(ready, _PLAIN_ATTACK))


def check(
    build: Build, mover: Burden, strength: int, others: int, orders: TwentyFourOrders | None
) -> Option[bool]:
    orders = orders or _PLAIN_ATTACK
    terms = sums.floored(build.rules.base_dc, ("the chief guard's strength", strength))
    terms += sums.present((counted(others, "other guard"), EACH_OTHER_GUARD * others))
    terms += attack.own_pressure(mover, orders, ranged=False)
    dc = sums.total(terms)
    return Option(
        "step", _chance(build.athletics, orders.leverage, dc), ("dc", dc), sums.added(terms)
    )


@recent
def _chance(athletics: Dice, leverage: int, dc: int) -> Chance[bool]:
    dice = with_leverage(athletics.fixed, leverage)
    roll = SkillRoll("Athletics", "attacker", dice, athletics.bonus)
    return Chance(partial(_gets_by, roll, dc), roll)


def _gets_by(roll: SkillRoll, dc: int, tally: Tally) -> bool:
    return roll.total(tally) >= dc
