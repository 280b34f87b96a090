"""Who is in the fight: adding, editing, hiding and removing."""

from dataclasses import replace
from itertools import count
from random import Random
from typing import Annotated, Any, Literal

from pydantic import Field

from buckler import limits
from buckler.core.combatant import Combatant
from buckler.core.encounter import Encounter
from buckler.core.fields import Name, Switch, between
from buckler.core.words import keyword
from buckler.errors import BadInput
from buckler.table import flow
from buckler.table.actions.base import Change, Deed, Done, logged, without_gaps
from buckler.table.dice import Typed
from buckler.table.flow import Outcome
from buckler.table.log import Entry
from buckler.table.muster import in_state, spelled_out, state_of
from buckler.table.scene import Scene, Seat

SheetData = Annotated[
    dict[str, Any], Field(description="A combatant as an encounter file writes it.")
]


def recruits(scene: Scene, sheet: dict[str, Any]) -> tuple[Combatant, ...]:
    """Those whom one sheet describes."""
    tidy = {
        field: without_gaps(value) if isinstance(value, list) else value
        for field, value in sheet.items()
    }
    try:
        return Encounter.build(scene.game, [tidy], scene.rules).combatants
    except BadInput as error:
        raise BadInput.of(p._replace(path=("sheet", *p.path[2:])) for p in error.problems) from None


def next_number(scene: Scene, name: str) -> str:
    """`Wolf 3`, where there are two wolves already."""
    taken = {keyword(seat.name) for seat in scene.seats}
    return next(f"{name} {n}" for n in count(1) if keyword(f"{name} {n}") not in taken)


class Add(Change):
    """Add combatants. In mid-fight they get a place in the order, and the turn stays put."""

    do: Literal["add"]
    sheet: SheetData
    hidden: Switch = False
    faces: Typed = Field(default=(), description="Initiative from real dice, for them all.")

    def apply(self, scene: Scene, random: Random) -> Outcome:
        rolls = scene.round and scene.rules.initiative == "rolled"
        if self.faces and not rolls:
            raise BadInput("Newcomers roll initiative only in mid-fight, under `rolled`.", "faces")
        entries = []
        for who in recruits(scene, self.sheet):
            name = next_number(scene, who.sheet.name) if who.sheet.count > 1 else who.name
            try:
                scene = scene.joined_by(who, name, self.hidden)
            except BadInput as error:
                raise error.under("sheet") from None
            seat, lines = scene.seats[-1], []
            if rolls:
                try:
                    seat, line = flow.roll_initiative(seat, self.faces, random)
                except BadInput as error:
                    raise error.under("faces") from None
                scene, lines = flow.placed(scene, seat), [line]
            text = f"{seat.name} joins the fight"
            entries.append(Entry(text=text, told=text, who=(seat.id,), lines=tuple(lines)))
        return Outcome(scene, tuple(entries))


class Edit(Deed):
    """Replace a combatant's sheet. It stays as hurt as it was, unless the sheet has a `state`."""

    do: Literal["edit"]
    sheet: SheetData

    def perform(self, scene: Scene, seat: Seat) -> Done:
        written, *others = recruits(scene, self.sheet)
        if others:
            raise BadInput("This is one combatant. Add the others.", "sheet", "count")
        try:
            who = scene.refitted(seat.who, scene.named(spelled_out(written.sheet), but=seat))
        except BadInput as error:
            raise error.under("sheet") from None
        if "state" in written.sheet.model_fields_set:
            who = in_state(who, state_of(written))
        renamed = f" to {who.name}" if who.name != seat.name else ""
        return Done(who, f"{seat.name}’s sheet is changed{renamed}")


class Initiative(Change):
    """Set a combatant's initiative, and move it to the place that this earns."""

    do: Literal["initiative"]
    who: Name
    total: Annotated[int, between(-2 * limits.NUMBER, 2 * limits.NUMBER)]

    def apply(self, scene: Scene, random: Random) -> Outcome:
        seat = scene.seat(self.who)
        if seat.initiative is None:
            raise BadInput(f"{seat.name} has rolled no initiative. Move it instead.")
        scene = flow.placed(scene, replace(seat, initiative=self.total))
        return logged(scene, f"{seat.name}’s initiative is set to {self.total}", seat)


class Hide(Change):
    """Hide a combatant from the players, in their log too, or show it again."""

    do: Literal["hide"]
    who: Name
    hidden: Switch = True

    def apply(self, scene: Scene, random: Random) -> Outcome:
        seat = scene.seat(self.who)
        if self.hidden:
            scene = replace(scene, hidden=scene.hidden | {seat.id})
            return logged(scene, f"{seat.name} is hidden from the players", seat)
        scene = replace(scene, hidden=scene.hidden - {seat.id})
        return logged(scene, f"{seat.name} comes into view", seat, public=True)


def _gone(scene: Scene, seat: Seat, text: str) -> Outcome:
    """Off the field. If it had the turn, the turn passes on."""
    gone = logged(scene.with_seats(replace(seat, fled=True)), text, seat, public=True)
    if seat.id != scene.turn:
        return gone
    if gone.scene.verdict:
        # No turn or round begins. The mark steps back, so that reinforcements go on from here.
        earlier = scene.order[: scene.order.index(seat.id)]
        return Outcome(replace(gone.scene, turn=earlier[-1] if earlier else None), gone.entries)
    return gone.then(flow.pass_turn(gone.scene))


class Flee(Change):
    """Mark a combatant as fled, or bring it back. It keeps its place and its wounds."""

    do: Literal["flee"]
    who: Name
    fled: Switch = True

    def apply(self, scene: Scene, random: Random) -> Outcome:
        seat = scene.seat(self.who)
        if self.fled:
            return _gone(scene, seat, f"{seat.name} flees")
        scene = scene.with_seats(replace(seat, fled=False))
        return logged(scene, f"{seat.name} returns", seat, public=True)


class Remove(Change):
    """Take a combatant off the table."""

    do: Literal["remove"]
    who: Name

    def apply(self, scene: Scene, random: Random) -> Outcome:
        seat = scene.seat(self.who)
        scene, entries = _gone(scene, seat, f"{seat.name} is removed")
        seats = tuple(other for other in scene.seats if other.id != seat.id)
        order = tuple(number for number in scene.order if number != seat.id)
        return Outcome(replace(scene, seats=seats, order=order), entries)
