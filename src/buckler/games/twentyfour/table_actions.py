"""The table's actions that only the 24-System has: cover, sprinting, objects and limbs."""

from typing import Annotated, Literal, cast

from pydantic import Field

from buckler.core.combatant import Combatant
from buckler.core.fields import Keyword, Switch
from buckler.core.words import plain
from buckler.errors import BadInput, IllegalMove
from buckler.games.twentyfour import body, limbs
from buckler.games.twentyfour.body import Limb
from buckler.games.twentyfour.build import Build
from buckler.games.twentyfour.fighter import TwentyFourFighter
from buckler.games.twentyfour.limbs import COVER, FREE, SPENT
from buckler.games.twentyfour.sheet import Concealment, Positive
from buckler.table.actions.base import CombatantEdit, Edited, seen
from buckler.table.combatants import in_state, state_of
from buckler.table.scene import Scene


def build_of(who: Combatant) -> Build:
    return cast(TwentyFourFighter, who.fighter).build


def _working(who: Combatant) -> frozenset[Limb]:
    return body.fitness(build_of(who).marks, who.state.wounds).working


def _with_job(who: Combatant, limb: Limb, job: str) -> Combatant:
    """Read back from its written state, so that the game refuses what can't be."""
    jobs = who.state.limbs._replace(**{limb: job})
    try:
        return in_state(who, state_of(who.with_state(who.state._replace(limbs=jobs))))
    except BadInput as error:
        raise IllegalMove(error.problems[0].message) from None  # nobody typed the field at fault


def _behind(scene: Scene, who: Combatant, cover: str, hold: bool = False) -> Combatant:
    return scene.support.patched(scene.revised(who, cover=cover, hold_cover=hold), {"cover": cover})


class TakeCover(CombatantEdit):
    """Get behind cover, and hold it with the legs or not."""

    do: Literal["take_cover"]
    cover: Annotated[Literal["obstacle", "structure", "total"], Keyword] = Field(
        default="obstacle", description="The kind of cover."
    )
    hold: Switch = Field(
        default=True,
        description="Whether it holds the cover with its legs. Total cover needs no holding.",
    )

    def edit(self, scene: Scene, who: Combatant) -> Edited:
        hold = self.hold and self.cover != "total"
        who = _behind(scene, who, self.cover, hold)
        if hold:
            if reason := limbs.hindrance(who.state.limbs, _working(who), "legs", COVER):
                raise IllegalMove(f"{who.name} can get behind cover but not hold it: {reason}.")
            who = _with_job(who, "legs", COVER)
        elif who.state.limbs.legs == COVER:
            who = _with_job(who, "legs", FREE)
        return seen(who, f"takes {self.cover} cover{' and holds it' * hold}")


class LeaveCover(CombatantEdit):
    """Leave cover, or be forced out of it."""

    do: Literal["leave_cover"]
    forced: Switch = Field(default=False, description="True tells the log that it was forced out.")

    def edit(self, scene: Scene, who: Combatant) -> Edited:
        if who.state.status.cover == "none":
            raise IllegalMove(f"{who.name} is not in cover.")
        does = "is forced out of cover" if self.forced else "leaves cover"
        return seen(_behind(scene, who, "none"), does)


class Conceal(CombatantEdit):
    """Set the smoke, foliage or darkness around a combatant."""

    do: Literal["conceal"]
    concealment: Annotated[Concealment, Keyword] = Field(description="How much there is.")

    def edit(self, scene: Scene, who: Combatant) -> Edited:
        kind = "no" if self.concealment == "none" else self.concealment
        return seen(scene.revised(who, concealment=self.concealment), f"has {kind} concealment")


class Sprint(CombatantEdit):
    """Sprint or leap, which leaves any cover behind and, unless acrobatic, spends the legs."""

    do: Literal["sprint"]

    def edit(self, scene: Scene, who: Combatant) -> Edited:
        if "legs" not in _working(who):
            raise IllegalMove(f"{who.name} can't sprint: the legs are disabled.")
        who = _behind(scene, who, "none")
        acrobatic = "acrobatic" in build_of(who).traits
        return seen(who if acrobatic else _with_job(who, "legs", SPENT), "sprints")


class PickUp(CombatantEdit):
    """Pick up an object to block with, in place of any that it had."""

    do: Literal["pick_up"]
    integrity: Positive | None = Field(
        default=None, description="The object's integrity. By default it is an ordinary object's."
    )

    def edit(self, scene: Scene, who: Combatant) -> Edited:
        if not _working(who) - {"legs"}:
            raise IllegalMove(f"{who.name} has no working arm to hold an object.")
        empty_handed = scene.revised(who, object=False)
        return seen(
            scene.revised(empty_handed, object=self.integrity or True), "picks up an object"
        )


class SetLimb(CombatantEdit):
    """Spend a limb, or free it."""

    do: Literal["limb"]
    limb: Annotated[Limb, Keyword] = Field(description="The limb.")
    to: Annotated[Literal["spent", "free"], Keyword] = Field(description="What it becomes.")

    def edit(self, scene: Scene, who: Combatant) -> Edited:
        text = f"{who.name} {'spends' if self.to == SPENT else 'frees'} the {plain(self.limb)}"
        return Edited(_with_job(who, self.limb, self.to), text)


ACTIONS = TakeCover, LeaveCover, Conceal, Sprint, PickUp, SetLimb
