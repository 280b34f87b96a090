"""What the sheets, house rules and orders of every game have in common."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self, get_args

from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator, model_validator

from buckler import limits
from buckler.core.fields import (
    Keyword,
    Listed,
    Model,
    Name,
    Note,
    Switch,
    as_switch,
    as_whole,
    between,
    keyed,
    name,
    split,
    unless_none,
    whole,
)
from buckler.core.words import choose, keyword, quote, spoken
from buckler.errors import BadInput, under

Source = Literal["text", "author", "ruling"]
SOURCES: dict[Source, str] = {"text": "the text", "author": "the author", "ruling": "our ruling"}
BEST, GREEDY = "best", "greedy"
UNARMED, HALF = "unarmed", "half"
Initiative = Annotated[Literal["rolled", "listed", "each_round"], Keyword]
OF_THE_TABLE = {
    "hidden", "mask", "own_conditions", "initiative_total", "table_id", "copy_of", "public_number",
}  # fmt: skip
"""The fields that a table keeps beside a combatant's sheet."""
_PERSONAL = {"name", "side", "count", "notes", "fled", "at", "state", *OF_THE_TABLE}


def house_rule(default: object, rule: str, source: Source, meaning: str) -> Any:
    """A field of `HouseRules`, with its rule's number and who decided its default.

    The `source` is `"text"` for the game's text, `"author"` for what its author says elsewhere,
    or `"ruling"` for your own decision.
    """
    return Field(default, description=meaning, json_schema_extra={"rule": rule, "source": source})


class RuleInForce(NamedTuple):
    name: str
    value: Any
    default: Any
    rule: str
    source: Source
    meaning: str


class HouseRules(Model):
    """The numbers and choices in a game's rules that a file may change.

    Declare each with `house_rule`.
    """

    initiative: Initiative = house_rule(
        "rolled",
        "F1",
        "ruling",
        "Turn order: 2d12 + initiative, once a fight or each round; or the file's order.",
    )
    max_rounds: Annotated[int, between(1, limits.ROUNDS)] = house_rule(
        100, "F5", "ruling", "An unattended fight stops, unfinished, after this many rounds."
    )

    def in_force(self) -> list[RuleInForce]:
        values, defaults = self.model_dump(mode="json"), type(self)().model_dump(mode="json")
        listing = []
        for rule, field in type(self).model_fields.items():
            origin: Any = field.json_schema_extra or {"rule": "", "source": "ruling"}
            listing.append(
                RuleInForce(
                    rule, values[rule], defaults[rule], meaning=field.description or "", **origin
                )
            )
        return listing


Targeting = Literal["focus", "first", "weakest", "random"]


def _target(value: object) -> str | tuple[str, ...]:
    if isinstance(value, str) and keyword(value) in get_args(Targeting):
        return keyword(value)
    names = tuple(map(name, split(value)))
    if not 0 < len(names) <= limits.COMBATANTS:
        raise BadInput(f"Give {', '.join(get_args(Targeting))}, or some enemies' names.")
    return names


def _half_or(least: int, most: int) -> PlainValidator:
    def read(value: object) -> int | str:
        if isinstance(value, str) and as_whole(value) is None:
            if keyword(value) != HALF:
                raise BadInput(f"Expected a whole number or 'half', not {quote(value)}.")
            return HALF
        return whole(value, least, most)

    return PlainValidator(
        read, json_schema_input_type=Annotated[int, between(least, most)] | Literal["half"]
    )


class Morale(Model):
    """F9: when a combatant flees. Any one of these is enough."""

    health: Annotated[int | str, _half_or(0, limits.HIT_POINTS)] | None = Field(
        default=None, description="It flees at this health or less. `half` is rounded down."
    )
    fallen: Annotated[int | str, _half_or(1, limits.COMBATANTS)] | None = Field(
        default=None,
        description="It flees once so many of its side are out or have fled. `half` is rounded up.",
    )
    leader: Name | None = Field(
        default=None, description="It flees once this combatant is out or has fled."
    )


def _morale(value: object) -> Morale | None:
    """`never` lets one sheet stand firm where the file's own tactics have everyone flee."""
    if isinstance(value, str | bool) and (
        as_switch(value) is False or keyword(str(value)) in ("never", "none")
    ):
        return None
    found = None if value is None else Morale.read(value)
    return found if found and found.written() else None


Move = Literal["advance", "charge", "hold"]


class Tactics(Model):
    """F6: the choices that a combatant makes when no person does."""

    target: Annotated[
        str | tuple[str, ...],
        PlainValidator(_target, json_schema_input_type=Targeting | str | list[str]),
        PlainSerializer(lambda target: target if isinstance(target, str) else list(target)),
    ] = Field(
        default="focus",
        description="Whom it attacks: the enemy that a rule picks, or the first that it can from "
        "a list of names (F6).",
    )
    weapon: Name | None = Field(
        default=None,
        description="The weapon to attack with. If that can't be used, the first usable one on "
        "the sheet is.",
    )
    attack: Annotated[Literal["usual", "best"], Keyword] = Field(
        default="usual",
        description="`best` chooses each attack so as to win (F7), and `usual` attacks by habit.",
    )
    defense: Annotated[tuple[Name, ...], Listed()] = Field(
        default=(BEST,),
        description="`best` defends to win (F7), and `greedy` takes what costs least now. A list "
        "of defenses takes the first that is legal.",
    )
    move: Annotated[Move, Keyword] = Field(
        default="advance",
        description="When it steps, in a fight with places (F10). `advance` steps toward enemies "
        "that are out of reach, `charge` also pushes through guards, and `hold` never "
        "steps.",
    )
    flee: Annotated[
        Morale | None, BeforeValidator(_morale, json_schema_input_type=Morale | Literal["never"])
    ] = Field(default=None, description="When it runs away (F9). By default it never does.")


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


class Orders(Model):
    """What a person says about one attack, over the attacker's tactics.

    Each field of a subclass becomes a flag of `odds`, `advise` and `sweep`, a box at the table
    and a field of the HTTP API.
    """

    for_steps: ClassVar[tuple[str, ...]] = ()
    """Those that bear on the roll for a contested step. A step takes no others."""

    weapon: Name | None = Field(default=None, description="The weapon to attack with.")


class SurpriseOrders(Orders):
    """F4: orders in a game where a defender can be caught out."""

    unaware: Switch | None = Field(
        default=None, description="Whether the defender is caught unaware by this one attack."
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


def kind_of(defense: str) -> str:
    """`active:sword` is of the kind `active`. Most defenses are a kind of their own."""
    return defense.partition(":")[0]


def read_priority(
    entries: Sequence[str], defenses: Sequence[str], what: str = "defense"
) -> tuple[str, ...] | None:
    """F6: a list of defenses, or of kinds of them, in their one spelling.

    None is `greedy` or `best`, which stand alone. `what` names an entry in an error.
    """
    known = dict.fromkeys([BEST, GREEDY, *map(kind_of, defenses), *defenses])
    tidy = (":".join(part.strip() for part in entry.split(":", 1)) for entry in entries)
    # A defense can also be typed as it is printed.
    printed = {keyword(spoken(each)): each for each in defenses}
    priority = tuple(choose(printed.get(keyword(each), each), known, what) for each in tidy)
    alone = next((word for word in (BEST, GREEDY) if word in priority), None)
    if alone and len(priority) > 1:
        raise BadInput(f"'{alone}' stands alone: it can't be part of a priority list.")
    return None if alone else priority
