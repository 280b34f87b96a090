"""Who fights whom, and when a side flees."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Any, Literal

from pydantic import Field

from buckler.core import tactics
from buckler.core.fields import Name, Switch, keyed
from buckler.core.position import Position
from buckler.core.words import choose, keyword, listed
from buckler.errors import BadInput, under
from buckler.table.actions.base import SceneAction, logged
from buckler.table.play.turns import Played
from buckler.table.scene import Scene


def who_fights(now: Position) -> str:
    """As in "party and watch against foes. Standing by: villagers."."""
    teams = [listed(team) for team in now.teams]
    apart = [side for side in now.sides if now.team_of(side) is None]
    if len(teams) < 2:
        fight = f"Nobody fights {teams[0]}." if teams else "Nobody fights."
    else:
        fight = f"{', against '.join(teams) if teams[2:] else ' against '.join(teams)}."
    return fight + (f" Standing by: {listed(apart)}." if apart else "")


def _regrouped(scene: Scene, side: str, team: Sequence[str], bystander: bool = False) -> Scene:
    """With a side taken off its team, and put on this one."""
    now, moved = scene.encounter, set(map(keyword, (side, *team)))
    others = (tuple(s for s in each if keyword(s) not in moved) for each in now.allies)
    teams = (*others, tuple(dict.fromkeys((*team, side))))
    apart = tuple(each for each in now.bystanders if keyword(each) not in moved)
    allies = tuple(each for each in teams if len(each) > 1)
    return scene.at(replace(now, allies=allies, bystanders=apart + (side,) * bystander))


def allied(scene: Scene, side: str, ally: str) -> Scene:
    """With a side on the team of another."""
    number = scene.encounter.team_of(ally)
    return _regrouped(scene, side, [ally] if number is None else scene.encounter.teams[number])


class Team(SceneAction):
    """Make a side the ally of another, or a bystander. With neither, it fights alone."""

    do: Literal["team"]
    side: Name = Field(description="The side that changes its team.")
    ally: Name | None = Field(default=None, description="A side of the team that it joins.")
    bystander: Switch = Field(default=False, description="Whether it is on no team.")

    def apply(self, scene: Scene, random: Random) -> Played:
        sides = scene.encounter.sides
        with under("side"):
            side = choose(self.side, sides, "side")
        with under("ally"):
            if self.ally and self.bystander:
                raise BadInput("A bystander is on no team.")
            ally = self.ally and choose(self.ally, sides, "side")
            if ally == side:
                raise BadInput(f"Name a side other than {side}.")
        scene = allied(scene, side, ally) if ally else _regrouped(scene, side, (), self.bystander)
        return logged(scene, f"Who fights whom: {who_fights(scene.encounter)}")


class Morale(SceneAction):
    """Set when everybody on a side flees, in the tactic `flee` of each."""

    do: Literal["morale"]
    side: Name = Field(description="The side.")
    flee: dict[str, Any] = Field(
        default_factory=dict,
        description="Any of `health`, `fallen` and `leader`. Null ends one, and those left out "
        "stay as they are. With none of them, the side fights to the end.",
    )

    def apply(self, scene: Scene, random: Random) -> Played:
        with under("side"):
            side = choose(self.side, scene.encounter.sides, "side")
        with under("flee"):
            ended = dict.fromkeys(keyed(dict.fromkeys(self.flee, 0), _REASONS, "field") or _REASONS)
            given = ended | tactics.Morale.read(self.flee).written()
            if given.get("leader"):
                with under("leader"):
                    given["leader"] = scene[str(given["leader"])].name
        changed = []
        for member in (each for each in scene.members if each.who.side == side):
            own = member.who.sheet.tactics.written()
            flee = {k: v for k, v in (own.get("flee", {}) | given).items() if v is not None}
            who = scene.revised(member.who, tactics=own | {"flee": flee or None})
            changed.append(replace(member, who=who))
        kinds = {in_words(member.who.sheet.tactics.flee) for member in changed}
        now = f": it flees {kinds.pop()}" if len(kinds) == 1 else " is changed"
        return logged(scene.with_members(*changed), f"The morale of {side}{now}")


_REASONS = tuple(tactics.Morale.model_fields)


def in_words(flee: tactics.Morale | None) -> str:
    """When a combatant flees, to follow "it flees"."""
    if not flee:
        return "never"
    fallen = {1: "at the first fall", tactics.HALF: "when half have fallen"}
    reasons = (
        flee.fallen and fallen.get(flee.fallen, f"when {flee.fallen} have fallen"),
        flee.health is not None and f"at {flee.health} health",
        flee.leader and f"without {flee.leader}",
    )
    return ", or ".join(reason for reason in reasons if isinstance(reason, str))
