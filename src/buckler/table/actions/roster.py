"""Who is in the fight: adding, editing, hiding and removing."""

from dataclasses import replace
from random import Random
from typing import Annotated, Any, Literal

from pydantic import Field

from buckler import limits
from buckler.core.combatant import Combatant
from buckler.core.encounter import Encounter
from buckler.core.fields import Name, Switch, between
from buckler.core.sheet import Sheet
from buckler.core.words import keyword
from buckler.errors import BadInput
from buckler.table import flow, renames
from buckler.table.actions.base import Change, difference, logged, without_gaps
from buckler.table.dice import Typed
from buckler.table.flow import Outcome
from buckler.table.log import Entry, Line
from buckler.table.muster import in_state, spelled_out, state_of
from buckler.table.scene import Scene, Seat, kind_and_number, numbered

SheetData = Annotated[
    dict[str, Any], Field(description="A combatant as an encounter file writes it.")
]


def _read(scene: Scene, sheet: dict[str, Any]) -> Sheet:
    tidy = {
        field: without_gaps(value) if isinstance(value, list) else value
        for field, value in sheet.items()
    }
    try:
        return scene.game.sheet.read(tidy)
    except BadInput as error:
        raise error.under("sheet") from None


def _mustered(scene: Scene, sheet: Sheet) -> tuple[Combatant, ...]:
    try:
        return Encounter.build(scene.game, [sheet], scene.rules).combatants
    except BadInput as error:
        raise BadInput.of(p._replace(path=("sheet", *p.path[2:])) for p in error.problems) from None


def recruits(scene: Scene, sheet: dict[str, Any]) -> tuple[Combatant, ...]:
    """Those whom one sheet describes."""
    return _mustered(scene, _read(scene, sheet))


def next_number(scene: Scene, name: str) -> str:
    """`Wolf 3`, where there are two wolves already."""
    return numbered(name, (seat.name for seat in scene.seats))


def _newcomers_name(scene: Scene, sheet: Sheet) -> str:
    """Several are numbered, and so is one more of a kind that has numbers."""
    kinds = [kind_and_number(seat.name) for seat in scene.seats]
    kin = any(number and keyword(kind) == keyword(sheet.name) for kind, number in kinds)
    return next_number(scene, sheet.name) if sheet.count > 1 or kin else sheet.name


def edited(scene: Scene, seat: Seat, data: dict[str, Any]) -> tuple[Seat, dict[str, str]]:
    """The seat with this sheet, and the new names of its renamed weapons."""
    sheet, renamed = renames.follow(scene.kit, seat.who.sheet, _read(scene, data))
    written, *others = _mustered(scene, sheet)
    if others:
        raise BadInput("This is one combatant. Add the others.", "sheet", "count")
    try:
        seat = scene.refitted(seat, scene.named(spelled_out(sheet), but=seat), renamed)
    except BadInput as error:
        raise error.under("sheet") from None
    if "state" in sheet.model_fields_set:
        seat = replace(seat, who=in_state(seat.who, state_of(written)), overflow={})
    return seat, renamed


def _fallen(scene: Scene, seat: Seat) -> str:
    return f", and is out: {scene.kit.why_out(seat.who)}" if seat.who.is_out else ""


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
            try:
                scene = scene.joined_by(who, self.hidden, name=_newcomers_name(scene, who.sheet))
            except BadInput as error:
                raise error.under("sheet") from None
            seat, lines = scene.seats[-1], []
            if rolls:
                try:
                    seat, line = flow.roll_initiative(seat, self.faces, random)
                except BadInput as error:
                    raise error.under("faces") from None
                scene, lines = flow.placed(scene, seat), [line]
            told = f"{seat.name} joins the fight"
            text = told + _fallen(scene, seat)
            entries.append(Entry(text=text, told=told, who=(seat.id,), lines=tuple(lines)))
        return Outcome(scene, tuple(entries))


class Edit(Change):
    """Replace a combatant's sheet. It keeps the damage taken, unless the sheet has a `state`."""

    do: Literal["edit"]
    who: Name
    sheet: SheetData

    def apply(self, scene: Scene, random: Random) -> Outcome:
        old = scene.seat(self.who)
        seat, renamed = edited(scene, old, self.sheet)
        scene, about = scene.with_seats(seat), (seat.id,)
        if "hidden" in (sheet := _read(scene, self.sheet)).model_fields_set:
            hidden = scene.hidden | {seat.id} if sheet.hidden else scene.hidden - {seat.id}
            scene = replace(scene, hidden=hidden)
        details = [f"{before} is now called {after}" for before, after in renamed.items()]
        details.append(difference(old.who, seat.who))
        lines = tuple(Line(text=text, about=about) for text in details if text)
        text = f"{old.name}’s sheet is changed" + f" to {seat.name}" * (seat.name != old.name)
        entry = Entry(text=text + _fallen(scene, seat), who=about, lines=lines)
        return Outcome(scene, (entry,))


def has_initiative(scene: Scene, seat: Seat) -> bool:
    return seat.initiative is not None if scene.round else scene.rules.initiative == "rolled"


class Initiative(Change):
    """Set a combatant's initiative, and move it to its place. Before the start, it won't roll."""

    do: Literal["initiative"]
    who: Name
    total: Annotated[int, between(-2 * limits.NUMBER, 2 * limits.NUMBER)]

    def apply(self, scene: Scene, random: Random) -> Outcome:
        seat = scene.seat(self.who)
        if not has_initiative(scene, seat):
            raise BadInput(f"{seat.name} rolls no initiative. Move it instead.")
        seat = replace(seat, initiative=self.total)
        scene = flow.placed(scene, seat) if scene.round else scene.with_seats(seat)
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
