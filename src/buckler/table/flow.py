"""Whose turn it is."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from buckler.core import fight_rules as turns
from buckler.engine.fight import initiative, turn_order
from buckler.table.dice import throw
from buckler.table.log import Entry, Line
from buckler.table.scene import Scene, Seat

INITIATIVE_ROLL = turns.INITIATIVE.rolls[0]


class Outcome(NamedTuple):
    scene: Scene
    entries: tuple[Entry, ...]

    def then(self, later: "Outcome") -> "Outcome":
        return Outcome(later.scene, self.entries + later.entries)


def takes_turns(seat: Seat) -> bool:
    return not seat.fled and turns.has_turn(seat.who.fighter, seat.who.state)


def roll_initiative(seat: Seat, typed: Sequence[int], random: Random) -> tuple[Seat, Line]:
    roll = throw(INITIATIVE_ROLL, typed, random)
    total = initiative(seat.who, roll.faces).total
    told = roll._replace(label=seat.name, reads=f"initiative {total}")
    return replace(seat, initiative=total), Line.of(told, seat.id, bool(typed))


def placed(scene: Scene, seat: Seat) -> Scene:
    """The scene with `seat` just ahead of the first whom its initiative beats."""
    others = [other for other in scene.in_order if other.id != seat.id]
    beaten = (
        place
        for place, other in enumerate(others)
        if other.initiative is not None and turn_order([other.initiative, seat.initiative or 0])[0]
    )
    others.insert(next(beaten, len(others)), seat)
    return replace(scene.with_seats(seat), order=tuple(other.id for other in others))


def begin_turn(scene: Scene, seat: Seat) -> Outcome:
    who = seat.who.with_state(seat.who.fighter.start_turn(seat.who.state))
    entry = Entry(kind="turn", text=f"{seat.name}’s turn", who=(seat.id,))
    return Outcome(replace(scene.with_who(seat, who), turn=seat.id, attacks_made=0), (entry,))


def begin_round(scene: Scene) -> Outcome:
    scene = replace(scene, round=scene.round + 1, turn=None, attacks_made=0)
    text = f"Round {scene.round}"
    begun = Outcome(scene, (Entry(kind="round", text=text, told=text),))
    first = next(filter(takes_turns, scene.in_order), None)
    return begun.then(begin_turn(scene, first)) if first else begun


def up_next(scene: Scene) -> Seat | None:
    """Who has the next turn in this round, if anyone."""
    later = scene.in_order[0 if scene.turn is None else scene.order.index(scene.turn) + 1 :]
    return next(filter(takes_turns, later), None)


def pass_turn(scene: Scene) -> Outcome:
    if seat := up_next(scene):
        return begin_turn(scene, seat)
    rested = [
        replace(seat, who=seat.who.with_state(state))
        for seat in scene.seats
        if not seat.who.is_out
        and (state := seat.who.fighter.end_round(seat.who.state)) != seat.who.state
    ]
    return begin_round(scene.with_seats(*rested))


def targets(scene: Scene, seat: Seat) -> list[Seat]:
    """F6: those whom its tactics would attack now, each as likely as the others."""
    return [scene.present[index] for index in scene.field.targets(scene.present.index(seat))]
