"""What the sheets of every game have in common."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, PlainSerializer, model_validator

from buckler import limits
from buckler.core.fields import (
    Keyword,
    Listed,
    Model,
    Name,
    Note,
    Switch,
    between,
    keyed,
    unless_none,
)
from buckler.core.tactics import Tactics
from buckler.core.words import choose, keyword, quote
from buckler.errors import BadInput, under

UNARMED = "unarmed"
OF_THE_TABLE = {
    "hidden", "mask", "own_conditions", "initiative_total", "table_id", "copy_of", "public_number",
}  # fmt: skip
"""The fields that a table keeps beside a combatant's sheet."""
_PERSONAL = {"name", "side", "count", "notes", "fled", "at", "state", *OF_THE_TABLE}


class SheetState(Model):
    """The base of a sheet's `state`, in a game where one can be caught out."""

    unaware: Switch = Field(
        default=False, description="It can't choose a defense until its own turn starts (F4)."
    )
    helpless: Switch = Field(
        default=False,
        description="It can't choose a defense and takes no turns, until the game master ends "
        "that (F4).",
    )


class OwnCondition(Model):
    """One of the game master's own. The table counts it down, and it changes no number."""

    name: Name = Field(
        description="What it is called. The name of one of the game's own conditions gives that "
        "condition."
    )
    note: Note = Field(default="", description="What it does, in your own words.")
    rounds: Annotated[int, between(1, limits.ROUNDS)] | None = Field(
        default=None,
        description="For how many of its bearer's turns it lasts. It ends as the last of them "
        "ends.",
    )
    until: (
        Annotated[Literal["next_turn_starts", "next_turn_ends", "this_turn_ends"], Keyword] | None
    ) = Field(
        default=None,
        description="The moment at which it ends, in place of `rounds`. With neither, it lasts "
        "until you end it.",
    )
    whose: Name | None = Field(
        default=None,
        description="Whose turns are counted, if not its bearer's. `rounds` then counts the "
        "starts of that one's turns.",
    )
    hidden: Switch = Field(default=False, description="Whether it is kept secret from the players.")

    @classmethod
    def expand(cls, value: object) -> object:
        return {"name": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _one_end(self) -> Self:
        if self.rounds and self.until:
            raise BadInput("Give a number of rounds or a turn to last until, not both.", "until")
        if self.whose and not self.rounds and not self.until:
            raise BadInput("Say how long it lasts, in rounds or until a turn.", "until")
        return self


class Mask(Model):
    """What the players are told in place of a combatant's own name, side and weapons."""

    name: Name = Field(
        description="The name that the players see. `mask: Stranger` is short for giving only this."
    )
    side: Name | None = Field(
        default=None,
        description="The side that they see. By default it is foes, unless its real side is "
        "theirs.",
    )
    weapons: dict[Name, Name] = Field(
        default_factory=dict,
        description="The name that they see for each weapon, by its real name. Other weapons go "
        "unnamed.",
    )

    @classmethod
    def expand(cls, value: object) -> object:
        return {"name": value} if isinstance(value, str) else value

    def shorthand(self) -> str | dict[str, Any]:
        return self.written() if self.side or self.weapons else self.name


class Sheet(Model):
    bestiary: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    """The game's creatures by name, each as a file would write it."""

    name: Name = Field(description="Its name, which no other combatant may have.")
    side: Name = Field(
        description="Its side. Everybody on another side is an enemy, unless the two are allied."
    )
    count: Annotated[int, between(1, limits.COMBATANTS)] = Field(
        default=1, description="How many there are. Two or more are numbered, as Wolf 1 and Wolf 2."
    )
    initiative: Annotated[int, between(-limits.NUMBER)] = Field(
        default=0, description="Its bonus to the roll for initiative (F1)."
    )
    attacks: Annotated[int, between(1, limits.ATTACKS)] = Field(
        default=1, description="How many attacks it makes in a turn."
    )
    notes: Note = Field(default="", description="Any text, for the game master alone.")
    hidden: Switch = Field(
        default=False, description="Whether it is hidden from the players at the table."
    )
    mask: (
        Annotated[Mask, BeforeValidator(Mask.expand, Mask | str), PlainSerializer(Mask.shorthand)]
        | None
    ) = Field(
        default=None, description="What the players see in place of its name, side and weapons."
    )
    initiative_total: Annotated[int, between(-limits.FIGHTS, limits.FIGHTS)] | None = Field(
        default=None,
        description="Its initiative as it was already rolled, with the bonus. It then doesn't "
        "roll.",
    )
    table_id: Name | None = Field(
        default=None,
        description="A download writes this, so that the table knows the combatant again under "
        "any name.",
    )
    copy_of: Name | None = Field(
        default=None,
        description="A download writes this: its name without the number that the table gave it.",
    )
    public_number: Annotated[int, between(0, limits.FIGHTS)] | None = Field(
        default=None,
        description="A download writes this: its number among those of its kind whom the players "
        "have seen, or 0.",
    )
    fled: Switch = Field(default=False, description="Whether it has fled, and so takes no part.")
    at: Name | None = Field(
        default=None,
        description="The place where it stands. Everybody needs one if the fight has places (F10).",
    )
    # It is never written, so that what is saved outlasts a change to the bestiary.
    creature: Name | None = Field(
        default=None,
        exclude=True,
        description="A name from `buckler bestiary`. That creature fills in the fields that you "
        "don't give, `name` too. A list that you give replaces the creature's whole "
        "list.",
    )
    own_conditions: Annotated[
        tuple[
            Annotated[OwnCondition, BeforeValidator(OwnCondition.expand, OwnCondition | str)], ...
        ],
        Listed(read=unless_none),
    ] = Field(
        default=(),
        description="Your own conditions, such as `blessed`. The table counts them down, and they "
        "change no number.",
    )
    tactics: Tactics = Field(default=Tactics(), description="How it chooses when no person does.")
    state: Model = Field(
        default=Model(),
        description="What the fight has done to it so far. Each game has its own fields for this.",
    )

    @classmethod
    def expand(cls, value: object) -> object:
        given = keyed(value, cls.model_fields, "field")
        if "creature" not in given:
            return given
        with under("creature"):
            if not cls.bestiary:
                raise BadInput("This game has no bestiary.")
            kind = choose(given["creature"], cls.bestiary, "creature")
        sheet = {"name": kind, **cls.bestiary[kind]}
        for field, own in given.items():
            usual = sheet.get(field)
            if isinstance(own, Mapping) and isinstance(usual, Mapping):
                named = set(map(keyword, map(str, own)))
                own = {**{part: usual[part] for part in usual if part not in named}, **own}
            elif cls.model_fields[field].default is None and keyword(str(own)) == "none":
                own = None
            sheet[field] = own
        return sheet

    def remarks(self) -> Iterable[str]:
        """What is legal in it but may not be what its writer meant, for when a file is read."""
        return ()

    def likeness(self) -> str:
        """The same for sheets that differ only in who they are and how they stand."""
        return self.model_dump_json(exclude=_PERSONAL) + " placed" * (self.at is not None)

    @model_validator(mode="after")
    def _names_fit(self) -> Self:
        if self.count > 1 and len(f"{self.name} {self.count}") > limits.NAME_LENGTH:
            raise BadInput(
                f"With its number this is past the limit of {limits.NAME_LENGTH} characters.",
                "name",
            )
        return self


def check_weapon_names(names: Iterable[str], reserved: Sequence[str] = ()) -> None:
    """`reserved` are the names of the game's other items."""
    seen = set()
    for index, weapon in enumerate(names):
        if keyword(weapon) in (UNARMED, *reserved):
            raise BadInput(f"A weapon can't be called {quote(weapon)}.", "weapons", index)
        if keyword(weapon) in seen:
            raise BadInput(f"Two weapons are called {quote(weapon)}.", "weapons", index)
        seen.add(keyword(weapon))
