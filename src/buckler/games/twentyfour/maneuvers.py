"""T14: the five maneuvers. Each takes the place of an attack, and no defense is declared."""

from enum import IntEnum
from functools import partial
from typing import NamedTuple

from buckler.core.chance import Chance
from buckler.core.dice import Dice
from buckler.core.memo import recent
from buckler.core.terms import Attack, Step, Steps
from buckler.errors import BadInput, IllegalMove
from buckler.games.twentyfour import attack, conditions, cover, sums
from buckler.games.twentyfour.attack import Aim, Blow, Force, Maneuver, Readiness, Setting
from buckler.games.twentyfour.build import Build
from buckler.games.twentyfour.conditions import GRABBED, Status
from buckler.games.twentyfour.limbs import SPENT
from buckler.games.twentyfour.orders import TwentyFourOrders
from buckler.games.twentyfour.rules import TwentyFourRules
from buckler.games.twentyfour.sheet import Condition, ManeuverName
from buckler.games.twentyfour.skills import Result, SkillRoll, Tally, average, with_leverage
from buckler.games.twentyfour.sums import Terms

KNOCKDOWN_MARGIN = 4
FREED = "freed"
"""The effect on one who has broken free."""


class Contest(IntEnum):
    FAILURE = -1
    SUCCESS = 0
    PRONE = 1


class Needs(NamedTuple):
    arm: bool = False
    footing: bool = False
    """Working legs, and not to be hampered."""
    spends_legs: bool = False


_NEEDS: dict[ManeuverName, Needs] = {
    "shove": Needs(arm=True, footing=True, spends_legs=True),
    "grapple": Needs(arm=True),
    "break_free": Needs(spends_legs=True),
    "reposition": Needs(footing=True),
    "break_cover": Needs(),
}
_VERBS: dict[ManeuverName, str] = {
    "break_free": "break free from",
    "reposition": "reposition around",
    "break_cover": "break the cover of",
}


def lacks(name: ManeuverName, ready: Readiness) -> str | None:
    """Why the one who would make it can't, if so."""
    needs = _NEEDS[name]
    if name == "break_free" and "grabbed" not in ready.conditions:
        return "is not grabbed"
    if needs.arm and not ready.arm:
        return "has no working arm"
    return ready.unsteady if needs.footing else None


def barred(name: ManeuverName, target: Status, immune: frozenset[Condition]) -> str | None:
    """Why it can't be made on a target, if so."""
    if name == "grapple" and "grabbed" in immune:
        return "immune to being grabbed"
    if name == "reposition" and target.cover != "total":
        return "not in total cover, so there is nothing to get around"
    return "behind no cover" if name == "break_cover" and target.cover == "none" else None


def make(build: Build, ready: Readiness, orders: TwentyFourOrders) -> Attack[Aim, Blow]:
    name = orders.maneuver
    assert name, "only orders make a maneuver"
    if orders.style or orders.called:
        raise BadInput("A maneuver has no style and no called shot.", "maneuver")
    if reason := lacks(name, ready):
        raise IllegalMove(f"One who {reason} can't {name.replace('_', ' ')}.")
    setting, chosen = Setting(False, unaware=orders.unaware, maneuver=name), (("maneuver", name),)
    if name == "break_cover":
        plain = orders.model_copy(update={"style": "focused", "called": "none"})
        blow = attack.make(build, ready, plain)
        return Attack(
            blow.weapon,
            blow.aim._replace(setting=setting._replace(ranged=blow.aim.setting.ranged)),
            Blow(None, effect=Maneuver(name, blow.blow.force)),
            f"{blow.weapon}, {blow.summary}",
            blow.commits,
            (("weapon", blow.weapon), *chosen),
            name,
            verb=_VERBS[name],
        )
    needs = _NEEDS[name]
    title, skill = ("Melee", build.melee) if name == "grapple" else ("Athletics", build.athletics)
    pressure = attack.own_pressure(ready, orders, ranged=False)
    dice = Dice(with_leverage(skill.fixed, orders.leverage), (), skill.bonus)
    spent = [ready.arm] * needs.arm + ["legs"] * needs.spends_legs
    return Attack(
        ready.held.weapon.name,
        Aim(skill, orders.leverage, sums.total(pressure), setting),
        Blow(None, effect=Maneuver(name)),
        ", ".join(filter(None, [f"{title} {dice}", sums.itemised("pressure", pressure)])),
        tuple((str(limb), SPENT) for limb in spent),
        chosen,
        name,
        only_on=GRABBED if name == "break_free" else None,
        effects=("prone",) * (name == "shove"),
        verb=_VERBS.get(name, ""),
    )


def dc(build: Build, name: ManeuverName, tired: int, caught_out: bool) -> Terms:
    """Before the actor's pressure."""
    rules = build.rules
    if name == "reposition":
        return (("base", rules.base_dc),)
    if name == "break_cover" or caught_out:
        return (("a still target" if name == "break_cover" else "caught out", rules.caught_out_dc),)
    skills = (
        ("Melee average", average(build.melee)),
        ("Athletics average", average(build.athletics)),
    )
    return sums.floored(rules.base_dc, max(skills, key=lambda skill: skill[1]), ("tired", -tired))


@recent
def chance(skill: Dice, leverage: int, dc: int, knocks_down: bool) -> Chance[Contest]:
    roll = SkillRoll("maneuver", "attacker", with_leverage(skill.fixed, leverage), skill.bonus)
    return Chance(partial(_contest, roll, dc, knocks_down), roll)


def _contest(roll: SkillRoll, dc: int, knocks_down: bool, tally: Tally) -> Contest:
    margin = roll.total(tally) - dc
    if margin < 0:
        return Contest.FAILURE
    return Contest.PRONE if knocks_down and margin >= KNOCKDOWN_MARGIN else Contest.SUCCESS


def succeed(
    rules: TwentyFourRules, maneuver: Maneuver, target: Status, result: Result | Contest
) -> tuple[Status, Steps]:
    """What one that didn't fail does to its target."""
    name = maneuver.name
    if name == "break_free":
        return target, (Step("T14", "the hold is broken"),)
    if name == "reposition":
        return cover.behind(target, "structure"), (Step("T14", "the cover is now a structure"),)
    if maneuver.force:
        return _batter(rules, maneuver.force, target, int(result))
    steps: Steps = (Step("T14", "forced out of cover"),) * (target.cover != "none")
    target = cover.behind(target, "none")
    if name == "shove" and result is not Contest.PRONE:
        return target, steps or (Step("T14", "shoved, to no effect"),)
    target, gained = conditions.gain(
        target, "prone" if name == "shove" else "grabbed", frozenset(), "T14"
    )
    return target, steps + gained


def _batter(
    rules: TwentyFourRules, force: Force, target: Status, crit: int
) -> tuple[Status, Steps]:
    wounds = force.wounds + force.extra(rules, crit)
    if (left := target.cover_integrity - wounds) > 0:
        told = Step("T14", f"the cover loses {wounds} integrity, and has {left} left")
        return target._replace(cover_integrity=left), (told,)
    lesser = cover.lesser(target.cover)
    return cover.behind(target, lesser), (Step("T14", f"the cover breaks, leaving {lesser}"),)
