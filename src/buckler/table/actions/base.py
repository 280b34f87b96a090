"""What all actions share."""

from abc import abstractmethod
from random import Random
from typing import NamedTuple

from buckler.core.combatant import Combatant
from buckler.core.fields import Model, Name, split
from buckler.core.game import Steps
from buckler.errors import IllegalMove
from buckler.table.flow import Outcome
from buckler.table.log import Entry, Line
from buckler.table.scene import Scene, Seat


class Action(Model):
    do: str


class Change(Action):
    """An action that makes a new scene, which is all of them but undo and redo."""

    @abstractmethod
    def apply(self, scene: Scene, random: Random) -> Outcome: ...


class Done(NamedTuple):
    who: Combatant
    text: str
    told: str | None = None
    steps: Steps = ()


class Deed(Change):
    """A change to one combatant and nothing else."""

    who: Name

    @abstractmethod
    def perform(self, scene: Scene, seat: Seat) -> Done: ...

    def apply(self, scene: Scene, random: Random) -> Outcome:
        seat = scene.seat(self.who)
        done, about = self.perform(scene, seat), (seat.id,)
        lines = [Line(text=step.text, rule=step.rule, about=about) for step in done.steps]
        if not lines and (change := difference(seat.who, done.who)):
            lines.append(Line(text=change, about=about))
        entry = Entry(text=done.text, told=done.told, who=about, lines=tuple(lines))
        return Outcome(scene.with_who(seat, done.who), (entry,))


def difference(before: Combatant, after: Combatant) -> str:
    """The parts of a state's description that differ."""
    old, new = (who.describe().split(", ") for who in (before, after))
    parts = {"was": [p for p in old if p not in new], "now": [p for p in new if p not in old]}
    return "; ".join(f"{when} {', '.join(them)}" for when, them in parts.items() if them)


def logged(scene: Scene, text: str, seat: Seat | None = None, public: bool = False) -> Outcome:
    entry = Entry(text=text, told=text if public else None, who=(seat.id,) if seat else ())
    return Outcome(scene, (entry,))


def without_gaps(value: object) -> list[object]:
    """A form sends a list with gaps where its rows were left empty."""
    return [entry for entry in split(value) if entry is not None]


def require_begun(scene: Scene) -> None:
    if not scene.round:
        raise IllegalMove("The fight hasn't started yet.")
