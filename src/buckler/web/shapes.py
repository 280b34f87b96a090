"""What the API takes and gives."""

from functools import reduce
from operator import or_
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, PlainValidator

from buckler import limits
from buckler.core.fields import Listed, Model, Name, between
from buckler.games import BUILT_IN, find_game
from buckler.table.actions import actions_of
from buckler.table.attack_log import open_choice
from buckler.table.fights import Moment
from buckler.table.log import Entry

Number = Annotated[int, between(0, limits.SEED)]
# For the schema alone. An action is read by its fight's own game.
_ACTIONS = reduce(or_, (kind for name in BUILT_IN for kind in actions_of(find_game(name)).values()))


class Asked(Model):
    # FastAPI warns about models that are built late.
    model_config = ConfigDict(defer_build=False)


class Submission(Asked):
    revision: Number = Field(description="The revision of the fight that the action was chosen at.")
    action: Annotated[Any, PlainValidator(lambda sent: sent, json_schema_input_type=_ACTIONS)]
    key: Name | None = Field(
        default=None, description="New for each intent, and the same when that is sent again."
    )


class Carried(Asked):
    fight: Number
    who: Annotated[tuple[Name, ...], Listed(limits.COMBATANTS)] | None = Field(
        default=None, description="Default: the players' side, or else everyone, less those out."
    )


class NewFight(Asked):
    """Give one of `example`, `encounter` and `system`; or `survivors`, with one of them or none."""

    title: Name | None = None
    example: Name | None = None
    encounter: dict[str, Any] | str | None = Field(
        default=None, description="An encounter file, as JSON or as its text."
    )
    system: Name | None = Field(default=None, description="For a fight with nobody in it yet.")
    survivors: Carried | None = None
    key: Name | None = Field(default=None, description="Sent again, it makes no second fight.")


class Summary(BaseModel):
    id: int
    title: str
    system: str
    round: int
    combatants: list[str]
    verdict: str | None
    changed: str


class Standing(BaseModel):
    id: int
    name: str
    side: str
    initiative: int | None
    hidden: bool
    fled: bool
    out: bool
    summary: str
    sheet: dict[str, Any]
    state: dict[str, Any] = Field(description="As in a file: what is left out is at its full.")


class Waiting(BaseModel):
    name: str
    prompt: str
    answers: dict[str, list[str]] = Field(description="Each answer, and what it would do.")
    default: str


class Fight(BaseModel):
    id: int
    revision: int
    title: str
    system: str
    rules: dict[str, Any]
    round: int = Field(description="0 until the fight starts.")
    turn: str | None
    attacks_made: int
    over: bool
    winner: str | None
    party: list[str] = Field(description="The sides whose numbers the players see.")
    choice: Waiting | None = Field(description="What a rolled attack is waiting on.")
    undo: str | None
    redo: str | None
    watch: str = Field(description="The path of the players' page.")
    combatants: list[Standing] = Field(description="In turn order.")

    @classmethod
    def of(cls, moment: Moment) -> Self:
        head, scene, undo, redo = moment
        now, asked = scene.encounter, open_choice(scene)
        return cls(
            id=head.id,
            revision=head.revision,
            title=scene.title,
            system=now.game.name,
            rules=now.rules.model_dump(mode="json"),
            round=now.round,
            turn=scene.current.name if scene.current else None,
            attacks_made=now.turn.attacks_made if now.turn else 0,
            over=bool(scene.verdict),
            winner=now.winner if scene.verdict else None,
            party=scene.party_sides,
            choice=Waiting(
                name=asked.choice.name,
                prompt=asked.choice.prompt,
                answers=asked.effects,
                default=asked.choice.answer,
            )
            if asked
            else None,
            undo=undo,
            redo=redo,
            watch=f"/watch/{head.watch}",
            combatants=[
                Standing(
                    name=member.name,
                    side=member.who.side,
                    hidden=member.id in scene.hidden,
                    out=member.who.is_out,
                    summary=member.who.fighter.describe(member.who.state),
                    **member.stored,
                )
                for member in scene.in_order
            ],
        )


class Acknowledgement(BaseModel):
    repeat: bool = Field(description="True if this had been applied before, and so was not again.")
    entries: list[Entry]
    fight: Fight


class LogItem(BaseModel):
    place: int
    entries: list[Entry]
