"""The turn machine's answers to and from plain data. A step keeps them, for the fight's review."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, get_args

from buckler.core import machine
from buckler.table.scene import Scene

Data = dict[str, Any]
_KINDS = {kind.__name__: kind for kind in get_args(machine.Answer)}
_COMBATANTS = ("attacker", "defender", "next", "after")
"""The fields that hold a combatant. It is stored by its id, which no removal changes."""


def _renumbered(fields: Data, number: Callable[[int], int]) -> Data:
    found = {
        name: number(value) if name in _COMBATANTS and value is not None else value
        for name, value in fields.items()
    }
    if "totals" in fields:
        found["totals"] = {number(int(who)): total for who, total in fields["totals"].items()}
    return found


def written(scene: Scene, answers: Iterable[machine.Answer]) -> list[Data]:
    def id_of(index: int) -> int:
        return scene.members[index].id

    return [{"kind": type(a).__name__, **_renumbered(a._asdict(), id_of)} for a in answers]


def read(scene: Scene, data: Sequence[Data]) -> list[machine.Answer]:
    """As far as they concern only those who are in this scene."""
    index, found = {member.id: n for n, member in enumerate(scene.members)}, []
    for each in data:
        fields = dict(each)
        try:
            found.append(_KINDS[fields.pop("kind")](**_renumbered(fields, index.__getitem__)))
        except KeyError:
            break
    return found
