"""Which answer an attack or a step under way waits for, and whose it is to give."""

from typing import Any, Literal, NamedTuple

from buckler.core import machine
from buckler.core.chance import Roll
from buckler.core.terms import Option
from buckler.table.scene import Member, Scene

STEPS = ("defend", "roll", "choose")
"""The actions that go on with an attack or a step."""
UNFINISHED = "An attack or a step is waiting on a choice or a roll. Finish it first, or undo."


class Wait(NamedTuple):
    """A mover counts as the attacker. Where nobody is being struck, it is the defender too."""

    do: Literal["defend", "roll", "choose"]
    on: Member | None
    """None where the rules leave the choice to the game master."""
    attacker: Member
    defender: Member


def waiting(scene: Scene) -> Wait | None:
    now = scene.encounter
    if not now.busy:
        return None
    asked = machine.decision(now)
    if not now.pending:
        actor = scene.members[now.queue[0][0]]
        return Wait("roll" if isinstance(asked, machine.RollStep) else "choose", *[actor] * 3)
    attacker, defender = (scene.members[index] for index in now.pending[:2])
    match asked:
        case machine.ChooseDefense():
            return Wait("defend", defender, attacker, defender)
        case machine.ChooseEffect(choice):
            return Wait("choose", attacker if choice.by == "attacker" else None, attacker, defender)
    return Wait("roll", attacker, attacker, defender)


def declared_option(scene: Scene) -> Option[Any]:
    """The defense that is declared, or the check of a step, whose dice are to come."""
    asked = machine.decision(scene.encounter)
    if isinstance(asked, machine.RollStep):
        return asked.contest.check
    assert isinstance(asked, machine.RollDice), "the defense is declared, and the dice are to come"
    return asked.option


def rolls_by(option: Option[Any], side: str) -> list[Roll[Any]]:
    return [roll for roll in option.chance.rolls if roll.by == side]
