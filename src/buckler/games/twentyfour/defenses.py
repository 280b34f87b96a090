"""T6: which defenses are legal, their DCs, and what declaring one costs."""

from typing import Any, NamedTuple

from buckler.core.chance import Chance
from buckler.core.terms import Option, Step, Steps, Unavailable
from buckler.core.words import plain
from buckler.games.twentyfour import cover, maneuvers, sums
from buckler.games.twentyfour.attack import Aim, Setting
from buckler.games.twentyfour.body import Fitness, Limb
from buckler.games.twentyfour.build import OBJECT, SHIELD, Build, InHand
from buckler.games.twentyfour.conditions import HAMPERING, PRONE_TARGET, Status
from buckler.games.twentyfour.limbs import COVER, SPENT, Limbs, describe, hindrance
from buckler.games.twentyfour.maneuvers import Contest
from buckler.games.twentyfour.rules import TwentyFourRules
from buckler.games.twentyfour.skills import Result, average, chance
from buckler.games.twentyfour.state import tiredness
from buckler.games.twentyfour.sums import Terms

DEFENSES = ("none", "parry", "dodge", "shield", "object", "off_arm", "main_arm")
BLOCKS_WITH = {"shield": SHIELD, "object": OBJECT}


class Footing(NamedTuple):
    """The part of a state, besides stamina, that decides what it can do about an attack."""

    fit: Fitness
    intact: frozenset[int]
    limbs: Limbs
    held: InHand | None


class Wind(NamedTuple):
    """What stamina means for a defense."""

    tired: int
    can_dodge: bool


def wind(rules: TwentyFourRules, stamina: int) -> Wind:
    return Wind(tiredness(stamina), stamina - rules.dodge_cost >= rules.stamina_floor)


Legal = tuple[tuple[str, Terms], ...]


class Guards(NamedTuple):
    """The legal defenses with the terms of their DCs, before pressure, and the others."""

    legal: Legal
    unavailable: tuple[Unavailable, ...] = ()
    leverage: int = 0


def guards(build: Build, footing: Footing, wind: Wind, status: Status, setting: Setting) -> Guards:
    unaware = status.unaware if setting.unaware is None else setting.unaware
    caught_out = "helpless" if status.helpless else "unaware of the attack" * unaware
    if setting.maneuver:
        return Guards(
            (("none", maneuvers.dc(build, setting.maneuver, wind.tired, bool(caught_out))),)
        )
    prone = PRONE_TARGET * ("prone" in status.conditions)
    leverage = 0 if setting.ranged else prone
    shelter = cover.terms(
        setting.cover or status.cover,
        setting.concealment or build.sheet.concealment,
        footing.limbs.legs == COVER,
        setting.ranged,
    ) + sums.present(("prone", prone * setting.ranged))
    if caught_out:
        only = ("none", (("caught out", build.rules.caught_out_dc), *shelter))
        return Guards(
            (only,), tuple(Unavailable(name, caught_out) for name in DEFENSES[1:]), leverage
        )
    legal, unavailable = [], []
    for defense in DEFENSES:
        needs = _needs(footing.fit.working, footing.limbs, footing.held, defense)
        reason = _lacks(build, footing, wind, status, setting.ranged, defense) or _hindered(
            footing, needs, defense
        )
        if reason:
            unavailable.append(Unavailable(defense, reason))
        else:
            wounded = not footing.fit.wounded.isdisjoint(needs)
            legal.append((defense, _dc(build, defense, wind.tired, wounded) + shelter))
    return Guards(tuple(legal), tuple(unavailable), leverage)


def _needs(
    working: frozenset[Limb], limbs: Limbs, held: InHand | None, defense: str
) -> tuple[Limb, ...]:
    """The limbs that a defense would use."""
    match defense:
        case "parry":
            return held.arms if held else ()
        case "dodge":
            return ("legs",)
        case "shield" | "object":
            barred = hindrance(limbs, working, "off_arm", defense)
            return ("main_arm",) if barred else ("off_arm",)
        case "off_arm":
            return ("off_arm",)
        case "main_arm":
            return ("main_arm",)
    return ()


def _lacks(
    build: Build, footing: Footing, wind: Wind, status: Status, ranged: bool, defense: str
) -> str | None:
    """What a defense is missing, other than free limbs."""
    if defense == "none":
        return None
    if defense == "dodge" and status.hampered:
        return f"can't dodge while {min(status.conditions & HAMPERING)}"
    if defense == "dodge":
        return None if wind.can_dodge else f"too tired to pay {build.rules.dodge_cost} stamina"
    if defense in BLOCKS_WITH and defense not in build.slots:
        return "none is carried" if defense == "shield" else "there is nothing to block with"
    if not build.marks.main_arm:
        return "this body has no arms"
    if defense in BLOCKS_WITH and BLOCKS_WITH[defense] not in footing.intact:
        return f"the {defense} is broken"
    if ranged and defense in ("parry", "object"):
        return "works only against melee attacks"
    if defense == "parry":
        held = footing.held
        if held is None or held.slot is None:
            return "no weapon is in hand"
        if held.weapon.range == "ranged":
            return f"the {held.weapon.name} in hand is not a melee weapon"
        if not held.arms:
            return f"the {held.weapon.name} is not held in an arm"
    return None


def _hindered(footing: Footing, needs: tuple[Limb, ...], defense: str) -> str | None:
    if defense in BLOCKS_WITH and needs == ("main_arm",):
        if not hindrance(footing.limbs, footing.fit.working, "main_arm", defense):
            return None
        needs = ("off_arm", "main_arm")
    reasons = (hindrance(footing.limbs, footing.fit.working, limb, defense) for limb in needs)
    return " and ".join(filter(None, reasons)) or None


def _dc(build: Build, defense: str, tired: int, wounded: bool) -> Terms:
    base = build.rules.base_dc
    if defense == "parry":
        skill, hurt = ("Melee average", average(build.melee)), "wounded arm"
    elif defense == "dodge":
        skill, hurt = ("Athletics average", average(build.athletics)), "wounded legs"
    else:
        return (("base", base),)
    return sums.floored(base, skill, ("tired", -tired), (hurt, -wounded))


def option(
    stays_up: bool, defense: str, terms: Terms, leverage: int, aim: Aim
) -> Option[Result | Contest]:
    """`leverage` is what the defender's own state gives the attacker."""
    terms += sums.present(("attacker's pressure", aim.pressure))
    dc, maneuver = sums.total(terms), aim.setting.maneuver
    rolled: Chance[Any] = chance(aim.skill, aim.leverage + leverage, dc)
    if maneuver and maneuver != "break_cover":
        rolled = maneuvers.chance(aim.skill, aim.leverage, dc, maneuver == "shove" and not stays_up)
    why = sums.added(terms) + f"; prone, so the attack has {leverage} more leverage" * leverage
    return Option(defense, rolled, ("dc", dc), why)


class Paid(NamedTuple):
    limbs: Limbs
    stamina: int
    steps: Steps


def declare(
    rules: TwentyFourRules,
    working: frozenset[Limb],
    limbs: Limbs,
    held: InHand | None,
    defense: str,
) -> Paid:
    """T5: the limbs after declaring a defense, and the stamina that it costs."""
    repeatable = (defense if defense in ("parry", "dodge") else "block") in rules.repeatable
    needs = _needs(working, limbs, held, defense)
    jobs: list[tuple[str, str]]
    if repeatable:
        jobs = [(limb, defense) for limb in needs if limb != "legs"]
    else:
        jobs = [(limb, SPENT) for limb in needs]
    steps = [Step("T5", f"{plain(limb)} {describe(job)}") for limb, job in jobs]
    cost = rules.dodge_cost if defense == "dodge" else 0
    if cost:
        steps.append(Step("T6", f"the dodge costs {cost} stamina"))
    return Paid(limbs.commit(jobs), cost, tuple(steps))
