"""Setting and ending conditions: the game's, and the game master's own."""

from dataclasses import replace
from math import inf
from random import Random
from typing import Literal

from pydantic import Field

from buckler import limits
from buckler.core.fields import Name, Switch
from buckler.core.sheet import OwnCondition
from buckler.core.words import choose, keyword, plain
from buckler.errors import BadInput, under
from buckler.table.actions.base import Group, SceneAction, changed, members_of, seen
from buckler.table.log import Entry, Line, Said
from buckler.table.play.turns import Played
from buckler.table.players import secret_names
from buckler.table.scene import Member, Scene, durations
from buckler.table.scene.conditions import countable, is_called, own_entry
from buckler.table.support import FOR_GOOD, HELPLESS, shown_own


class SetCondition(SceneAction, OwnCondition):
    """Give a condition. Any name but the game's is your own, and changes no number."""

    do: Literal["condition"]
    who: Group = Field(description="Who gets it.")
    by: Name | None = Field(
        default=None,
        description="The other one, for a condition such as `grabbed` that names one.",
    )
    anyway: Switch = Field(
        default=False,
        description="True sends it to the players even if its words hold a secret name.",
    )

    def apply(self, scene: Scene, random: Random) -> Played:
        members, name = members_of(scene, self.who), keyword(self.name)
        ruled = name in scene.support.condition_names(members[0].who)
        relation = scene.support.relation(members[0].who, name)
        if relation and not self.by:
            raise BadInput(f"Say who its {relation.other} is.", "by")
        if self.by and not relation:
            raise BadInput("This condition names no other combatant.", "by")
        if ruled and self.hidden:
            secret = "Give a secret condition of your own another name."
            raise BadInput(f"The players can see who is {plain(name)}. {secret}", "name")
        if not self.hidden and not self.anyway:
            secret_names.check(scene, name="" if ruled else self.name, note=self.note)
        played = Played(scene)
        for member in members:
            played = self._ruled(played, member) if ruled else self._own(played, member)
        return played

    def _for(self, scene: Scene, member: Member) -> OwnCondition:
        """Given in its bearer's turn, it counts that turn and lasts until a later one starts."""
        with under("whose"):
            whose = scene[self.whose] if self.whose else None
        if self.rounds and not whose and scene.current and scene.current.id == member.id:
            whose = member
        given = self.model_dump(include=set(OwnCondition.model_fields))
        return countable(OwnCondition.read(given | {"whose": whose and whose.name}), member, scene)

    def _ruled(self, played: Played, member: Member) -> Played:
        scene, support, name = played.scene, member.support, keyword(self.name)
        own = self._for(scene, member).model_copy(update={"name": name})
        lasting = [each.name for each in support.suffered(member.who) if each.ends == FOR_GOOD]
        timed = any(is_called(each, name) for each in member.own_conditions)
        if name in (*lasting, HELPLESS) and support.suffers(member.who, name) and not timed:
            own = OwnCondition(name=name, note=own.note)  # it has this for good, which is longer
        after = support.afflicted(member.who, name, self._other(scene, member))
        stacked, lines = member, [Line(text=f"it is {plain(name)} already")] * (after == member.who)
        if timed or own.note or durations.is_timed(own):
            stacked, lines = _stacked(scene, member, own)
        played = Played(scene.with_members(stacked), played.entries)
        scene, (*earlier, entry) = changed(played, member, seen(after, f"is {plain(name)}"))
        return Played(scene, (*earlier, entry.model_copy(update={"lines": (*entry.lines, *lines)})))

    def _other(self, scene: Scene, member: Member) -> str | None:
        relation = member.support.relation(member.who, self.name)
        if not (relation and self.by):
            return None
        known = scene.with_identity(self.by)
        others = [other.name for other in scene.members if other.id != member.id]
        if known and known.id == member.id:
            raise BadInput(f"{member.name} can't be its own {relation.other}.", "by")
        with under("by"):
            return known.name if known else choose(self.by, others, relation.other)

    def _own(self, played: Played, member: Member) -> Played:
        own = self._for(played.scene, member)
        after, lines = _stacked(played.scene, member, own)
        if after.own_conditions == member.own_conditions:
            entry = Entry.of(member, f" keeps {own.name}", lines=lines)
        else:
            entry = own_entry(own, member, " gains ", Said(own.name), lines=lines)
        return Played(played.scene.with_members(after), (*played.entries, entry))


def _stacked(scene: Scene, member: Member, own: OwnCondition) -> tuple[Member, list[Line]]:
    """Of two that have one name, the longer stands. Both do, if only the shorter has some note."""

    def length(each: OwnCondition) -> float:
        return durations.length(each, scene.index(member), scene.encounter)

    def ends(each: OwnCondition) -> str:
        return f"ends {shown_own(each, member.name).ends}"

    alike = [c for c in member.own_conditions if is_called(c, own.name) and c.hidden == own.hidden]
    for old in alike:
        if length(old) > length(own) and own.note in ("", old.note):
            return member, [Line(text=f"it has {old.name} for longer already: that {ends(old)}")]
    outlasted = [old for old in alike if length(old) <= length(own)]
    if not own.note and outlasted:
        own = own.model_copy(update={"note": outlasted[-1].note})
    others = [each for each in member.own_conditions if each not in outlasted]
    if len(others) >= limits.LIST_LENGTH:
        raise BadInput(f"This passes the limit of {limits.LIST_LENGTH} conditions.", "name")
    lines = [Line(text=ends(own))] * (length(own) < inf or bool(outlasted))
    # Moving it past a secret one would count as a change, and tell the players of it.
    return member if outlasted == [own] else replace(member, own_conditions=(*others, own)), lines


class EndCondition(SceneAction):
    """End a condition, the game's or your own, for those of a group who have it."""

    do: Literal["end_condition"]
    who: Group = Field(description="Whose condition ends.")
    name: Name = Field(description="The condition's name.")

    def apply(self, scene: Scene, random: Random) -> Played:
        members, played = members_of(scene, self.who), Played(scene)
        names = [name for member in members for name in member.support.ailments(member.who)]
        names += [own.name for member in members for own in member.own_conditions]
        if not names:
            have = "has" if len(members) == 1 else "have"
            raise BadInput(f"{', '.join(m.name for m in members)} {have} no condition.", "name")
        with under("name"):
            name = choose(self.name, names, "condition")
        for member in members:
            played = _ended(played, member, name)
        return played


def _ended(played: Played, member: Member, name: str) -> Played:
    ended = [own for own in member.own_conditions if is_called(own, name)]
    kept = tuple(own for own in member.own_conditions if own not in ended)
    played = Played(played.scene.with_members(replace(member, own_conditions=kept)), played.entries)
    if member.support.suffers(member.who, name):
        freed = member.support.relieved(member.who, name)
        return changed(played, member, seen(freed, f"is no longer {plain(keyword(name))}"))
    shown = sorted(ended, key=lambda own: own.hidden)[:1]
    entries = (own_entry(own, Said(own.name), " ends for ", member) for own in shown)
    return Played(played.scene, (*played.entries, *entries))
