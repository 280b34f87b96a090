"""What the sheets, house rules and orders of every game have in common."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Literal, NamedTuple, Self, get_args

from pydantic import Field, PlainSerializer, PlainValidator, model_validator

from buckler import limits
from buckler.core.fields import Keyword, Listed, Model, Name, Note, Switch, between, name, split
from buckler.core.words import choose, keyword, quote
from buckler.errors import BadInput

Source = Literal["text", "author", "ruling"]
SOURCES: dict[Source, str] = {"text": "the text", "author": "the author", "ruling": "our ruling"}
BEST, GREEDY = "best", "greedy"
UNARMED = "unarmed"
Initiative = Annotated[Literal["rolled", "listed", "each_round"], Keyword]
_PERSONAL = {"name", "side", "count", "notes", "hidden", "fled", "state"}
_RESERVED = ("armor", "shield", "object", UNARMED)


def house_rule(default: object, rule: str, source: Source, meaning: str) -> Any:
    """A field of `HouseRules`, with its rule's number and who decided its default."""
    return Field(default, description=meaning, json_schema_extra={"rule": rule, "source": source})


class RuleInForce(NamedTuple):
    name: str
    value: Any
    default: Any
    rule: str
    source: Source
    meaning: str


class HouseRules(Model):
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


class Tactics(Model):
    """F6: the choices that a combatant makes when no person does."""

    target: Annotated[
        str | tuple[str, ...],
        PlainValidator(_target, json_schema_input_type=Targeting | str | list[str]),
        PlainSerializer(lambda target: target if isinstance(target, str) else list(target)),
    ] = "focus"
    weapon: Name | None = None
    attack: Annotated[Literal["usual", "best"], Keyword] = "usual"
    defense: Annotated[tuple[Name, ...], Listed()] = (BEST,)


class SheetState(Model):
    """F4: the part of a sheet's `state` that both games have."""

    unaware: Switch = False
    helpless: Switch = False


class Orders(Model):
    """What the game master says about one attack, over the attacker's tactics."""

    weapon: Name | None = None


class SurpriseOrders(Orders):
    """F4: orders in a game where a defender can be caught out."""

    unaware: Switch | None = Field(default=None, description="Of this attack only.")


class Sheet(Model):
    name: Name
    side: Name
    count: Annotated[int, between(1, limits.COMBATANTS)] = 1
    initiative: Annotated[int, between(-limits.NUMBER)] = 0
    attacks: Annotated[int, between(1, limits.ATTACKS)] = 1
    notes: Note = ""
    hidden: Switch = Field(default=False, description="From the players, at the table.")
    fled: Switch = Field(default=False, description="It takes no part.")
    tactics: Tactics = Tactics()
    state: Model = Model()
    """Each game narrows this to its own fields."""

    def likeness(self) -> str:
        """The same for sheets that differ only in who they are and how they stand."""
        return self.model_dump_json(exclude=_PERSONAL)

    @model_validator(mode="after")
    def _names_fit(self) -> Self:
        if self.count > 1 and len(f"{self.name} {self.count}") > limits.NAME_LENGTH:
            raise BadInput(
                f"With its number this is past the limit of {limits.NAME_LENGTH} characters.",
                "name",
            )
        return self


def check_weapon_names(names: Iterable[str]) -> None:
    seen = set()
    for index, weapon in enumerate(names):
        if keyword(weapon) in _RESERVED:
            raise BadInput(f"A weapon can't be called {quote(weapon)}.", "weapons", index)
        if keyword(weapon) in seen:
            raise BadInput(f"Two weapons are called {quote(weapon)}.", "weapons", index)
        seen.add(keyword(weapon))


def kind_of(defense: str) -> str:
    """`active:sword` is of the kind `active`. Most defenses are a kind of their own."""
    return defense.partition(":")[0]


def read_priority(entries: Sequence[str], defenses: Sequence[str]) -> tuple[str, ...] | None:
    """F6: a list of defenses, or of kinds of them, in their one spelling.

    None is `greedy` or `best`, which stand alone.
    """
    known = dict.fromkeys([BEST, GREEDY, *map(kind_of, defenses), *defenses])
    tidy = (":".join(part.strip() for part in entry.split(":", 1)) for entry in entries)
    priority = tuple(choose(entry, known, "defense") for entry in tidy)
    alone = next((word for word in (BEST, GREEDY) if word in priority), None)
    if alone and len(priority) > 1:
        raise BadInput(f"'{alone}' stands alone: it can't be part of a priority list.")
    return None if alone else priority
