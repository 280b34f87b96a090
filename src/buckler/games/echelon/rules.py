"""Echelon's house rules."""

from typing import Annotated, Literal

from buckler import limits
from buckler.core.fields import Count, Keyword, between
from buckler.core.rules import HouseRules, house_rule

Reading = Literal["successes", "highest", "sum"]
Ties = Literal["both", "attacker", "defender", "neither"]


class EchelonRules(HouseRules):
    reading: Annotated[Reading, Keyword] = house_rule(
        "successes", "E2", "author", "How a pool is read: successes, its highest die, or its sum."
    )
    success_on: Annotated[int, between(1, limits.POOL_FACES)] = house_rule(
        5, "E2", "author", "The lowest face that is a success."
    )
    active_defenses: Count = house_rule(
        1, "E6", "ruling", "Active defenses a round, where the sheet doesn't say."
    )
    ties: Annotated[Ties, Keyword] = house_rule(
        "both", "E7", "text", "Who wins a tied contest: both, attacker, defender or neither."
    )
    hp_per_tier: Annotated[int, between(1, limits.HIT_POINTS // 8)] = house_rule(
        4, "E10", "ruling", "Hit points for each tier, where the sheet doesn't say."
    )
