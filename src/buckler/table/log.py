"""The log. Each part says whose secrets it holds, so that the players' copy can leave it out."""

from typing import Literal

from pydantic import BaseModel, Field

from buckler.core.chance import Rolled

Kind = Literal["hit", "miss", "declared", "rolled", "round", "turn", "note", "change", "end"]


class Line(BaseModel, frozen=True):
    """One detail of an entry."""

    text: str
    about: tuple[int, ...] = Field(
        default=(), description="Whose numbers it gives. Players see it if all are their own."
    )
    rule: str = ""
    dice: tuple[int, ...] = ()
    faces: tuple[int, ...] = ()

    @classmethod
    def of(cls, roll: Rolled, about: int, typed: bool) -> "Line":
        text = f"{roll.label}: {roll.reads}{' (real dice)' * typed}"
        return cls(text=text, about=(about,), dice=roll.dice, faces=roll.faces)


class Entry(BaseModel, frozen=True):
    """One thing that happened."""

    kind: Kind = "change"
    text: str
    told: str | None = Field(default=None, description="The players' wording, if they get one.")
    who: tuple[int, ...] = Field(default=(), description="The ids of those whom it names.")
    lines: tuple[Line, ...] = ()
