"""T8: the attack, from the attacker's side."""

from typing import NamedTuple

from buckler.core.dice import Dice
from buckler.core.terms import Attack, Reach
from buckler.core.weapons import most_targets
from buckler.core.words import counted, plain
from buckler.errors import IllegalMove
from buckler.games.twentyfour import conditions
from buckler.games.twentyfour.body import LIMBS, Fitness, Limb, Place
from buckler.games.twentyfour.build import Build, InHand
from buckler.games.twentyfour.conditions import HAMPERING
from buckler.games.twentyfour.limbs import SPENT
from buckler.games.twentyfour.orders import TwentyFourOrders
from buckler.games.twentyfour.rules import ParryEffect, TwentyFourRules
from buckler.games.twentyfour.sheet import Concealment, Condition, Cover, ManeuverName, Property
from buckler.games.twentyfour.skills import with_leverage
from buckler.games.twentyfour.sums import Terms, itemised, present, total

WILD_PRESSURE = 2
CALLED_SHOT_PRESSURE = 2


class Setting(NamedTuple):
    """How the defender stands against this one attack. None leaves it to the defender's sheet."""

    ranged: bool
    cover: Cover | None = None
    concealment: Concealment | None = None
    unaware: bool | None = None
    maneuver: ManeuverName | None = None


class Aim(NamedTuple):
    skill: Dice
    leverage: int
    pressure: int
    setting: Setting


class Force(NamedTuple):
    """How hard a blow lands."""

    wounds: int
    property: Property
    stamina: int
    crit_stamina: int
    crit_wounds: int | None
    """T12: the weapon's own, in place of the house rule."""
    parry_effect: ParryEffect | None = None
    """The game master's choice, once made."""

    def extra(self, rules: TwentyFourRules, crit: int) -> int:
        return crit * (rules.crit_wounds if self.crit_wounds is None else self.crit_wounds)


class Maneuver(NamedTuple):
    name: ManeuverName
    force: Force | None = None
    """Against the cover."""


class Blow(NamedTuple):
    force: Force | None
    place: Place | None = None
    """A called shot's, or the limb that the attacker chose."""
    effect: Condition | Maneuver | None = None
    """T12: what a critical hit leaves. Or the maneuver that is made in place of any force."""


class Burden(NamedTuple):
    """What weighs on all that a combatant tries."""

    tired: int
    head_wounds: int
    conditions: frozenset[Condition]


class Readiness(NamedTuple):
    """All that an attack or a maneuver takes from its maker's state."""

    held: InHand
    held_arm_wounded: bool
    arm: Limb | None
    """The main arm or, failing that, the off arm."""
    unsteady: str | None
    """Why it can't use its legs in attacking, if so."""
    tired: int
    head_wounds: int
    conditions: frozenset[Condition]

    @property
    def no_full_attack(self) -> str | None:
        """Why a `full` attack would count as `focused`, if so."""
        return "has a ranged weapon" if self.held.weapon.range == "ranged" else self.unsteady


def readiness(
    held: InHand | None, fit: Fitness, tired: int, head: int, suffered: frozenset[Condition]
) -> Readiness:
    if held is None:
        raise IllegalMove("Nothing is left to attack with.")
    arms: list[Limb] = [arm for arm in ("main_arm", "off_arm") if arm in fit.working]
    hampers = (f"is {name}" for name in sorted(suffered & HAMPERING))
    unsteady = next(hampers, None if "legs" in fit.working else "has no working legs")
    hurt = not fit.wounded.isdisjoint(held.arms)
    return Readiness(held, hurt, next(iter(arms), None), unsteady, tired, head, suffered)


def own_pressure(
    ready: Readiness | Burden, orders: TwentyFourOrders, ranged: bool, chosen: Terms = ()
) -> Terms:
    """What weighs on a step, a maneuver or an attack, with what an attack has `chosen`."""
    return present(
        ("game master", orders.pressure),
        *chosen,
        ("tired", ready.tired),
        ("head wounds", ready.head_wounds),
        conditions.pressure(ready.conditions, ranged),
    )


def usual_in_words(build: Build) -> str:
    style, called = build.sheet.tactics.attack, build.sheet.tactics.called
    ranged = any(w.name == build.first_weapon and w.range == "ranged" for w in build.sheet.weapons)
    kind = style if style == "wild" or (style == "full" and not ranged) else "plain"
    return f"{kind}, uncalled attacks" if called == "none" else f"{kind} {plain(called)} shots"


def make(build: Build, ready: Readiness, orders: TwentyFourOrders) -> Attack[Aim, Blow]:
    held, tactics = ready.held, build.sheet.tactics
    weapon, ranged = held.weapon, held.weapon.range == "ranged"
    style, called = orders.style or tactics.attack, orders.called or tactics.called
    if style in ("hold", "best") or (style == "full" and ready.no_full_attack):
        style = "focused"
    leverage = present(
        ("game master", orders.leverage), (weapon.name, weapon.leverage), ("full", style == "full")
    )
    chosen = (
        (weapon.name, weapon.pressure),
        ("wild", WILD_PRESSURE * (style == "wild")),
        ("head shot", CALLED_SHOT_PRESSURE * (called == "head")),
        ("ranged shot at a limb", CALLED_SHOT_PRESSURE * (ranged and called in LIMBS)),
    )
    pressure = own_pressure(ready, orders, ranged, chosen)
    pressure += present(("wounded arm", ready.held_arm_wounded))
    skill = build.ranged if ranged else build.melee
    dice = with_leverage(skill.fixed, total(leverage))
    guarded = "guarded_swing" in build.traits and not ranged and held.slot is not None
    commits: list[tuple[str, str]] = [
        (arm, "parry" if weapon.parry or guarded else SPENT) for arm in held.arms
    ]
    if style == "full":
        commits.append(("legs", SPENT))

    crit, place = weapon.on_crit, None if called == "none" else called
    crit_stamina = weapon.stamina if crit is None or crit.stamina is None else crit.stamina
    force = Force(
        weapon.wounds, weapon.property, weapon.stamina, crit_stamina, crit.extra if crit else None
    )
    notes = [
        f"{style} {weapon.range}",
        f"{Dice(dice, (), skill.bonus)}{' keeping two' if leverage else ''}",
        counted(weapon.wounds, "wound"),
        weapon.property if weapon.property != "none" else "",
        f"drains {weapon.stamina} stamina" if weapon.stamina else "",
        f"{crit.condition} on a critical" if crit and crit.condition else "",
        f"called at the {plain(place)}" if place else "",
        *weapon.limits_in_words(),
        itemised("leverage", leverage),
        itemised("pressure", pressure),
    ]
    setting = Setting(ranged, orders.cover, orders.concealment, orders.unaware)
    # F10: after a step, a full attack counts as focused.
    plainer = orders.model_copy(update={"style": "focused"}) if style == "full" else None
    return Attack(
        weapon.name,
        Aim(skill, total(leverage), total(pressure), setting),
        Blow(force, place, crit.condition if crit else None),
        ", ".join(filter(None, notes)),
        tuple(commits),
        (("weapon", weapon.name), ("style", style), ("called", called)),
        reach=Reach.FAR if ranged else Reach.NEAR,
        # All that a wild attack saves is attention.
        promising=style != "wild" or (build.guards_its_place and called == "none"),
        targets=most_targets(weapon.targets),
        after_step=make(build, ready, plainer) if plainer and build.placed else None,
    )
