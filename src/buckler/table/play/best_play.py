"""The tactic `best` in the table's own play. Where it isn't worked out, a habit stands in."""

from collections.abc import Callable
from dataclasses import replace

from buckler.core import machine
from buckler.table.log import Line
from buckler.table.play.turns import Played
from buckler.table.scene import Member, Scene


def by_best(
    scene: Scene, play: Callable[[Scene], Played], best: Callable[[Scene], machine.Answer | None]
) -> Played:
    """Play one action. Its first entry then says for whom `best` had no answer."""
    lacking: dict[Line, None] = {}

    def answer(now: Scene, chooser: Member) -> machine.Answer | None:
        # One that was too slow would be so again.
        found = None if lacking else best(now)
        if found is None:
            defends = isinstance(machine.decision(now.encounter), machine.ChooseDefense)
            habit = "defended greedily" if defends else "attacked by habit"
            habit = "played by habit" if now.encounter.places and not defends else habit
            text = f"{chooser.name} {habit}, as nothing better has been worked out"
            lacking[Line(text=text)] = None
        return found

    after, (first, *rest) = play(replace(scene, best=answer))
    if lacking:
        first = first.model_copy(update={"lines": (*first.lines, *lacking)})
    return Played(replace(after, best=None), (first, *rest))
