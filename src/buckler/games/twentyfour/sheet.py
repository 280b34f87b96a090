"""A 24-System combatant as it is written in a file."""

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
from buckler.core.sheet import Sheet, check_weapon_names
from buckler.core.tactics import Tactics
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

    condition: Annotated[Condition, Keyword] | None = Field(
        default=None,
        description="The condition that a critical hit gives. `on_crit: prone` is short for "
        "giving only this.",
    )
    extra: Count = Field(
        default=0,
        description="The extra wounds for each crit level, in place of the house rule "
        "`crit_wounds`.",
    )
    stamina: Count | None = Field(
        default=None,
        description="The stamina that a critical hit drains, in place of the weapon's own.",
    )

    @classmethod
    def expand(cls, value: object) -> object:
        return {"condition": value} if isinstance(value, str) else value

    def shorthand(self) -> str | dict[str, Any]:
        written = self.written()
        return str(self.condition) if list(written) == ["condition"] else written or {"extra": 0}


class Weapon(BaseWeapon):
    hands: Annotated[int, between(0, 2)] = Field(
        default=1, description="How many arms it takes. A bite takes none."
    )
    wounds: Count = Field(default=1, description="The wounds that a hit deals.")
    property: Annotated[Property, Keyword] = Field(
        default="none",
        description="What it does on a critical hit (T9). Precision drains stamina, chopping "
        "doubles the wear, and crushing gets past armor.",
    )
    parry: Switch = Field(
        default=False, description="Whether an attack with it leaves its arms ready to parry (T5)."
    )
    range: Annotated[Literal["melee", "ranged"], Keyword] = Field(
        default="melee", description="Whether it makes melee attacks or ranged ones."
    )
    integrity: Positive = Field(
        default=catalogue.WEAPON_INTEGRITY, description="How much wear it can take."
    )
    pressure: Count = Field(default=0, description="What it adds to the DC of its own attacks.")
    leverage: Count = Field(
        default=0, description="The leverage that it gives its own attacks (T1)."
    )
    stamina: Count = Field(
        default=0, description="The stamina that a hit drains from the defender."
    )
    on_crit: Annotated[OnCrit, BeforeValidator(OnCrit.expand, OnCrit | Condition)] | None = Field(
        default=None,
        description="What its critical hits do, in place of the usual extra wounds (T12).",
    )
    reach: Switch = Field(
        default=False,
        description="Whether it guards its wielder's place against those who step in (T15).",
    )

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
    converts: Count = Field(description="How many wounds of a hit it turns into lost stamina.")
    integrity: Positive = Field(description="How much wear it can take.")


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
    head: Count = Field(
        default=3,
        description="The wounds at which the head stops working. 0 means that it has no such "
        "track.",
    )
    core: Positive = Field(default=5, description="The wounds at which it is dying.")
    arms: Count = Field(
        default=2,
        description="The wounds at which an arm stops working. 0 means that it has no arms.",
    )
    legs: Count = Field(
        default=3,
        description="The wounds at which the legs stop working. 0 means that they always work.",
    )


class Wounds(Model):
    head: Annotated[int, between(0, 2 * limits.NUMBER)] | None = Field(
        default=None, description="Wounds to the head."
    )
    core: Annotated[int, between(0, 2 * limits.NUMBER)] | None = Field(
        default=None, description="Wounds to the core."
    )
    main_arm: Annotated[int, between(0, 2 * limits.NUMBER)] | None = Field(
        default=None, description="Wounds to the main arm."
    )
    off_arm: Annotated[int, between(0, 2 * limits.NUMBER)] | None = Field(
        default=None, description="Wounds to the off arm."
    )
    legs: Annotated[int, between(0, 2 * limits.NUMBER)] | None = Field(
        default=None, description="Wounds to the legs."
    )


class Held(Model):
    """The job that each limb is held for."""

    main_arm: Annotated[Literal["parry", "shield", "object", "main_arm"], Keyword] | None = Field(
        default=None, description="The defense that the main arm is held for."
    )
    off_arm: Annotated[Literal["parry", "shield", "object", "off_arm"], Keyword] | None = Field(
        default=None, description="The defense that the off arm is held for."
    )
    legs: Annotated[Literal["cover", "free"], Keyword] | None = Field(
        default=None,
        description="Whether the legs are held for cover. By default they follow `hold_cover`.",
    )


def _items(value: object) -> dict[str, object]:
    if not isinstance(value, Mapping):
        raise BadInput(f"Expected a mapping such as {{armor: 1}}, not {quote(value)}.")
    usual = {keyword(item): item for item in _ITEMS}
    items = (usual.get(keyword(item), item) for item in map(name, value))
    return keyed(value, tuple(items), "item")


class TwentyFourState(ArmedState):
    stamina: Annotated[int, between(-limits.NUMBER)] | None = Field(
        default=None,
        description="The stamina that is left, which may be as low as the floor. By default it is "
        "full.",
    )
    wounds: Wounds = Field(default=Wounds(), description="The wounds on each track.")
    integrity: Annotated[dict[str, Count], BeforeValidator(_items)] = Field(
        default_factory=dict,
        description="What is left of its `armor`, `shield`, `object` or `cover`, or of a weapon "
        "by its name. Beside a weapon called cover, write `the cover`.",
    )
    spent: Annotated[tuple[Annotated[Limb, Keyword], ...], Listed(read=unless_none)] = Field(
        default=(), description="The limbs that are spent (T5)."
    )
    held: Held = Field(default=Held(), description="The job that each limb is held for (T5).")
    weapon: Name | None = Field(
        default=None,
        description="The weapon that it now prefers, if that has changed in the fight.",
    )
    in_hand: Name | None = Field(
        default=None,
        description="The weapon that it last attacked with, if that wasn't the preferred one. It "
        "parries with this.",
    )
    cover: Annotated[Cover, Keyword] | None = Field(
        default=None, description="Its cover now, if that has changed in the fight."
    )
    conditions: Conditions = Field(
        default=(), description="The conditions that it has (T11). For a grab, give `grabbed_by`."
    )
    grabbed_by: Name | None = Field(
        default=None, description="The name of the combatant who holds it."
    )
    used: Traits = Field(default=(), description="Its once-a-fight traits that are used up (T13).")
    attention: Switch = Field(
        default=True, description="Whether it still has the attention to guard its place (T15)."
    )


class TwentyFourTactics(Tactics):
    attack: Annotated[Literal["focused", "wild", "full", "hold", "best"], Keyword] = Field(  # type: ignore[assignment]
        default="focused",
        description="The style of its attacks (T8). `hold` makes none, and `best` chooses each "
        "attack so as to win (F7).",
    )
    called: Called = Field(
        default="none", description="The part of the body at which it aims every attack."
    )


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

    melee: Skill = Field(
        default=0,
        description="Its Melee skill, for melee attacks and parries: a rank, or two dice and a "
        "bonus such as `2d10+4` (T1).",
    )
    ranged: Skill = Field(
        default=0, description="Its Ranged skill, for ranged attacks, written in the same way."
    )
    athletics: Skill = Field(
        default=0,
        description="Its Athletics skill, for dodges, shoves and steps, written in the same way.",
    )
    stamina: Count = Field(default=3, description="Its full stamina (T4).")
    armor: Worn = Field(default="none", description="The armor that it wears (T8).")
    shield: Carried = Field(
        default=False,
        description="Whether it has a shield. A number gives it one of that integrity.",
    )
    object: Carried = Field(
        default=False,
        description="Whether it holds something to block with, such as a stool. A number gives "
        "that its integrity.",
    )
    hold_cover: Switch = Field(
        default=False,
        description="Whether it commits its legs to its cover in each turn, for a higher DC (T5).",
    )
    cover: Annotated[Cover, Keyword] = Field(
        default="none", description="What it stands behind (T7)."
    )
    concealment: Annotated[Concealment, Keyword] = Field(
        default="none", description="How much smoke, darkness or foliage is around it (T7)."
    )
    body: Body = Field(default=Body(), description="The mark of each of its tracks (T3).")
    traits: Traits = Field(default=(), description="Its traits (T13).")
    immune: Conditions = Field(default=(), description="The conditions that it can't be given.")
    weapons: Annotated[tuple[Wielded, ...], Listed(limits.WEAPONS, weapon_list)] = Field(
        default=(),
        description="Its weapons, each a name from the catalogue or its own fields. It prefers "
        "the first unless its tactics say otherwise.",
    )
    tactics: TwentyFourTactics = Field(
        default=TwentyFourTactics(), description="How it chooses when no person does."
    )
    state: TwentyFourState = Field(
        default_factory=TwentyFourState, description="What the fight has done to it so far."
    )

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
