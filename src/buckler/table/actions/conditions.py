"""Setting and ending conditions: the game's, and the game master's own."""

from dataclasses import replace
from random import Random
from typing import Literal

from pydantic import Field

from buckler import limits
from buckler.core.fields import Name
from buckler.core.sheet import OwnCondition
from buckler.core.words import choose, keyword, plain
from buckler.errors import BadInput, under
from buckler.table.actions.base import Edited, Group, SceneAction, changed, members_of, seen
from buckler.table.conditions import own_entry
from buckler.table.log import Line
from buckler.table.scene import Member, Scene
from buckler.table.support import shown_own
from buckler.table.turns import Played


class SetCondition(SceneAction, OwnCondition):
    """Give a condition. Any name but the game's is your own, and changes no number."""

    do: Literal["condition"]
    who: Group
    by: Name | None = Field(default=None, description="The holder, for a condition that has one.")

    def apply(self, scene: Scene, random: Random) -> Played:
        ruled = keyword(self.name) in scene.support.conditions
        needs_holder = ruled and keyword(self.name) == scene.support.holding
        if needs_holder != bool(self.by):
            raise BadInput("Say who holds it." if needs_holder else "This has no holder.", "by")
        played = Played(scene)
        for member in members_of(scene, self.who):
            if ruled:
                played = changed(played, member, self._ruled(scene, member))
            else:
                played = self._own(played, member)
        return played

    def _ruled(self, scene: Scene, member: Member) -> Edited:
        name = keyword(self.name)
        if self.note or self.rounds or self.until or self.hidden:
            raise BadInput(
                f"The rules say what {plain(name)} does and when it ends. "
                "Give a condition of your own another name.",
                "name",
            )
        with under("by"):
            others = [other.name for other in scene.members if other is not member]
            holder = self.by and choose(self.by, others, "holder")
        return seen(scene.support.with_condition(member.who, name, holder), f"is {plain(name)}")

    def _own(self, played: Played, member: Member) -> Played:
        scene, given = played.scene, self.model_dump(include=set(OwnCondition.model_fields))
        with under("whose"):
            whose = scene[self.whose] if self.whose else scene.current if self.rounds else None
        own = OwnCondition.read(given | {"whose": whose.name if whose else None})
        others = [each for each in member.own_conditions if keyword(each.name) != keyword(own.name)]
        if len(others) >= limits.LIST_LENGTH:
            raise BadInput(f"This passes the limit of {limits.LIST_LENGTH} conditions.", "name")
        ends = Line(text=f"ends {shown_own(own, member.name).ends}")
        entry = own_entry(member, own, f"{member.name} gains {own.name}")
        return Played(
            scene.with_members(replace(member, own_conditions=(*others, own))),
            (*played.entries, entry.model_copy(update={"lines": (ends,)})),
        )


class EndCondition(SceneAction):
    """End a condition, the game's or your own."""

    do: Literal["end_condition"]
    who: Name
    name: Name

    def apply(self, scene: Scene, random: Random) -> Played:
        member = scene[self.who]
        if not member.glance.conditions:
            raise BadInput(f"{member.name} has no condition.", "name")
        with under("name"):
            name = choose(self.name, [each.name for each in member.glance.conditions], "condition")
        for own in member.own_conditions:
            if own.name == name:
                kept = tuple(each for each in member.own_conditions if each is not own)
                entry = own_entry(member, own, f"{own.name} ends for {member.name}")
                return Played(scene.with_members(replace(member, own_conditions=kept)), (entry,))
        freed = scene.support.without_condition(member.who, name)
        return changed(Played(scene), member, seen(freed, f"is no longer {plain(name)}"))
