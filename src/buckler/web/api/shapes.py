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
    Name | None,
    Field(description="Any short text that is new each time, unless you are resending."),
]
# For the schema alone. An action is read by its fight's own game.
_ACTIONS = reduce(or_, (kind for name in BUILT_IN for kind in actions_of(find_game(name)).values()))


class Asked(Model):
    # FastAPI warns about models that are built late.
    model_config = ConfigDict(defer_build=False)


class Submission(Asked):
    revision: Number = Field(description="The revision of the fight that the action was chosen at.")
    action: Annotated[Any, PlainValidator(lambda sent: sent, json_schema_input_type=_ACTIONS)] = (
        Field(description="One of the actions, with its name in `do`.")
    )
    key: Key = None


class Carried(Asked):
    fight: Number = Field(description="The id of the fight that they come from.")
    who: Annotated[tuple[Name, ...], Listed(limits.COMBATANTS)] | None = Field(
        default=None, description="Default: the players' side, or else everyone, less those out."
    )


class NewFight(Asked):
    """Give one of `example`, `encounter` and `system`; or `survivors`, with one of them or none."""

    title: Name | None = Field(
        default=None, description="Its title. By default it is the example's name, or a new one."
    )
    example: Name | None = Field(default=None, description="The name of a bundled example.")
    encounter: dict[str, Any] | str | None = Field(
        default=None, description="An encounter file, as JSON or as its text."
    )
    system: Name | None = Field(
        default=None, description="A game's name, for a fight with nobody in it yet."
    )
    survivors: Carried | None = Field(
        default=None,
        description="Combatants to carry in from another `fight`. By default `who` is the "
        "players' side, or else everybody, less those who are out.",
    )
    party: Number | None = Field(default=None, description="The id of a saved party to bring in.")
    key: Name | None = Field(
        default=None,
        description="Any short text. Sent again with the same key, this makes no second fight.",
    )


class Summary(BaseModel):
    """One fight, in the list of all fights."""

    id: int = Field(description="Its number, for the routes under `/api/fights/{fight}`.")
    title: str = Field(description="Its title.")
    system: str = Field(description="Its game.")
    round: int = Field(description="Its round, which is 0 until it starts.")
    combatants: list[str] = Field(description="Everybody's names.")
    verdict: str | None = Field(description="How it ended, in words, if it has.")
    changed: str = Field(description="When it last changed, in UTC.")


class Standing(BaseModel):
    """One combatant, as the game master knows it."""

    id: int = Field(description="Its number within this fight, by which the log names it.")
    identity: str = Field(
        description="It lasts through renames and from fight to fight. Actions take it in place "
        "of the name."
    )
    name: str = Field(description="Its name.")
    side: str = Field(description="Its side.")
    initiative: int | None = Field(description="Its total for initiative, once it has one.")
    hidden: bool = Field(description="Whether it is hidden from the players.")
    mask: str | None = Field(description="The name on its mask, if it has one.")
    known_as: str | None = Field(description="The players' name for it, if that is another.")
    fled: bool = Field(description="Whether it has fled.")
    out: bool = Field(description="Whether it has been put out.")
    at: str | None = Field(description="Its place, in a fight that has places.")
    engaged: bool = Field(description="Whether an able enemy is at its place.")
    on_guard: bool = Field(description="Whether it would contest an enemy's step into its place.")
    summary: str = Field(description="Its state in one line.")
    sheet: dict[str, Any] = Field(description="Its sheet, as in a file.")
    state: dict[str, Any] = Field(
        description="Its state, as in a file. Whatever is left out is at its full value."
    )
    own_conditions: list[dict[str, Any]] = Field(
        default=[], description="The game master's own conditions on it, as in a file."
    )


class Waiting(BaseModel):
    """A question that the fight is waiting on. It is a fight's `choice`."""

    name: str = Field(
        description="What is asked: `defense`, `push`, `target`, or one of the game's choices, "
        "such as `limb`."
    )
    prompt: str = Field(description="The question, in words.")
    answers: dict[str, list[str]] = Field(
        description="Each answer, with what it would do, in words."
    )
    default: str = Field(description="The answer that a habit would give.")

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
    """An action that has begun, and must be finished before any other: a fight's `waiting`."""

    attacker: str = Field(description="Who attacks, or who steps.")
    defender: str = Field(description="Who is attacked. In a step, this is the mover too.")
    do: str = Field(description="The action that it waits for: `defend`, `roll` or `choose`.")
    who: str | None = Field(description="Whose move that is, or null if it is the game master's.")

    @classmethod
    def of(cls, scene: Scene) -> Self | None:
        if not (wait := waiting(scene)):
            return None
        names = {"attacker": wait.attacker.name, "defender": wait.defender.name}
        return cls(do=wait.do, who=wait.on.name if wait.on else None, **names)


class Fight(BaseModel):
    """A fight as it stands, with all that the game master knows."""

    id: int = Field(description="Its number, for the routes under `/api/fights/{fight}`.")
    revision: int = Field(
        description="It rises with every action, undo and redo included. Send it with your next "
        "action."
    )
    title: str = Field(description="Its title.")
    system: str = Field(description="Its game.")
    rules: dict[str, Any] = Field(description="Every house rule, with its value.")
    round: int = Field(description="Its round, which is 0 until it starts.")
    turn: str | None = Field(description="The name of the one whose turn it is, if anybody's.")
    attacks_made: int = Field(description="How many attacks have been made in this turn.")
    attacks_left: int = Field(
        description="How many more attacks this turn has. It is 0 while an action is under way."
    )
    stepped: bool = Field(description="Whether this turn has had its step.")
    flight: str | None = Field(description="Why whoever has the turn would flee now, if it would.")
    over: bool = Field(description="Whether the fight has ended.")
    winner: str | None = Field(
        description="The first side of the team that has won. It is null until then, and after a "
        "draw."
    )
    winners: list[str] = Field(description="Every side of the team that has won.")
    places: list[str] = Field(
        description="The places in the order of their line, if the fight has any."
    )
    teams: list[list[str]] = Field(description="The sides of each team.")
    bystanders: list[str] = Field(description="The sides that are on no team.")
    party: list[str] = Field(description="The sides whose numbers the players see.")
    choice: Waiting | None = Field(
        description="The question to answer, if `waiting.do` is `defend` or `choose`."
    )
    waiting: UnderWay | None = Field(description="The attack or step that is under way, if one is.")
    undo: str | None = Field(description="What `undo` would take back, in words, if anything.")
    redo: str | None = Field(description="What `redo` would bring back, in words, if anything.")
    watch: str = Field(description="The path of the players' page.")
    combatants: list[Standing] = Field(description="Everybody, in turn order.")

    @classmethod
    def of(cls, moment: Moment) -> Self:
        head, scene, undo, redo = moment
        now = scene.encounter
        asked = machine.decision(now)
        stance = dict(zip(scene.members, stances(now), strict=True))
        return cls(
            id=head.id,
            revision=head.revision,
            title=scene.title,
            system=now.game.name,
            rules=now.rules.model_dump(mode="json"),
            round=now.round,
            turn=scene.current.name if scene.current else None,
            attacks_left=asked.attacks_left if isinstance(asked, machine.ChooseAction) else 0,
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
    """What an action did."""

    repeat: bool = Field(description="True if this had been applied before, and so was not again.")
    entries: list[Entry] = Field(description="What it added to the log.")
    fight: Fight = Field(description="The fight as it now stands.")


class LogItem(BaseModel):
    """One action in the log."""

    place: int = Field(
        description="Its position in the log, from 0. This is no place on the ground."
    )
    key: str | None = Field(description="The key that it was sent with, if any.")
    entries: list[Entry] = Field(description="What happened in it, in order.")
