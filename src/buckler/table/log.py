"""The log. Each part says whose secrets it holds, so that the players' copy can leave it out.

What the players may read is kept as words, in which a combatant or a weapon is a reference and
not a name: `Entry.of(member, " swaps to ", Weapon("axe"), told=True)`. `players/` fills them in.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal, Protocol, Self

from pydantic import BaseModel, Field

from buckler.core.chance import Rolled

Kind = Literal[
    "hit", "miss", "declared", "rolled", "step", "round", "turn", "note", "change", "end"
]


class Named(Protocol):
    """A member of a scene."""

    @property
    def id(self) -> int: ...

    @property
    def name(self) -> str: ...


@dataclass(frozen=True)
class Who:
    """A combatant that some words name."""

    who: Annotated[int, Field(description="Its id.")]


@dataclass(frozen=True)
class Weapon:
    """A weapon that some words name."""

    weapon: Annotated[str, Field(description="Its real name.")]
    lead: Annotated[
        str, Field(description="Words such as `with`, which go if a mask leaves it unnamed.")
    ] = ""
    of: Annotated[int, Field(description="Its bearer's id. 0 is the first who is named.")] = 0


@dataclass(frozen=True)
class Said:
    """The game master's own words."""

    said: Annotated[str, Field(description="Those words.")]
    names: Annotated[
        tuple[tuple[int, ...], ...],
        Field(
            description="For each name in them, the ids of those in view who had it. "
            "Masking those withdraws the words."
        ),
    ] = ()


Part = str | Named | Weapon | Said
Words = tuple[str | Who | Weapon | Said, ...]


def words(parts: Sequence[Part]) -> Words:
    first = next((member.id for member in _members(parts)), 0)

    def word(part: Part) -> str | Who | Weapon | Said:
        if isinstance(part, Weapon):
            return replace(part, of=part.of or first)
        return part if isinstance(part, str | Said) else Who(part.id)

    return tuple(word(part) for part in parts if part)


def spelled(parts: Sequence[Part]) -> str:
    """In the real names, for the game master."""

    def text(part: Part) -> str:
        if isinstance(part, Weapon):
            return part.lead + part.weapon
        return part if isinstance(part, str) else part.said if isinstance(part, Said) else part.name

    return "".join(map(text, parts))


def _members(parts: Sequence[Part]) -> Iterator[Named]:
    return (part for part in parts if not isinstance(part, str | Weapon | Said))


class Line(BaseModel, frozen=True):
    """One detail of an entry."""

    text: str = Field(description="The detail, in words.")
    about: tuple[int, ...] = Field(
        default=(),
        description="The ids of those whose numbers it gives. The players see it if all of those "
        "are their own.",
    )
    rule: str = Field(
        default="", description="The number of the rule behind it, such as T9, or nothing."
    )
    dice: tuple[int, ...] = Field(
        default=(), description="If it is a roll, the number of faces on each die."
    )
    faces: tuple[int, ...] = Field(default=(), description="If it is a roll, what each die showed.")
    words: Words = Field(default=(), description="The text in parts, if it names anybody.")

    @classmethod
    def naming(cls, *parts: Part) -> Self:
        """A line about those whom it names."""
        about = tuple(member.id for member in _members(parts))
        return cls(text=spelled(parts), about=about, words=words(parts))

    @classmethod
    def of(cls, roll: Rolled, about: int, typed: bool, label: Named | None = None) -> Self:
        """`label` heads it in place of the roll's own."""
        parts = label or roll.label, f": {roll.reads}{' (real dice)' * typed}"
        return cls(
            text=spelled(parts),
            about=(about,),
            dice=roll.dice,
            faces=roll.faces,
            words=words(parts) if label else (),
        )


class Entry(BaseModel, frozen=True):
    """One thing that happened."""

    kind: Kind = Field(default="change", description="What kind of thing it was.")
    text: str = Field(description="What happened, in words, for the game master.")
    told: str | None = Field(
        default=None, description="The players' wording, if they get one, in the real names."
    )
    who: tuple[int, ...] = Field(default=(), description="The ids of those whom it names.")
    lines: tuple[Line, ...] = Field(
        default=(), description="Its details, such as the dice and a step's guards."
    )
    words: Words = Field(default=(), description="The players' wording in parts.")
    unseen: tuple[int, ...] = Field(default=(), description="Who was hidden as it happened.")
    known_to: tuple[int, ...] = Field(
        default=(),
        description="The ids of those whose seats took part. They read it whoever is hidden.",
    )

    @property
    def waits(self) -> bool:
        """Whether it stands for something unfinished, and so makes way for what comes of that."""
        return self.kind in ("declared", "rolled")

    @classmethod
    def of(
        cls,
        *parts: Part,
        told: bool | Sequence[Part] = False,
        kind: Kind = "change",
        lines: Sequence[Line] = (),
    ) -> Self:
        """`told` says whether the players read it too, or gives them other parts."""
        public = parts * told if isinstance(told, bool) else told
        return cls(
            kind=kind,
            text=spelled(parts),
            told=spelled(public) or None,
            who=tuple(dict.fromkeys(member.id for member in _members([*parts, *public]))),
            lines=tuple(lines),
            words=words(public),
        )
