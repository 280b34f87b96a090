"""What only the 24-System has: cover, sprinting, objects and limbs."""

from typing import Annotated, Literal

from pydantic import Field

from buckler.core.combatant import Combatant
from buckler.core.fields import Keyword, Switch
from buckler.core.words import plain
from buckler.errors import IllegalMove
from buckler.games.twentyfour import body, limbs
from buckler.games.twentyfour.body import Limb
from buckler.games.twentyfour.fighter import TwentyFourFighter
from buckler.games.twentyfour.limbs import COVER, FREE, SPENT
from buckler.games.twentyfour.sheet import Concealment, Positive
from buckler.table.actions.base import Deed, Done
from buckler.table.games.twentyfour import build_of
from buckler.table.muster import in_state, state_of
from buckler.table.scene import Scene, Seat


def _bodied(seat: Seat) -> Combatant:
    if not isinstance(seat.who.fighter, TwentyFourFighter):
        raise IllegalMove("Only the 24-System has cover, objects and limbs.")
    return seat.who


def _working(who: Combatant) -> frozenset[Limb]:
    return body.fitness(build_of(who).marks, who.state.wounds).working


def _with_job(who: Combatant, limb: Limb, job: str) -> Combatant:
    """Read back from its written state, so that the game refuses what can't be."""
    jobs = who.state.limbs._replace(**{limb: job})
    return in_state(who, state_of(who.with_state(who.state._replace(limbs=jobs))))


def _in_the_open(scene: Scene, who: Combatant) -> Combatant:
    return scene.revised(who, cover="none", hold_cover=False)


def _seen(who: Combatant, does: str) -> Done:
    return Done(who, f"{who.name} {does}", f"{who.name} {does}")


class TakeCover(Deed):
    """Get behind cover, and hold it with the legs or not."""

    do: Literal["take_cover"]
    cover: Annotated[Literal["obstacle", "structure", "total"], Keyword] = "obstacle"
    hold: Switch = Field(default=True, description="Total cover needs no holding.")

    def perform(self, scene: Scene, seat: Seat) -> Done:
        hold = self.hold and self.cover != "total"
        who = scene.revised(_bodied(seat), cover=self.cover, hold_cover=hold)
        if hold:
            if reason := limbs.hindrance(who.state.limbs, _working(who), "legs", COVER):
                raise IllegalMove(f"{who.name} can get behind cover but not hold it: {reason}.")
            who = _with_job(who, "legs", COVER)
        elif who.state.limbs.legs == COVER:
            who = _with_job(who, "legs", FREE)
        return _seen(who, f"takes {self.cover} cover{' and holds it' * hold}")


class LeaveCover(Deed):
    """Leave cover, or be forced out of it."""

    do: Literal["leave_cover"]
    forced: Switch = False

    def perform(self, scene: Scene, seat: Seat) -> Done:
        if build_of(_bodied(seat)).sheet.cover == "none":
            raise IllegalMove(f"{seat.name} is not in cover.")
        who = _in_the_open(scene, seat.who)
        return _seen(who, "is forced out of cover" if self.forced else "leaves cover")


class Conceal(Deed):
    """Set the smoke, foliage or darkness around a combatant."""

    do: Literal["conceal"]
    concealment: Annotated[Concealment, Keyword]

    def perform(self, scene: Scene, seat: Seat) -> Done:
        who = scene.revised(_bodied(seat), concealment=self.concealment)
        kind = "no" if self.concealment == "none" else self.concealment
        return _seen(who, f"has {kind} concealment")


class Sprint(Deed):
    """Sprint or leap, which spends the legs and leaves any cover behind."""

    do: Literal["sprint"]

    def perform(self, scene: Scene, seat: Seat) -> Done:
        if "legs" not in _working(_bodied(seat)):
            raise IllegalMove(f"{seat.name} can't sprint: the legs are disabled.")
        return _seen(_with_job(_in_the_open(scene, seat.who), "legs", SPENT), "sprints")


class PickUp(Deed):
    """Pick up an object to block with, in place of any that it had."""

    do: Literal["pick_up"]
    integrity: Positive | None = Field(default=None, description="Default: an ordinary object's.")

    def perform(self, scene: Scene, seat: Seat) -> Done:
        if not _working(_bodied(seat)) - {"legs"}:
            raise IllegalMove(f"{seat.name} has no working arm to hold an object.")
        empty_handed = scene.revised(seat.who, object=False)
        who = scene.revised(empty_handed, object=self.integrity or True)
        return _seen(who, "picks up an object")


class Commit(Deed):
    """Spend a limb, or free it."""

    do: Literal["limb"]
    limb: Annotated[Limb, Keyword]
    to: Annotated[Literal["spent", "free"], Keyword]

    def perform(self, scene: Scene, seat: Seat) -> Done:
        who = _with_job(_bodied(seat), self.limb, self.to)
        verb = "spends" if self.to == SPENT else "frees"
        return Done(who, f"{who.name} {verb} the {plain(self.limb)}")
