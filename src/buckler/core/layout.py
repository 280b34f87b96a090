"""A file's `places`, `allies` and `bystanders`: where a fight is, and who fights whom."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from buckler import limits
from buckler.core.combatant import Combatant
from buckler.core.fields import name, unless_none
from buckler.core.position import P, Position
from buckler.core.sheet import Sheet
from buckler.core.words import choose, keyword, quote
from buckler.errors import BadInput, Problems, under


def _names(value: object, most: int, what: str) -> tuple[str, ...]:
    entries, found = unless_none(value), []
    if len(entries) > most:
        raise BadInput(f"{len(entries):,} {what} are past the limit of {most}.")
    for index, entry in enumerate(entries):
        with under(index):
            found.append(name(entry))
    return tuple(found)


def read_places(value: object) -> tuple[str, ...]:
    places = _names(value, limits.PLACES, "places")
    for index, place in enumerate(places):
        if keyword(place) in map(keyword, places[:index]):
            raise BadInput(f"Two places are called {quote(place)}.", index)
    return places


def spelled_alike(position: P) -> P:
    """With everyone's place spelled as it is among the fight's places."""
    known = {keyword(place): place for place in position.places}
    sheets: dict[int, Sheet] = {}  # the copies of a counted sheet go on sharing it
    changed = {}
    for index, who in enumerate(position.combatants):
        if who.at and (at := known.get(keyword(who.at), who.at)) != who.at:
            sheet = sheets.setdefault(id(who.sheet), who.sheet.model_copy(update={"at": at}))
            changed[index] = replace(who, sheet=sheet, at=at)
    return position.replacing(changed) if changed else position


def check_place(position: Position, who: Combatant) -> None:
    if position.places and who.at is None:
        raise BadInput(f"Say where it is. Choose from: {', '.join(position.places)}.")
    if who.at is not None and not position.places:
        raise BadInput("This fight has no places. List them under `places`, or leave this out.")
    if who.at is not None:
        position.place_named(who.at)


def arriving(sheet: Mapping[str, Any], places: Sequence[str]) -> dict[str, Any]:
    """A newcomer's sheet. It keeps its place if the fight has that, and else is at the first."""
    own = [place for place in places if keyword(place) == keyword(sheet.get("at") or "")]
    rest = {field: value for field, value in sheet.items() if field != "at"}
    return rest | {"at": (own or places)[0]} if places else rest


def with_teams(position: P, allies: object, bystanders: object) -> P:
    """`allies` is a list of lists of sides. A plain list of sides is one team."""
    with under("bystanders"):
        apart = _names(bystanders, limits.COMBATANTS, "sides")
    with under("allies"):
        lists, teams = unless_none(allies), []
        nested = [isinstance(entry, list | tuple) for entry in lists]
        if any(nested) and not all(nested):
            raise BadInput("Put the sides of each team in a list, as in [[party, watch]].")
        if len(lists) > limits.COMBATANTS:
            raise BadInput(f"{len(lists):,} entries are past the limit of {limits.COMBATANTS}.")
        # Without brackets, "party, watch" in one entry is still a team's list.
        of_lists = any(nested) or any(len(unless_none(entry)) > 1 for entry in lists)
        teamed: set[str] = set()
        for index, listing in enumerate(lists if of_lists or not lists else [lists]):
            with under(index):
                team = _names(listing, limits.COMBATANTS, "sides")
                teams.append(tuple({keyword(side): side for side in team}.values()))
                for side in teams[-1]:
                    if keyword(side) in teamed:
                        raise BadInput(f"{quote(side)} is on two teams. List its allies together.")
                    if keyword(side) in map(keyword, apart):
                        raise BadInput(f"{quote(side)} is a bystander, and so on no team.")
                    teamed.add(keyword(side))
    return replace(position, allies=tuple(teams), bystanders=apart)


def with_teams_of(position: P, other: Position) -> P:
    """With another's alliances and bystanders too. Alliances that share a side become one."""
    allies = list(position.allies)
    for team in other.allies:
        words = set(map(keyword, team))
        joined = [each for each in allies if not words.isdisjoint(map(keyword, each))]
        allies = [each for each in allies if each not in joined] + [sum(joined, ()) + team]
    return with_teams(position, allies, [*dict.fromkeys(position.bystanders + other.bystanders)])


def check_sides(position: Position, problems: Problems) -> None:
    """Note each side among the allies or the bystanders that nobody is on."""
    sides = [*position.sides, *(who.side for who in position.absent)]
    for index, team in enumerate(position.allies):
        for side in team:
            with problems.noting("allies", index):
                choose(side, sides, "side")
    for side in position.bystanders:
        with problems.noting("bystanders"):
            choose(side, sides, "side")


def written(position: Position) -> dict[str, Any]:
    """The fields for a file, without any side that nobody is on now."""
    sides = position.sides
    teams = ([side for side in team if side in sides] for team in position.teams)
    found = {
        "places": list(position.places),
        "allies": [team for team in teams if len(team) > 1],
        "bystanders": [side for side in sides if position.team_of(side) is None],
    }
    return {field: value for field, value in found.items() if value}
