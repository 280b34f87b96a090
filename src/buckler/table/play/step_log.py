"""A step in words: its entry in the log, with its guards and its roll."""

from collections.abc import Sequence

from buckler.core import machine
from buckler.core.chance import Rolled
from buckler.core.exchange import rating
from buckler.core.terms import Option
from buckler.core.words import listed
from buckler.table.log import Entry, Line
from buckler.table.scene import Member, Scene


def entry(scene: Scene, step: machine.Stepped) -> Entry:
    mover, guards = scene[step.mover.name], [scene[name] for name in step.guards]
    lines = _contest(scene, mover, guards, step.check, step.rolls) if step.check else []
    does = step.headline().removeprefix(mover.name)
    return Entry.of(mover, does, told=True, kind="step", lines=lines)


def so_far(scene: Scene, asked: machine.RollStep | machine.ChoosePush) -> Entry:
    """The entry of a step that waits. The next one takes its place."""
    mover, guards = scene.members[asked.who], [scene.members[n] for n in asked.contest.guards]
    rolls = asked.rolls if isinstance(asked, machine.ChoosePush) else ()
    does = f" is held up on the way to {asked.to}" if rolls else f" tries to step to {asked.to}"
    lines = _contest(scene, mover, guards, asked.contest.check, rolls)
    return Entry.of(mover, does, told=True, kind="rolled" if rolls else "declared", lines=lines)


def _contest(
    scene: Scene,
    mover: Member,
    guards: Sequence[Member],
    check: Option[bool],
    rolls: Sequence[Rolled],
) -> list[Line]:
    """The guards and what they add up to are for the game master, as some may be hidden."""
    guarded = f"guarded by {listed(each.name for each in guards)}, {rating(check)} ({check.why})"
    return [Line(text=guarded), *(Line.of(roll, mover.id, any(scene.typed)) for roll in rolls)]
