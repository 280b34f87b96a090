"""What the API takes and gives."""

from functools import reduce
from operator import or_
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, PlainValidator

from buckler import limits
from buckler.core import machine, morale
from buckler.core.exchange import doing, rating
from buckler.core.fields import Listed, Model, Name, between
from buckler.engine.policies import habits
from buckler.games import BUILT_IN, find_game
from buckler.table.actions import actions_of
from buckler.table.fights import Moment
from buckler.table.log import Entry
from buckler.table.play.attack_log import open_choice
from buckler.table.play.choices import queued_choice
from buckler.table.players.strip import stances
from buckler.table.scene import Scene
from buckler.table.scene.waiting import waiting

Number = Annotated[int, between(0, limits.SEED)]
Key = Annotated[
    Name | None, Field(description="New for each intent, and the same when that is sent again.")
]
# For the schema alone. An action is read by its fight's own game.
_ACTIONS = reduce(or_, (kind for name in BUILT_IN for kind in actions_of(find_game(name)).values()))


class Asked(Model):
    # FastAPI warns about models that are built late.
    model_config = ConfigDict(defer_build=False)


class Submission(Asked):
    revision: Number = Field(description="The revision of the fight that the action was chosen at.")
    action: Annotated[Any, PlainValidator(lambda sent: sent, json_schema_input_type=_ACTIONS)]
    key: Key = None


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
    party: Number | None = Field(default=None, description="A saved party's id, likewise.")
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
    identity: str = Field(description="It lasts from fight to fight. Actions take it as a name.")
    name: str
    side: str
    initiative: int | None
    hidden: bool
    mask: str | None
    known_as: str | None = Field(description="The players' name for it, if that is another.")
    fled: bool
    out: bool
    at: str | None = Field(description="Its place, in a fight that has places.")
    engaged: bool = Field(description="Whether an able enemy is at its place.")
    on_guard: bool = Field(description="Whether it would contest an enemy's step into its place.")
    summary: str
    sheet: dict[str, Any]
    state: dict[str, Any] = Field(description="As in a file: what is left out is at its full.")
    own_conditions: list[dict[str, Any]] = []


class Waiting(BaseModel):
    name: str
    prompt: str
    answers: dict[str, list[str]] = Field(description="Each answer, and what it would do.")
    default: str

    @classmethod
    def of(cls, scene: Scene) -> Self | None:
        if choice := open_choice(scene):
            name, prompt, _, default, *_ = choice.choice
            return cls(name=name, prompt=prompt, answers=choice.effects, default=default)
        if queued := queued_choice(scene):
            name, prompt, effects, default = queued
            return cls(name=name, prompt=prompt, answers=effects, default=default)
        asked = machine.decision(scene.encounter)
        if not isinstance(asked, machine.ChooseDefense):
            return None
        attacker, who = (scene.encounter.combatants[n] for n in (asked.attacker, asked.who))
        answers = {
            option.defense: [
                rating(option),
                *(step.text for step in who.fighter.declare(who.state, option.defense)[1]),
            ]
            for option in asked.menu.options
        }
        prompt = f"{doing(attacker.name, who.name, asked.attack)}. How does {who.name} defend?"
        default = habits.defend(attacker, who, asked.attack).defense
        return cls(name="defense", prompt=prompt, answers=answers, default=default)


class UnderWay(BaseModel):
    attacker: str
    defender: str
    do: str = Field(description="The action that it waits for: defend, roll or choose.")
    who: str | None = Field(description="Whose step that is, unless it is the game master's.")

    @classmethod
    def of(cls, scene: Scene) -> Self | None:
        if not (wait := waiting(scene)):
            return None
        names = {"attacker": wait.attacker.name, "defender": wait.defender.name}
        return cls(do=wait.do, who=wait.on.name if wait.on else None, **names)


class Fight(BaseModel):
    id: int
    revision: int
    title: str
    system: str
    rules: dict[str, Any]
    round: int = Field(description="0 until the fight starts.")
    turn: str | None
    attacks_made: int
    stepped: bool = Field(description="Whether this turn has had its step.")
    flight: str | None = Field(description="Why whoever has the turn would flee now, if it would.")
    over: bool
    winner: str | None
    winners: list[str] = Field(description="Every side of the team that has won.")
    places: list[str] = Field(description="In their line, if the fight has any.")
    teams: list[list[str]] = Field(description="The sides of each team.")
    bystanders: list[str] = Field(description="The sides that are on no team.")
    party: list[str] = Field(description="The sides whose numbers the players see.")
    choice: Waiting | None = Field(description="The defense or choice that an attack waits on.")
    waiting: UnderWay | None
    undo: str | None
    redo: str | None
    watch: str = Field(description="The path of the players' page.")
    combatants: list[Standing] = Field(description="In turn order.")

    @classmethod
    def of(cls, moment: Moment) -> Self:
        head, scene, undo, redo = moment
        now = scene.encounter
        stance = dict(zip(scene.members, stances(now), strict=True))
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
            winners=list(now.winners) if scene.verdict else [],
            stepped=bool(now.turn and now.turn.stepped),
            flight=morale.reason(now),
            places=list(now.places),
            teams=[list(team) for team in now.teams],
            bystanders=[side for side in now.sides if now.team_of(side) is None],
            party=scene.party_sides,
            choice=Waiting.of(scene),
            waiting=UnderWay.of(scene),
            undo=undo,
            redo=redo,
            watch=f"/watch/{head.watch}",
            combatants=[
                Standing(
                    name=member.name,
                    side=member.who.side,
                    hidden=member.id in scene.hidden,
                    mask=scene.alias(member) if member.id in scene.masks else None,
                    known_as=scene.alias(member),
                    out=member.who.is_out,
                    at=member.who.at,
                    **stance[member]._asdict(),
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
    key: str | None = Field(description="The one that its action was sent with.")
    entries: list[Entry]
