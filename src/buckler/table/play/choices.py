"""The choices that come between strikes: to stop or push through, and whom to strike next."""

from collections.abc import Callable
from operator import attrgetter
from typing import NamedTuple

from buckler.core import machine
from buckler.engine.policies import footwork, habits
from buckler.table.log import Entry
from buckler.table.play import attack_log, step_log
from buckler.table.play.turns import passed_over
from buckler.table.scene import Member, Scene

STOP, PUSH = "stop", "push"


class Choice(NamedTuple):
    name: str
    prompt: str
    effects: dict[str, list[str]]
    """What each answer leads to."""
    default: str
    """The answer of the chooser's tactics."""


def queued_choice(
    scene: Scene, called: Callable[[Member], str] = attrgetter("name")
) -> Choice | None:
    """The one that the scene waits on, with everybody `called` as its reader knows them."""
    now = scene.encounter
    asked = machine.decision(now) if now.queue else None
    if isinstance(asked, machine.ChoosePush):
        mover, chief = scene.members[asked.who], scene.members[asked.contest.guards[0]]
        effects = {
            STOP: [f"stays at {mover.who.at}"],
            PUSH: [f"reaches {asked.to}, and is attacked at once by {called(chief)}"],
        }
        prompt = f"{called(mover)} is held up on the way to {asked.to}. Stop, or push through?"
        return Choice(PUSH, prompt, effects, PUSH if footwork.pushes(now, asked) else STOP)
    if isinstance(asked, machine.ChooseTarget):
        targets = [scene.members[n] for n in asked.targets]
        favored = habits.further_targets(now, asked, passed_over(scene, asked)) or asked.targets
        prompt = f"Whom else does {called(scene.members[asked.who])}’s attack strike?"
        effects = {called(member): [member.glance.looks] for member in targets}
        return Choice("target", prompt, effects, called(scene.members[favored[0]]))
    return None


def so_far(scene: Scene) -> Entry:
    """The entry of whatever waits. The next answer's takes its place."""
    asked = machine.decision(scene.encounter)
    if isinstance(asked, machine.RollStep | machine.ChoosePush):
        return step_log.so_far(scene, asked)
    if isinstance(asked, machine.ChooseTarget):
        return Entry.of(scene.members[asked.who], " picks another target", kind="declared")
    return attack_log.so_far(scene)
