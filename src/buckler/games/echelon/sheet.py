"""An Echelon combatant as it is written in a file."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    BeforeValidator,
    Field,
    PlainSerializer,
    PlainValidator,
    SerializerFunctionWrapHandler,
    model_serializer,
    model_validator,
)

from buckler import limits
from buckler.core.fields import (
    Count,
    Keyword,
    Listed,
    Model,
    as_whole,
    between,
    keyed,
    notation,
    unless_none,
    weapon_list,
    whole,
    without_period,
)
from buckler.core.orders import SurpriseOrders
from buckler.core.sheet import Sheet, check_weapon_names
from buckler.core.tactics import Tactics
from buckler.core.weapons import ArmedState, BaseWeapon
from buckler.core.words import choose, hint, keyword, quote
from buckler.errors import BadInput
from buckler.games.echelon.bestiary import BESTIARY

TierName = Literal[
    "pre-basic", "basic", "expert", "heroic", "master", "champion", "legendary", "epic"
]
TIERS: tuple[str, ...] = get_args(TierName)
Material = Literal["leather", "quilted", "chain", "hide", "scale", "plate", "reinforced_chain"]
Coverage = Literal["piecemeal", "standard", "full"]
Distance = Literal["melee", "ranged"]
Range = Literal["melee", "ranged", "both"]
RANGED_WEAPONS = ("bow", "longbow", "shortbow", "crossbow", "sling")


def _tier(value: object) -> int:
    """E1: a tier by its number or its name."""
    if isinstance(value, str) and as_whole(value) is None:
        return TIERS.index(choose(without_period(value), TIERS, "tier")) + 1
    return whole(value, 1, len(TIERS))


def _pool(value: object) -> str:
    dice = notation(value)
    if dice.bonus:
        raise BadInput(f"An Echelon pool is dice alone, but {quote(value)} adds {dice.bonus:+}.")
    largest = dice.at_tier(len(TIERS))
    if largest[0] > limits.POOL_FACES:
        raise BadInput(f"{quote(value)} is past the limit of {limits.POOL_FACES} faces in a pool.")
    if len(largest) > limits.DICE:
        raise BadInput(f"At the top tier {quote(value)} is past the limit of {limits.DICE} dice.")
    return str(dice)


Tier = Annotated[
    int, BeforeValidator(_tier, json_schema_input_type=Annotated[int, between(1, 8)] | TierName)
]
PoolText = Annotated[str, BeforeValidator(_pool, json_schema_input_type=str | list[str])]
Damage = Annotated[int, between(0, limits.HIT_POINTS)]


# E4: the text's own words for its materials, its coverages and its examples of mixed armor.
_MATERIALS = {
    "boiled_leather": "leather",
    "chainmail": "chain",
    "chain_mail": "chain",
    "light_scale": "scale",
    "steel_plate": "plate",
    "reinforced_chainmail": "reinforced_chain",
}
_COVERAGES = {"patchwork": "piecemeal", "minimal": "piecemeal"}
_OUTFITS = {
    "half_plate": "2d12+1d10",
    "breastplate": "3d10",
    "steel_breastplate": "3d10",
    "heavy_barding": "2d10+1d8",
}


def _shoots(name: object) -> bool:
    return isinstance(name, str) and keyword(name).replace("_", "") in RANGED_WEAPONS


class Weapon(BaseWeapon):
    dice: PoolText | None = Field(
        default=None, description="Its own dice, such as `5d10`. By default it rolls Td8 (E3)."
    )
    talents: Annotated[tuple[Tier, ...], Listed()] = Field(
        default=(),
        description="The tier of each talent with it. A talent of tier 2 raises its two largest "
        "dice by one size.",
    )
    damage: Damage = Field(default=1, description="What it deals beyond the margin (E8).")
    range: Annotated[Range, Keyword] = Field(
        default="melee",
        description="How far it strikes. A bow, longbow, shortbow, crossbow or sling is `ranged` "
        "by default.",
    )

    @classmethod
    def expand(cls, value: object) -> object:
        """E3: a bow is a ranged weapon unless its range is stated."""
        given = keyed(
            {"name": value} if isinstance(value, str) else value, cls.model_fields, "field"
        )
        return {"range": "ranged"} | given if _shoots(given.get("name")) else given

    @model_serializer(mode="wrap")
    def _with_range(self, dump: SerializerFunctionWrapHandler) -> Any:
        # Left out as a default, a bow's `melee` would be read back as `ranged`.
        return dump(self) | ({"range": self.range} if _shoots(self.name) else {})


def _also(words: Mapping[str, str]) -> BeforeValidator:
    return BeforeValidator(lambda word: words.get(keyword(str(word)), word))


class Suit(Model):
    material: Annotated[Material, Keyword, _also(_MATERIALS)] = Field(
        description="What it is made of, which sets the number of dice (E4)."
    )
    coverage: Annotated[Coverage, Keyword, _also(_COVERAGES)] = Field(
        description="How much of the body it covers, which sets the size of the dice."
    )
    bonus: Annotated[int, between(0, limits.DICE - 3)] = Field(
        default=0, description="Extra dice, for fine work or magic."
    )


def _layer(value: object) -> Suit | str:
    if isinstance(value, Mapping):
        given = {keyword(str(key)): keyword(str(entry)) for key, entry in value.items()}
        if outfit := _OUTFITS.get(given.get("material", "")):
            if given.keys() - {"material", "coverage"} or given.get("coverage") in (
                "piecemeal",
                *_COVERAGES,
            ):
                raise BadInput(f"The text makes this {outfit}. For anything else, give its dice.")
            return outfit
    if isinstance(value, Mapping | Suit):
        return Suit.read(value)
    if isinstance(value, str) and not re.search(r"\d", value):
        return _layer_called(value)
    return _pool(value)


def _layer_called(text: str) -> Suit | str:
    """As in "full chainmail". Where no coverage is named, it is standard."""
    words = re.sub(r"[()]", " ", keyword(without_period(text)).replace("_", " ")).split()
    words = [word for word in words if word not in ("armor", "mail", "suit", "of", "coverage")]
    if outfit := _OUTFITS.get("_".join(words)):
        return outfit
    coverage = next((word for word in words if word in (*get_args(Coverage), *_COVERAGES)), None)
    material = "_".join(word for word in words if word != coverage)
    if coverage and not material:
        raise BadInput(f"{quote(text)} is a coverage. Add a material, as in '{coverage} leather'.")
    if material not in (*get_args(Material), *_MATERIALS):
        raise BadInput(
            f"Expected dice such as 2d12, or a material with any coverage, not {quote(text)}. "
            + hint(material, get_args(Material))
        )
    return Suit.read({"material": material, "coverage": coverage or "standard"})


Layer = Annotated[
    Suit | str,
    PlainValidator(_layer, json_schema_input_type=Suit | str),
    PlainSerializer(lambda layer: layer.written() if isinstance(layer, Suit) else layer),
]


class Aura(Model):
    dice: PoolText = Field(
        description="The dice that it rolls against a melee attacker, such as `3d6`."
    )
    damage: Damage = Field(default=1, description="What it deals beyond its margin.")

    @classmethod
    def expand(cls, value: object) -> object:
        return {"dice": value} if isinstance(value, str) else value


class EchelonState(ArmedState):
    hp: Annotated[int, between(0, limits.HIT_POINTS)] | None = Field(
        default=None, description="The hit points that are left. By default they are full."
    )
    active_defenses: Count | None = Field(
        default=None,
        description="The active defenses that are left in this round. By default they are full.",
    )


class EchelonTactics(Tactics):
    distance: Annotated[Distance, Keyword] = Field(
        default="melee",
        description="How it attacks with a weapon whose range is `both`, in a fight without "
        "places.",
    )


class EchelonOrders(SurpriseOrders):
    distance: Annotated[Distance, Keyword] | None = Field(
        default=None, description="How to attack with a weapon whose range is both."
    )


class EchelonSheet(Sheet):
    bestiary = BESTIARY

    tier: Tier = Field(description="Its tier, as a number or a name (E1).")
    hp: Annotated[int, between(1, limits.HIT_POINTS)] | None = Field(
        default=None,
        description="Its full hit points. By default the house rule `hp_per_tier` gives them "
        "(E10).",
    )
    active_defenses: Count | None = Field(
        default=None,
        description="How many active defenses it has in a round. By default the house rule gives "
        "that (E6).",
    )
    natural_armor: PoolText | None = Field(
        default=None, description="The dice of its hide or scales, such as `Td8` (E4)."
    )
    aura: Aura | None = Field(
        default=None,
        description="Something around it that hurts those who attack it in melee (E9).",
    )
    armor: Annotated[tuple[Layer, ...], Listed(read=unless_none)] = Field(
        default=(), description="The layers of armor that it wears (E5)."
    )
    weapons: Annotated[
        tuple[Annotated[Weapon, BeforeValidator(Weapon.expand, Weapon | str)], ...],
        Listed(limits.WEAPONS, weapon_list),
    ] = Field(
        default=(),
        description="Its weapons, each a name or its own fields. It attacks with the first unless "
        "its tactics say otherwise.",
    )
    tactics: EchelonTactics = Field(
        default=EchelonTactics(), description="How it chooses when no person does."
    )
    state: EchelonState = Field(
        default_factory=EchelonState, description="What the fight has done to it so far."
    )

    @model_validator(mode="after")
    def _weapons_differ(self) -> Self:
        check_weapon_names((weapon.name for weapon in self.weapons), ("armor", "shield", "object"))
        return self
