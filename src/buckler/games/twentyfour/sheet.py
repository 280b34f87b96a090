"""A 24-System combatant as it is written in a file, and the orders for one attack."""

from collections.abc import Container, Iterator, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator, model_validator

from buckler import limits
from buckler.core.fields import (
    Count,
    Keyword,
    Listed,
    Model,
    Name,
    Switch,
    as_switch,
    as_whole,
    between,
    keyed,
    name,
    notation,
    unless_none,
    weapon_list,
    whole,
    without_period,
)
from buckler.core.memo import recent
from buckler.core.sheet import Sheet, SurpriseOrders, Tactics, check_weapon_names
from buckler.core.weapons import ArmedState, BaseWeapon
from buckler.core.words import choose, hint, keyword, quote
from buckler.errors import BadInput
from buckler.games.twentyfour import catalogue
from buckler.games.twentyfour.bestiary import BESTIARY
from buckler.games.twentyfour.body import Limb, Place
from buckler.games.twentyfour.skills import RANKS

Style = Literal["focused", "wild", "full"]
Cover = Literal["none", "obstacle", "structure", "total"]
Concealment = Literal["none", "light", "heavy"]
Property = Literal["none", "precision", "chopping", "crushing"]
ArmorName = Literal["none", "light", "medium", "heavy"]
Condition = Literal["prone", "grabbed", "stunned", "disoriented", "blind", "bleeding"]
Trait = Literal["evasive", "tough", "unbowed", "guarded_swing", "acrobatic"]
ManeuverName = Literal["shove", "grapple", "break_free", "reposition", "break_cover"]
Called = Annotated[Literal["none", Place], Keyword]
Conditions = Annotated[tuple[Annotated[Condition, Keyword], ...], Listed(read=unless_none)]
Traits = Annotated[tuple[Annotated[Trait, Keyword], ...], Listed(read=unless_none)]
Positive = Annotated[int, between(1)]
_BARE_NAMES = (*catalogue.WEAPONS, *catalogue.SHOOTERS)
_ITEMS = ("armor", "shield", "object")


def _skill(value: object) -> int | str:
    if as_whole(value) is not None or not isinstance(value, str | list | tuple):
        return whole(value, 0, len(RANKS) - 1)
    dice = notation(value)
    if dice.per_tier or len(dice.fixed) != 2:
        raise BadInput(
            f"A skill is a rank from 0 to 6, or two dice and a bonus such as 2d10+4, "
            f"not {quote(value)}."
        )
    return str(dice)


def _carried(value: object) -> bool | int:
    found = False if isinstance(value, str) and keyword(value) == "none" else as_switch(value)
    if found is None and as_whole(value) is None:
        raise BadInput(f"Expected true, false or an integrity, not {quote(value)}.")
    return whole(value, 0, limits.NUMBER) if found is None else found


def _catalogued(typed: object, among: Container[str] = catalogue.WEAPONS) -> str | None:
    found = keyword(without_period(typed)).replace("_", "") if isinstance(typed, str) else None
    return found if found and found in among else None


class OnCrit(Model):
    """T12: what a weapon's critical hits do, in place of the usual extra wounds."""

    condition: Annotated[Condition, Keyword] | None = None
    extra: Count = 0
    stamina: Count | None = None

    @classmethod
    def expand(cls, value: object) -> object:
        return {"condition": value} if isinstance(value, str) else value

    def shorthand(self) -> str | dict[str, Any]:
        written = self.written()
        return str(self.condition) if list(written) == ["condition"] else written or {"extra": 0}


class Weapon(BaseWeapon):
    hands: Annotated[int, between(0, 2)] = 1
    wounds: Count = 1
    property: Annotated[Property, Keyword] = "none"
    parry: Switch = False
    range: Annotated[Literal["melee", "ranged"], Keyword] = "melee"
    integrity: Positive = catalogue.WEAPON_INTEGRITY
    pressure: Count = 0
    leverage: Count = 0
    stamina: Count = 0
    on_crit: Annotated[OnCrit, BeforeValidator(OnCrit.expand, OnCrit | Condition)] | None = None
    reach: Switch = Field(default=False, description="Whether it guards its wielder's place.")

    @classmethod
    def expand(cls, value: object) -> object:
        if shooter := _catalogued(value, catalogue.SHOOTERS):
            return {"name": shooter, **catalogue.SHOOTERS[shooter]}
        if isinstance(value, str) and not _catalogued(value):
            raise BadInput(
                f"Unknown weapon: {quote(value)}. {hint(value, _BARE_NAMES)} "
                "For one of your own, write {name: ...}."
            )
        given = keyed(
            {"name": value} if isinstance(value, str) else value, cls.model_fields, "field"
        )
        known = _catalogued(given.get("name"))
        return catalogue.WEAPONS[known] | given | {"name": known} if known else given

    def shorthand(self) -> str | dict[str, Any]:
        """As written: only what differs from the catalogue, and the bare name if nothing does."""
        if self.name in catalogue.SHOOTERS and self == Weapon.read(self.name):
            return self.name
        usual = _usual_weapon(self.name)
        changed = {field: value for field, value in self if value != getattr(usual, field)}
        if self.on_crit:
            changed["on_crit"] = self.on_crit.shorthand()
        return (
            {"name": self.name, **changed} if changed or not _catalogued(self.name) else self.name
        )


@recent
def _usual_weapon(name: str) -> Weapon:
    return Weapon.read({"name": name})


class Armor(Model):
    converts: Count
    integrity: Positive


def _armor(value: object) -> Armor | str:
    if isinstance(value, Mapping | Armor):
        return Armor.read(value)
    value = without_period(value)
    if (
        isinstance(value, str)
        and (grade := keyword(value).removesuffix("_armor")) in catalogue.ARMOR
    ):
        return grade
    return "none" if as_switch(value) is False else choose(value, catalogue.ARMOR, "armor")


class Body(Model):
    head: Count = 3
    core: Positive = 5
    arms: Count = 2
    legs: Count = 3


class Wounds(Model):
    head: Annotated[int, between(0, 2 * limits.NUMBER)] | None = None
    core: Annotated[int, between(0, 2 * limits.NUMBER)] | None = None
    main_arm: Annotated[int, between(0, 2 * limits.NUMBER)] | None = None
    off_arm: Annotated[int, between(0, 2 * limits.NUMBER)] | None = None
    legs: Annotated[int, between(0, 2 * limits.NUMBER)] | None = None


class Held(Model):
    """The job that each limb is held for."""

    main_arm: Annotated[Literal["parry", "shield", "object", "main_arm"], Keyword] | None = None
    off_arm: Annotated[Literal["parry", "shield", "object", "off_arm"], Keyword] | None = None
    legs: Annotated[Literal["cover", "free"], Keyword] | None = None
    """Left out, this follows `hold_cover`."""


def _items(value: object) -> dict[str, object]:
    if not isinstance(value, Mapping):
        raise BadInput(f"Expected a mapping such as {{armor: 1}}, not {quote(value)}.")
    usual = {keyword(item): item for item in _ITEMS}
    items = (usual.get(keyword(item), item) for item in map(name, value))
    return keyed(value, tuple(items), "item")


class TwentyFourState(ArmedState):
    stamina: Annotated[int, between(-limits.NUMBER)] | None = None
    wounds: Wounds = Wounds()
    integrity: Annotated[dict[str, Count], BeforeValidator(_items)] = Field(default_factory=dict)
    spent: Annotated[tuple[Annotated[Limb, Keyword], ...], Listed(read=unless_none)] = ()
    held: Held = Held()
    weapon: Name | None = Field(default=None, description="The one it prefers, if that changed.")
    in_hand: Name | None = Field(
        default=None,
        description="The weapon last attacked with, if not the preferred one. It parries with it.",
    )
    cover: Annotated[Cover, Keyword] | None = Field(default=None, description="If it has changed.")
    conditions: Conditions = ()
    grabbed_by: Name | None = None
    used: Traits = ()
    attention: Switch = Field(default=True, description="Whether it can guard its place.")


class TwentyFourTactics(Tactics):
    attack: Annotated[Literal["focused", "wild", "full", "hold", "best"], Keyword] = "focused"  # type: ignore[assignment]
    called: Called = "none"


Skill = Annotated[
    int | str, PlainValidator(_skill, json_schema_input_type=Annotated[int, between(0, 6)] | str)
]
Carried = Annotated[bool | int, PlainValidator(_carried, json_schema_input_type=bool | Count)]
Worn = Annotated[
    Armor | str,
    PlainValidator(_armor, json_schema_input_type=ArmorName | Armor),
    PlainSerializer(lambda armor: armor.written() if isinstance(armor, Armor) else armor),
]
Wielded = Annotated[
    Weapon,
    PlainValidator(Weapon.read, json_schema_input_type=Literal[_BARE_NAMES] | Weapon),
    PlainSerializer(Weapon.shorthand),
]


class TwentyFourSheet(Sheet):
    bestiary = BESTIARY

    melee: Skill = 0
    ranged: Skill = 0
    athletics: Skill = 0
    stamina: Count = 3
    armor: Worn = "none"
    shield: Carried = False
    object: Carried = False
    hold_cover: Switch = False
    cover: Annotated[Cover, Keyword] = "none"
    concealment: Annotated[Concealment, Keyword] = "none"
    body: Body = Body()
    traits: Traits = ()
    immune: Conditions = ()
    weapons: Annotated[tuple[Wielded, ...], Listed(limits.WEAPONS, weapon_list)] = ()
    tactics: TwentyFourTactics = TwentyFourTactics()
    state: TwentyFourState = Field(default_factory=TwentyFourState)

    @model_validator(mode="after")
    def _weapons_differ(self) -> Self:
        check_weapon_names((weapon.name for weapon in self.weapons), _ITEMS)
        return self

    def remarks(self) -> Iterator[str]:
        for weapon in self.weapons:
            usual = _catalogued(weapon.name, catalogue.SHOOTERS)
            if usual and "range" not in weapon.model_fields_set:
                yield (
                    f"{self.name}’s {quote(weapon.name)} is a weapon of your own, and is melee. "
                    f"Give it a range, or write just {usual} for the catalogue’s."
                )


class TwentyFourOrders(SurpriseOrders):
    style: Annotated[Style, Keyword] | None = None
    called: Called | None = None
    maneuver: Annotated[ManeuverName, Keyword] | None = None
    leverage: Count = Field(default=0, description="The game master's leverage.")
    pressure: Count = Field(default=0, description="The game master's pressure.")
    cover: Annotated[Cover, Keyword] | None = Field(
        default=None, description="Against this attack only."
    )
    concealment: Annotated[Concealment, Keyword] | None = Field(
        default=None, description="Against this attack only."
    )
