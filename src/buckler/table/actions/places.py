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
from buckler.table.players.faces import as_it_seems
from buckler.table.scene import Member, Scene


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


class _NamesPlaces(SceneAction):
    places: Annotated[tuple[NamedPlace, ...], Listed(limits.PLACES, without_gaps)] = Field(
        default=(),
        description="All of them, from one end of the line to the other. Each is a name, or its "
        "new `name` with what it `was`.",
    )
    anyway: Switch = Field(
        default=False, description="True goes on even if a place's name holds a secret name."
    )

    def line(self, scene: Scene) -> tuple[str, ...]:
        with under("places"):
            line = layout.read_places([place.name for place in self.places])
        for name in line:
            if name not in scene.encounter.places and not self.anyway:
                secret_names.check(scene, place=name)
        return line

    def kept(self, scene: Scene, line: Sequence[str]) -> dict[str, str]:
        """The new name of each place that stays, by its old one."""
        old = {keyword(place): place for place in scene.encounter.places}
        kept = {old[keyword(name)]: name for name in line if keyword(name) in old}
        for index, place in enumerate(self.places):
            with under("places", index, "was"):
                kept |= {scene.encounter.place_named(place.was): place.name} if place.was else {}
        return kept


class SetPlaces(_NamesPlaces):
    """Name, rename, reorder or remove the places. With none, everybody can reach everybody.

    In a fight that had none, the teams start apart. Those at a place that is gone go to the
    nearest that is left.
    """

    do: Literal["places"]

    def apply(self, scene: Scene, random: Random) -> Played:
        old, line = scene.encounter.places, self.line(scene)
        kept = self.kept(scene, line)
        where: dict[Member, str | None]
        if not line or not old:
            where = _apart(scene, line, kept) if line else dict.fromkeys(scene.members)
        else:
            where = {member: _nearest(old, kept, member) or line[0] for member in scene.members}
        text = f"The places are {', '.join(line)}" if line else "The fight has no places"
        return _laid_out(scene, line, where, text, kept)


class StartApart(_NamesPlaces):
    """Put the players' team at one end of the line and its enemies at the other.

    Any `places` become the line first. A fight that has none gets near and far, with a middle if
    it has a third team.
    """

    do: Literal["start_apart"]

    def apply(self, scene: Scene, random: Random) -> Played:
        now = scene.encounter
        usual = ("near", "middle", "far") if _seen_teams(scene) > 2 else ("near", "far")
        line = self.line(scene) or now.places or usual
        if len(line) < 2:
            raise IllegalMove("Standing apart takes two places. Add another.")
        kept = self.kept(scene, line)
        return _laid_out(scene, line, _apart(scene, line, kept), "The teams stand apart", kept)


def _seen_teams(scene: Scene) -> int:
    """The players read the places, so a team that they don't know of gets none."""
    return len(as_it_seems(scene).fighting().teams)


def _apart(scene: Scene, line: Sequence[str], kept: Mapping[str, str]) -> dict[Member, str | None]:
    """Further teams take the places between, as far as those go. Bystanders stay where they are."""
    now, foes = scene.encounter, scene.foes
    others = [number for number, team in enumerate(now.teams) if team[0] in foes]
    ends = {team: line[-1 - n % max(1, len(line) - 1)] for n, team in enumerate(others)}
    return {
        member: kept.get(member.who.at or "", line[0]) if team is None else ends.get(team, line[0])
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
