"""The strip of places, with a token for everyone who is in view."""

from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple

from pydantic import BaseModel, Field

from buckler.core import reach, steps
from buckler.core.position import Position
from buckler.table.support import Condition


class Stance(NamedTuple):
    engaged: bool = False
    on_guard: bool = False


class Token(BaseModel, frozen=True):
    """A combatant on the strip."""

    name: str = Field(description="Its name, as among the combatants.")
    hue: int = Field(description="The number of its side's color.")
    current: bool = Field(description="Whether it has the turn.")
    status: str = Field(description="`out`, `fled`, or nothing.")
    relations: tuple[str, ...] = Field(description="Each in words, such as `grabbed by Wolf`.")
    engaged: bool = Field(default=False, description="Whether an able enemy is at its place.")
    on_guard: bool = Field(default=False, description="Whether it contests a step into its place.")


class Place(BaseModel, frozen=True):
    """One place of the line."""

    name: str = Field(description="What it is called.")
    tokens: tuple[Token, ...] = Field(description="Those who are there.")


def stances(now: Position) -> list[Stance]:
    """Each combatant's. In a crowd most are alike, and the rules are asked once for each sort."""
    if not now.places:
        return [Stance()] * len(now.combatants)
    known, found = dict[Hashable, Stance](), []
    for index, who in enumerate(now.combatants):
        sort = who.at, who.side, who.fled, who.fighter, who.state
        if sort not in known:
            there = not who.fled and not who.is_out
            both = (reach.is_engaged(now, index), steps.on_guard(now, index)) if there else ()
            known[sort] = Stance(*both)
        found.append(known[sort])
    return found


def strip(now: Position, tokens: Mapping[int, Token]) -> list[Place]:
    """The places with these tokens, which are given by their combatants' indexes."""
    there, stood = {place: list[Token]() for place in now.places}, stances(now)
    for index, token in sorted(tokens.items(), key=lambda pair: (bool(pair[1].status), pair[0])):
        if at := now.combatants[index].at:
            there[at].append(token.model_copy(update=stood[index]._asdict()))
    return [Place(name=place, tokens=tuple(them)) for place, them in there.items()]


def relations_in_words(conditions: Iterable[Condition]) -> tuple[str, ...]:
    return tuple(f"{each.name} by {each.by}" for each in conditions if each.by)
