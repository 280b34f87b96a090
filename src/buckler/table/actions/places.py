"""Laying out the places, and putting combatants at them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Annotated, Literal

from pydantic import Field

from buckler import limits
from buckler.core import layout
from buckler.core.fields import Listed, Model, Name, Switch
from buckler.core.words import keyword
from buckler.errors import IllegalMove, under
from buckler.table.actions.base import Group, SceneAction, members_of, without_gaps
from buckler.table.log import Entry, Line
from buckler.table.play.turns import Played
from buckler.table.players import secret_names
from buckler.table.scene import Member, Scene

_APART = ("near", "far")


class Place(SceneAction):
    """Put combatants at a place, with no contest and at no cost to their turns."""

    do: Literal["place"]
    who: Group = Field(description="One combatant, or a list of them.")
    at: Name = Field(description="The place.")

    def apply(self, scene: Scene, random: Random) -> Played:
        now, members = scene.encounter, members_of(scene, self.who)
        with under("at"):
            at = now.place_named(self.at)
        moved = [member for member in members if member.who.at != at] or members
        for member in moved:
            now = now.placed(scene.index(member), at)
        entries = (Entry.of(member, f" is now at {at}", told=True) for member in moved)
        return Played(scene.at(now), tuple(entries))


class NamedPlace(Model):
    """A place of the new line. Its name alone will do, unless it is being renamed."""

    name: Name = Field(description="What it is to be called.")
    was: Name | None = Field(default=None, description="What it has been called so far.")

    @classmethod
    def expand(cls, value: object) -> object:
        return value if isinstance(value, Mapping) else {"name": value}


class SetPlaces(SceneAction):
    """Name, rename, reorder or remove the places. With none, everybody can reach everybody.

    In a fight that had none, the teams start apart. Those at a place that is gone go to the
    nearest that is left.
    """

    do: Literal["places"]
    places: Annotated[tuple[NamedPlace, ...], Listed(limits.PLACES, without_gaps)] = Field(
        default=(),
        description="All of them, from one end of the line to the other. Each is a name, or its "
        "new `name` with what it `was`.",
    )
    anyway: Switch = Field(
        default=False, description="True goes on even if a place's name holds a secret name."
    )

    def apply(self, scene: Scene, random: Random) -> Played:
        old = scene.encounter.places
        with under("places"):
            line = layout.read_places([place.name for place in self.places])
        for name in (name for name in line if name not in old and not self.anyway):
            secret_names.check(scene, place=name)
        kept = self._kept(scene, line)
        where: dict[Member, str | None]
        if not line or not old:
            where = _apart(scene, line) if line else dict.fromkeys(scene.members)
        else:
            where = {member: _nearest(old, kept, member) or line[0] for member in scene.members}
        text = f"The places are {', '.join(line)}" if line else "The fight has no places"
        return _laid_out(scene, line, where, text, kept)

    def _kept(self, scene: Scene, line: Sequence[str]) -> dict[str, str]:
        """The new name of each place that stays, by its old one."""
        old = {keyword(place): place for place in scene.encounter.places}
        kept = {old[keyword(name)]: name for name in line if keyword(name) in old}
        for index, place in enumerate(self.places):
            with under("places", index, "was"):
                kept |= {scene.encounter.place_named(place.was): place.name} if place.was else {}
        return kept


class StartApart(SceneAction):
    """Put the players' team at one end of the line and its enemies at the other.

    A fight without places gets two, near and far.
    """

    do: Literal["start_apart"]

    def apply(self, scene: Scene, random: Random) -> Played:
        line = scene.encounter.places or _APART
        if len(line) < 2:
            raise IllegalMove("Standing apart takes two places. Add another.")
        return _laid_out(scene, line, _apart(scene, line), "The teams stand apart", {})


def _apart(scene: Scene, line: Sequence[str]) -> dict[Member, str | None]:
    """Further teams take the places between, as far as those go. Bystanders stay where they are."""
    now, foes = scene.encounter, scene.foes
    others = [number for number, team in enumerate(now.teams) if team[0] in foes]
    ends = {team: line[-1 - n % max(1, len(line) - 1)] for n, team in enumerate(others)}
    return {
        member: member.who.at or line[0] if team is None else ends.get(team, line[0])
        for member in scene.members
        for team in [now.team_of(member.who.side)]
    }


def _nearest(old: Sequence[str], kept: Mapping[str, str], member: Member) -> str | None:
    here = old.index(str(member.who.at))
    by_distance = sorted(old, key=lambda place: abs(old.index(place) - here))
    return next((kept[place] for place in by_distance if place in kept), None)


def _laid_out(
    scene: Scene,
    line: Sequence[str],
    where: Mapping[Member, str | None],
    text: str,
    renamed: Mapping[str, str],
) -> Played:
    members = (
        replace(member, who=scene.revised(member.who, at=at)) if at != member.who.at else member
        for member, at in where.items()
    )
    after = scene.at(replace(scene.encounter, places=tuple(line))).with_members(*members)
    moved = {
        m.name: at for m, at in where.items() if at not in (m.who.at, renamed.get(m.who.at or ""))
    }
    lines = [
        Line(text=f"to {place}: {', '.join(names)}")
        for place in line
        if (names := [name for name, at in moved.items() if at == place])
    ]
    return Played(after, (Entry.of(text, lines=lines),))
