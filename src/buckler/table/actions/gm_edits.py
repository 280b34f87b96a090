"""What the game master can do to a combatant, in any game."""

from dataclasses import replace
from random import Random
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from buckler import limits
from buckler.core import machine, morale
from buckler.core.combatant import Combatant
from buckler.core.fields import Name, Switch, between
from buckler.errors import IllegalMove, under
from buckler.table.actions.base import (
    CombatantEdit,
    Edited,
    Group,
    SceneAction,
    changed,
    members_of,
    seen,
)
from buckler.table.log import Weapon
from buckler.table.play.turns import Played, check_orders
from buckler.table.scene import Scene


class _Health(SceneAction):
    sign: ClassVar[int]
    verb: ClassVar[str]

    who: Group = Field(description="Who is harmed or healed.")
    amount: Annotated[int, between(1, limits.HIT_POINTS)] = Field(
        description="The hit points, wounds or stamina."
    )
    place: Name | None = Field(
        default=None,
        description="In the 24-System, a part of the body or `stamina`. By default it is the core.",
    )

    def apply(self, scene: Scene, random: Random) -> Played:
        edits = [(member, self.edit(scene, member.who)) for member in members_of(scene, self.who)]
        played = Played(scene)
        for member, done in [e for e in edits if e[1].who.state != e[0].who.state] or edits:
            played = changed(played, member, done)
        return played

    def edit(self, scene: Scene, who: Combatant) -> Edited:
        after, steps = scene.support.harm(who, self.sign * self.amount, self.place)
        changes = [
            f"{points} ({old.label})" if self.place else str(points)
            for old, new in zip(*map(scene.support.tracks, (who, after)), strict=True)
            if (points := abs(new.value - old.value))
        ]
        does, out = f"is {self.verb}", ", and is out" * (after.is_out and not who.is_out)
        text = f"{who.name} {does} by {' and '.join(changes)}{out}"
        return Edited(after, text, steps=steps, does=(does + out,))


class Harm(_Health):
    """Damage or wounds that no defense or armor stops."""

    do: Literal["harm"]
    sign = 1
    verb = "harmed"


class Heal(_Health):
    """Take damage or wounds away."""

    do: Literal["heal"]
    sign = -1
    verb = "healed"


class Set(CombatantEdit):
    """Set some values of a combatant's state, and leave the rest."""

    do: Literal["set"]
    state: dict[str, Any] = Field(description="Fields of a sheet's `state`.")

    def edit(self, scene: Scene, who: Combatant) -> Edited:
        with under("state"):
            changes = who.sheet.state.read(self.state).model_dump(mode="json", exclude_unset=True)
        return Edited(scene.support.patched(who, changes), f"{who.name}’s state is set")


class Wield(CombatantEdit):
    """Swap to another of its weapons, which it prefers from then on."""

    do: Literal["wield"]
    weapon: Name = Field(description="The weapon's name.")

    def edit(self, scene: Scene, who: Combatant) -> Edited:
        weapon, support = who.fighter.weapon_named(self.weapon) or "", scene.support
        check_orders(scene[self.who], scene.encounter.game.orders(weapon=weapon))
        if "weapon" in type(who.sheet.state).model_fields:
            after = support.patched(who, dict.fromkeys(support.held) | {"weapon": weapon})
        else:
            after = scene.revised(who, tactics=who.sheet.tactics.written() | {"weapon": weapon})
        if after.fighter.attack(after.state).weapon != weapon:
            raise IllegalMove(f"{who.name} can't use the {weapon}.")
        if not who.is_out and support.in_hand(who) == weapon:
            return Edited(after, f"{who.name} keeps {weapon} in hand")
        return seen(after, "swaps to ", Weapon(weapon))


class Flee(CombatantEdit):
    """Mark a combatant as fled, or bring it back. It keeps its place and its wounds."""

    do: Literal["flee"]
    fled: Switch = Field(default=True, description="False brings it back.")

    def apply(self, scene: Scene, random: Random) -> Played:
        if self.fled and scene[self.who] is scene.current and morale.reason(scene.encounter):
            return Played(scene).then(machine.Flee())
        return super().apply(scene, random)

    def edit(self, scene: Scene, who: Combatant) -> Edited:
        return seen(replace(who, fled=self.fled), "flees" if self.fled else "returns")
