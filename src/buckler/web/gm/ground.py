"""What the game master's page shows of the places and the teams."""

from typing import Any, NamedTuple

from buckler.core.tactics import HALF, Morale
from buckler.table.actions.teams import in_words, who_fights
from buckler.table.players import public
from buckler.table.players.strip import Place, Token, relations_in_words, strip
from buckler.table.scene import Member, Scene

_MOST_BUTTONS = 4  # for a side's possible allies or leaders
_WITH_COMRADES: tuple[tuple[str, int | str], ...] = (("fallen", 1), ("fallen", HALF))


class Button(NamedTuple):
    label: str
    action: dict[str, Any]
    on: bool


class Side(NamedTuple):
    name: str
    morale: list[Button]
    varies: bool
    """Whether its members' morale differs."""
    stances: list[Button]
    named_ally: bool
    """Whether the teams are too many for a button each."""


class Teams(NamedTuple):
    line: str
    sides: list[Side]
    to_ally: list[str]
    """The players' sides, where they could be allies and are not."""


def places(scene: Scene) -> list[Place]:
    if not scene.encounter.places:
        return []
    hues = public.hues(scene, scene.members)
    tokens = {
        index: Token(
            name=member.name,
            hue=hues[member.who.side],
            current=member is scene.current,
            status=member.status,
            relations=relations_in_words(member.support.suffered(member.who)),
        )
        for index, member in enumerate(scene.members)
    }
    return strip(scene.encounter, tokens)


def teams(scene: Scene) -> Teams:
    now, ours = scene.encounter, scene.party_sides
    apart = not all(scene.are_allied(side, ours[0]) for side in ours)
    enemies_left = any(set(team).isdisjoint(ours) for team in now.teams)
    sides = [_side(scene, side) for side in now.sides]
    return Teams(who_fights(now), sides, ours if apart and enemies_left else [])


def _side(scene: Scene, side: str) -> Side:
    now, members = scene.encounter, [member for member in scene.members if member.who.side == side]
    own, stances = now.team_of(side), []
    others = [rest for team in now.teams if (rest := [each for each in team if each != side])]
    alone = own is not None and len(now.teams[own]) == 1
    if len(now.sides) > 2 or not alone:  # of just two sides, neither can be spared
        team = {"do": "team", "side": side}
        stances.append(Button("alone", team, alone))
        for first, *rest in others:
            joined = scene.are_allied(side, first)
            if joined or len(others) <= _MOST_BUTTONS:
                label = f"allied with {' and '.join([first, *rest])}"
                stances.append(Button(label, team | {"ally": first}, joined))
        stances.append(Button("bystander", team | {"bystander": True}, own is None))
    varies = len({member.who.sheet.tactics.flee for member in members}) > 1
    return Side(side, _morale(side, members), varies, stances, len(others) > _MOST_BUTTONS)


def _morale(side: str, members: list[Member]) -> list[Button]:
    """Each reason to flee is a switch, which is on where anybody on the side has it."""
    given = [flee for member in members if (flee := member.who.sheet.tactics.flee)]
    had = dict.fromkeys(reason for flee in given for reason in flee.written().items())
    # A side with numbered followers may be led by any of those who stand out from them.
    unique = [("leader", member.name) for member in members if member.kind == member.name]
    leaders = unique if len(unique) < min(len(members), _MOST_BUTTONS) else []
    usual = [*_WITH_COMRADES * (len(members) > 1), ("health", HALF)]
    action: dict[str, Any] = {"do": "morale", "side": side}
    buttons = [Button("never", action, not given)]
    for field, value in dict.fromkeys([*usual, *leaders, *had]):
        on, label = (field, value) in had, in_words(Morale.read({field: value}))
        buttons.append(Button(label, action | {"flee": {field: None if on else value}}, on))
    return buttons
