"""What the game master can do to one combatant, in either game."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from buckler import limits
from buckler.core.fields import Keyword, Name, between
from buckler.errors import BadInput, IllegalMove
from buckler.games.twentyfour.body import Place
from buckler.table.actions.base import Deed, Done
from buckler.table.exchanges import preferring
from buckler.table.muster import in_state, state_of
from buckler.table.scene import Scene, Seat


class _Health(Deed):
    sign: ClassVar[int]
    verb: ClassVar[str]

    amount: Annotated[int, between(1, limits.HIT_POINTS)]
    place: Annotated[Literal[Place, "stamina"], Keyword] | None = Field(
        default=None, description="24-System only. Default: the core."
    )

    def perform(self, scene: Scene, seat: Seat) -> Done:
        who, steps = scene.kit.harm(seat.who, self.sign * self.amount, self.place)
        before = scene.kit.tracks(seat.who)
        changes = [
            f"{points} ({gauge.label})" if self.place else str(points)
            for track, gauge in scene.kit.tracks(who).items()
            if (points := abs(gauge.left - before[track].left))
        ]
        told = f"{who.name} is {self.verb}"
        out = ", and is out" * (who.is_out and not seat.who.is_out)
        return Done(who, f"{told} by {' and '.join(changes)}{out}", told + out, steps)


class Harm(_Health):
    """Damage or wounds that no defense or armor stops."""

    do: Literal["harm"]
    sign = 1
    verb = "harmed"


class Heal(_Health):
    """Give back hit points or stamina, or take wounds away."""

    do: Literal["heal"]
    sign = -1
    verb = "healed"


class Set(Deed):
    """Set some values of a combatant's state, and leave the rest."""

    do: Literal["set"]
    state: dict[str, Any] = Field(description="Fields of a sheet's `state`.")

    def perform(self, scene: Scene, seat: Seat) -> Done:
        who = seat.who
        try:
            given = type(who.sheet.state).read(self.state)
        except BadInput as error:
            raise error.under("state") from None
        changes = given.model_dump(mode="json", exclude_unset=True)
        who = in_state(who, scene.kit.patched(who, state_of(who), changes))
        return Done(who, f"{who.name}’s state is set")


class Wield(Deed):
    """Swap to another of its weapons."""

    do: Literal["wield"]
    weapon: Name

    def perform(self, scene: Scene, seat: Seat) -> Done:
        weapon = seat.who.fighter.weapon_named(self.weapon) or self.weapon
        who = scene.revised(seat.who, tactics=preferring(seat, weapon))
        if who.fighter.attack(who.state).weapon != weapon:
            raise IllegalMove(f"{who.name} can't use the {weapon}: it is broken, or an arm is.")
        if not seat.who.is_out and seat.who.fighter.attack(seat.who.state).weapon == weapon:
            return Done(who, f"{who.name} keeps {weapon} in hand")
        text = f"{who.name} swaps to {weapon}"
        return Done(who, text, text)
