"""Starting the fight, and moving through its turns."""

from dataclasses import replace
from random import Random
from typing import Annotated, Literal

from pydantic import Field

from buckler import limits
from buckler.core.fields import Name, between
from buckler.engine.fight import turn_order
from buckler.errors import BadInput, IllegalMove
from buckler.table import flow
from buckler.table.actions.base import Change, logged, require_begun
from buckler.table.dice import Typed
from buckler.table.flow import Outcome
from buckler.table.log import Entry, Line
from buckler.table.scene import Scene


class Start(Change):
    """Settle the turn order and begin round 1."""

    do: Literal["start"]
    faces: dict[str, Typed] = Field(
        default_factory=dict, description="Initiative from real dice, by name."
    )

    def apply(self, scene: Scene, random: Random) -> Outcome:
        if scene.round:
            raise IllegalMove("The fight has already started.")
        if scene.field.over:
            raise IllegalMove("A fight needs two sides with somebody able to fight.")
        typed = {scene.seat(name).id: faces for name, faces in self.faces.items()}
        lines = {}
        if scene.rules.initiative == "rolled":
            seats = []
            for seat in scene.seats:
                if seat.initiative is not None and not typed.get(seat.id):
                    text = f"{seat.name}: initiative {seat.initiative} (set beforehand)"
                    lines[seat.id] = Line(text=text, about=(seat.id,))
                    seats.append(seat)
                    continue
                try:
                    seat, lines[seat.id] = flow.roll_initiative(
                        seat, typed.get(seat.id, ()), random
                    )
                except BadInput as error:
                    raise error.under("faces", seat.name) from None
                seats.append(seat)
            ranked = turn_order([seat.initiative or 0 for seat in seats])
            scene = replace(scene, seats=tuple(seats), order=tuple(seats[n].id for n in ranked))
        elif any(typed.values()):
            raise BadInput("Nobody rolls initiative while the house rule is `listed`.", "faces")
        else:
            scene = scene.with_seats(*(replace(seat, initiative=None) for seat in scene.seats))
        rolls = tuple(lines[number] for number in scene.order if lines)
        entry = Entry(text="The fight begins", told="The fight begins", lines=rolls)
        return Outcome(scene, (entry,)).then(flow.begin_round(scene))


class Next(Change):
    """End this turn and begin the next."""

    do: Literal["next"]

    def apply(self, scene: Scene, random: Random) -> Outcome:
        require_begun(scene)
        return flow.pass_turn(scene)


class GiveTurn(Change):
    """Begin this combatant's turn now. The order goes on from its place."""

    do: Literal["give_turn"]
    who: Name

    def apply(self, scene: Scene, random: Random) -> Outcome:
        require_begun(scene)
        seat = scene.seat(self.who)
        if not flow.takes_turns(seat):
            raise IllegalMove(f"{seat.name} can't take a turn while out, helpless or fled.")
        return flow.begin_turn(scene, seat)


class Move(Change):
    """Move a combatant in the turn order. Whoever has the turn keeps it."""

    do: Literal["move"]
    who: Name
    place: Annotated[int, between(1, limits.COMBATANTS)] = Field(description="1 is first.")

    def apply(self, scene: Scene, random: Random) -> Outcome:
        seat = scene.seat(self.who)
        order = [number for number in scene.order if number != seat.id]
        order.insert(self.place - 1, seat.id)
        scene = replace(scene, order=tuple(order))
        if not scene.round:
            scene = replace(scene, seats=tuple(scene.in_order))
        return logged(scene, f"{seat.name} moves to place {order.index(seat.id) + 1}", seat)
