"""T9: what a hit leaves for a person to choose."""

from typing import NamedTuple, get_args

from buckler.core.terms import Choice
from buckler.games.twentyfour import hit
from buckler.games.twentyfour.attack import Blow
from buckler.games.twentyfour.body import LIMBS, Limb, Tracks
from buckler.games.twentyfour.build import ARMOR, Gear
from buckler.games.twentyfour.maneuvers import Contest
from buckler.games.twentyfour.rules import ParryEffect, TwentyFourRules
from buckler.games.twentyfour.skills import Result


def parry_effect(
    rules: TwentyFourRules, gear: Gear, parry: hit.Parry, blow: Blow
) -> Choice[Blow] | None:
    if not blow.force or blow.force.parry_effect:
        return None
    effects = tuple(
        (name, blow._replace(force=blow.force._replace(parry_effect=name)))
        for name in get_args(ParryEffect)
    )
    pointless = ("armor",) * (not gear[ARMOR]) + ("footing",) * (not parry.sure_footed)
    return Choice("parry_effect", "What does the parry do?", effects, rules.parry_effect, pointless)


class Unaimed(NamedTuple):
    """A Partial Critical that wasn't called, with the wounds that have come through the armor."""

    left: int
    arm: Limb | None
    blow: Blow


def unaimed(left: int, arm: Limb | None, result: Result | Contest, blow: Blow) -> Unaimed | None:
    is_open = left and result is Result.PARTIAL_CRITICAL and not blow.place
    return Unaimed(left, arm, blow) if is_open else None


def limb(marks: Tracks, wounds: Tracks, critical: Unaimed | None) -> Choice[Blow] | None:
    """Step 5."""
    if not critical:
        return None
    left, arm, blow = critical
    limbs = [limb for limb in LIMBS if marks.at(limb)]
    if not limbs or left == hit.blocked(marks, wounds, left, arm):
        return None
    usual = hit.unattended_limb(marks, wounds)
    places = tuple((name, blow._replace(place=name)) for name in dict.fromkeys([*limbs, usual]))
    return Choice("limb", "Which limb is struck?", places, usual)
