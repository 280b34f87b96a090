"""Any roll at the table: the faces of real dice where they were typed, or else fair ones."""

import re
from collections.abc import Sequence
from random import Random
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator

from buckler import limits
from buckler.core.chance import Chance, Faces, Roll, Rolled
from buckler.core.fields import as_whole
from buckler.core.words import quote
from buckler.errors import BadInput


def _faces(value: object) -> tuple[int, ...]:
    if isinstance(value, str):
        value = re.split(r"[\s,;]+", value)
    listed = value if isinstance(value, list | tuple) else [value]
    given = [face for face in listed if face not in (None, "")]
    if len(given) > limits.DICE:
        raise BadInput(f"The limit is {limits.DICE} dice.")
    faces = []
    for face in given:
        if (number := as_whole(face)) is None:
            raise BadInput(f"A face is a whole number, not {quote(face)}.")
        faces.append(number)
    return tuple(faces)


Typed = Annotated[
    tuple[int, ...], BeforeValidator(_faces, json_schema_input_type=list[int] | str | None)
]
"""The faces of one roll, largest die first. Empty asks the table to roll it."""


def throw(roll: Roll[Any], typed: Sequence[int], random: Random) -> Rolled:
    return roll.fell(typed or [random.randint(1, die) for die in roll.dice])


class FairDice(NamedTuple):
    """The table's dice, as tactics ask for them."""

    random: Random

    def pick(self, count: int) -> int:
        return self.random.randrange(count)

    def roll(self, chance: Chance[Any]) -> list[Faces]:
        return [throw(roll, (), self.random).faces for roll in chance.rolls]
