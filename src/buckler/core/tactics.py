"""The tactics that every game has, and how a list of defenses is read."""

from collections.abc import Sequence
from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator

from buckler import limits
from buckler.core.fields import (
    Keyword,
    Listed,
    Model,
    Name,
    as_switch,
    as_whole,
    between,
    name,
    split,
    whole,
)
from buckler.core.words import choose, keyword, quote, spoken
from buckler.errors import BadInput

BEST, GREEDY = "best", "greedy"
HALF = "half"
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
