"""The 24-System's house rules."""

from typing import Annotated, Literal

from buckler import limits
from buckler.core.fields import Count, Keyword, Listed, between, unless_none
from buckler.core.rules import HouseRules, Initiative, house_rule

ParryEffect = Literal["reduce", "weapon", "armor", "footing"]
Repeatable = Annotated[Literal["parry", "dodge", "block"], Keyword]


class TwentyFourRules(HouseRules):
    initiative: Initiative = house_rule(
        "rolled", "F1", "author", HouseRules.model_fields["initiative"].description or ""
    )
    stamina_floor: Annotated[int, between(-limits.NUMBER, 0)] = house_rule(
        -3, "T4", "ruling", "The lowest that stamina can fall."
    )
    past_floor: Annotated[Literal["integrity", "wounds"], Keyword] = house_rule(
        "integrity",
        "T4",
        "ruling",
        "What a wound costs that stamina has no room for: the item's integrity, or wounds.",
    )
    stamina_recovery: Count = house_rule(
        0, "T4", "ruling", "Stamina that returns as a combatant's turn starts."
    )
    repeatable: Annotated[tuple[Repeatable, ...], Listed(read=unless_none)] = house_rule(
        ("dodge",),
        "T5",
        "ruling",
        "Which defenses leave their limbs unspent. A block is with a shield, an object or an arm.",
    )
    base_dc: Count = house_rule(
        13, "T6", "text", "The DC of an ordinary attack, before any defense."
    )
    caught_out_dc: Count = house_rule(
        10, "T6", "ruling", "The DC to hit one who is unaware or helpless."
    )
    dodge_cost: Count = house_rule(
        1, "T6", "ruling", "Stamina that a dodge costs, whether it works or not."
    )
    crit_wounds: Count = house_rule(1, "T9", "ruling", "Extra wounds for each crit level.")
    parry_effect: Annotated[ParryEffect, Keyword] = house_rule(
        "reduce",
        "T9",
        "ruling",
        "What a parry deflects: one wound (reduce), each wound for 1 integrity (weapon or armor), "
        "or all of them by spending the legs (footing).",
    )
    shield_free_wounds: Count = house_rule(
        1, "T9", "text", "Wounds that a shield absorbs at no cost in stamina."
    )
    heavy_wear: Count = house_rule(
        1,
        "T9",
        "ruling",
        "Extra wear on a shield or object from a heavy weapon, one of 2 or more wounds.",
    )


RULINGS = (
    ("F6", "With every enemy in total cover, focus shoves or else breaks the cover."),
    ("F7", "Best play goes unarmed only when no weapon works or can reach."),
    ("F10", "Moving takes free, working legs, and not to be prone, grabbed or stunned."),
    ("F10", "Arriving loses all cover, and after a step a full attack counts as focused."),
    ("T7", "Total cover bars attacks and maneuvers from within, too."),
    ("T8", "The weapon attacked with stays in hand. Tiredness and wounds add pressure."),
    ("T8", "The numbers of the crossbow, the pistol, the musket and the blunderbuss."),
    ("T11", "When each condition ends by itself, and that bleeding costs 1 stamina a turn."),
    ("T11", "A grab ends when its holder is out or helpless, or either has fled, even in a file."),
    ("T11", "Only blind and bleeding go on to another fight."),
    ("T12", "What a weapon's own critical hits can give: a condition, extra wounds and stamina."),
    ("T14", "What maneuvers need, spend and do, and their DCs. The contests are the author's."),
    ("T14", "Cover has integrity 10, 6 or 3, and only the game master gives lost cover back."),
    ("T15", "A step's DC is the chief guard's average less tiredness, and 2 for each other guard."),
    ("T15", "Enemies with melee weapons guard the place that is left, unless one backs away."),
    ("T15", "Pushing through draws one focused, uncalled attack from the chief guard."),
)
