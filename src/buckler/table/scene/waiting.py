"""Which step an attack under way waits for, and whose it is to take."""

from typing import Any, Literal, NamedTuple

from buckler.core import machine
from buckler.core.chance import Roll
from buckler.core.game import Option
from buckler.table.scene import Member, Scene

STEPS = ("defend", "roll", "choose")
"""The actions that go on with an attack."""


class Wait(NamedTuple):
    do: Literal["defend", "roll", "choose"]
    on: Member | None
    """None where the rules leave the choice to the game master."""
    attacker: Member
    defender: Member


def waiting(scene: Scene) -> Wait | None:
    if not (pending := scene.encounter.pending):
        return None
    attacker, defender = (scene.members[index] for index in pending[:2])
    match machine.decision(scene.encounter):
        case machine.ChooseDefense():
            return Wait("defend", defender, attacker, defender)
        case machine.ChooseEffect(choice):
            return Wait("choose", attacker if choice.by == "attacker" else None, attacker, defender)
    return Wait("roll", attacker, attacker, defender)


def declared_option(scene: Scene) -> Option[Any]:
    asked = machine.decision(scene.encounter)
    assert isinstance(asked, machine.RollDice), "the defense is declared, and the dice are to come"
    return asked.option


def rolls_by(option: Option[Any], side: str) -> list[Roll[Any]]:
    return [roll for roll in option.chance.rolls if roll.by == side]
