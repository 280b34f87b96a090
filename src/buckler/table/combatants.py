"""Combatants to and from plain data, with their fighters kept from one action to the next."""

import json
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from buckler import limits
from buckler.core.combatant import Combatant
from buckler.core.game import Game
from buckler.core.rules import HouseRules
from buckler.core.sheet import OF_THE_TABLE, Sheet
from buckler.errors import under
from buckler.table.log import Line


def spelled_out(sheet: Sheet) -> dict[str, Any]:
    """A sheet with its defaults filled in, so that a later change of default can't alter it."""
    kept_apart = {"count", "fled", "state", *OF_THE_TABLE}
    return sheet.model_dump(mode="json", exclude=kept_apart, exclude_none=True)


def from_sheet(game: Game, rules: HouseRules, sheet: Mapping[str, Any]) -> Combatant:
    """One fresh combatant, from a sheet without `count` or `state`."""
    at = sheet.get("at")
    # The fighter is the same at any place, so that a step loses nothing that is known of it.
    who = _fresh(game, rules, json.dumps({**sheet, "at": at and "anywhere"}, sort_keys=True))
    return standing_at(who, at) if at else who


def standing_at(who: Combatant, place: str | None) -> Combatant:
    """At the table a sheet says where its combatant is now, so that an edit moves nobody back."""
    return replace(who, at=place, sheet=who.sheet.model_copy(update={"at": place}))


@lru_cache(maxsize=2 * limits.COMBATANTS)
def _fresh(game: Game, rules: HouseRules, written: str) -> Combatant:
    sheet = game.sheet.read(json.loads(written))
    fighter = game.fighter(sheet, rules)
    state = fighter.read_state(sheet.state)
    return Combatant(sheet.name, sheet.side, sheet, fighter, state, at=sheet.at)


def in_state(who: Combatant, state: object) -> Combatant:
    """The combatant as a sheet's `state` field describes it."""
    with under("state"):
        return who.with_state(who.fighter.read_state(who.sheet.state.read(state)))


def state_of(who: Combatant) -> dict[str, Any]:
    return who.fighter.write_state(who.state)


def changes(id: int, before: Combatant, after: Combatant) -> tuple[Line, ...]:
    """The `difference`, for the log.

    Where a relation has changed, the players don't get it, as it may name somebody hidden.
    """
    text, about = difference(before, after), (id,) if before.related == after.related else ()
    return (Line(text=text, about=about),) if text else ()


def difference(before: Combatant, after: Combatant) -> str:
    """The parts of a state's description that differ."""
    old, new = (who.fighter.describe(who.state).split(", ") for who in (before, after))
    parts = {"was": [p for p in old if p not in new], "now": [p for p in new if p not in old]}
    return "; ".join(f"{when} {', '.join(them)}" for when, them in parts.items() if them)
