"""What the sheets, house rules and orders of every game have in common."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from buckler import limits
from buckler.core.fields import Keyword, Listed, Model, Name, Note, Switch, between
from buckler.core.words import choose, keyword, quote
from buckler.errors import BadInput

Source = Literal["text", "author", "ruling"]
SOURCES: dict[Source, str] = {"text": "the text", "author": "the author", "ruling": "our ruling"}
GREEDY = "greedy"
UNARMED = "unarmed"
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
    initiative: Annotated[Literal["rolled", "listed"], Keyword] = house_rule(
        "rolled", "F1", "ruling", "Turn order: 2d12 + initiative once a fight, or the file's order."
    )
    max_rounds: Annotated[int, between(1, limits.ROUNDS)] = house_rule(
        100, "F5", "ruling", "An unattended fight stops, unfinished, after this many rounds."
    )

    def in_force(self) -> list[RuleInForce]:
        values, defaults = self.model_dump(mode="json"), type(self)().model_dump(mode="json")
        listing = []
        for name, field in type(self).model_fields.items():
            origin: Any = field.json_schema_extra or {"rule": "", "source": "ruling"}
            listing.append(
                RuleInForce(
                    name, values[name], defaults[name], meaning=field.description or "", **origin
                )
            )
        return listing


class Tactics(Model):
    """F6: the choices that a combatant makes when no person does."""

    target: Annotated[Literal["first", "weakest", "random"], Keyword] = "first"
    weapon: Name | None = None
    defense: Annotated[tuple[Name, ...], Listed()] = (GREEDY,)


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
    for index, name in enumerate(names):
        if keyword(name) in _RESERVED:
            raise BadInput(f"A weapon can't be called {quote(name)}.", "weapons", index)
        if keyword(name) in seen:
            raise BadInput(f"Two weapons are called {quote(name)}.", "weapons", index)
        seen.add(keyword(name))


def kind_of(defense: str) -> str:
    """`active:sword` is of the kind `active`. Most defenses are a kind of their own."""
    return defense.partition(":")[0]


def read_priority(entries: Sequence[str], defenses: Sequence[str]) -> tuple[str, ...] | None:
    """F6: a list of defenses, or of kinds of them, in their one spelling. None is `greedy`."""
    known = dict.fromkeys([GREEDY, *map(kind_of, defenses), *defenses])
    tidy = (":".join(part.strip() for part in entry.split(":", 1)) for entry in entries)
    priority = tuple(choose(entry, known, "defense") for entry in tidy)
    if GREEDY not in priority:
        return priority
    if len(priority) > 1:
        raise BadInput("'greedy' stands alone: it can't be part of a priority list.")
    return None
