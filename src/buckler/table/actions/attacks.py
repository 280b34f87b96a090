"""Attacks: all at once, a step at a time, or played by tactics."""

from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import Annotated, Any, Literal

from pydantic import Field

from buckler.core import machine
from buckler.core.exchange import read_orders
from buckler.core.fields import Name, Switch, keyed
from buckler.core.position import MoreTargets
from buckler.core.words import choose, counted
from buckler.errors import BadInput, IllegalMove, under
from buckler.table.actions.base import Group, SceneAction, logged, members_of
from buckler.table.actions.turns import MayBeginRound
from buckler.table.log import Entry
from buckler.table.play import choices
from buckler.table.play.dice import Typed, throw
from buckler.table.play.ground import is_hindered
from buckler.table.play.initiative import end_turn, rolled_again
from buckler.table.play.turns import Played, check_orders, check_turn, passed_over
from buckler.table.players.faces import as_it_seems
from buckler.table.scene import Scene
from buckler.table.scene.waiting import UNFINISHED, declared_option, waiting

Faces = Annotated[
    tuple[Typed, ...], Field(description="Real dice for each roll. The table rolls those left out.")
]
Defense = Annotated[str | None, Field(description="Default: by the defender's tactics.")]
Ask = Annotated[
    Switch, Field(description="Wait at an unanswered choice, rather than take its default.")
]


class _Declaration(SceneAction):
    attacker: Name | None = Field(
        default=None, description="Who attacks. By default it is whoever has the turn."
    )
    defender: Name = Field(description="Who is attacked.")
    orders: dict[str, Any] = Field(
        default_factory=dict,
        description="The game's orders for this attack. One that can't be obeyed is refused, with "
        "the reason. But after a step, an attack may count as a lesser one (F10).",
    )
    choices: dict[str, Name] = Field(
        default_factory=dict,
        description="Answers in advance to what the dice may leave open, by the choice's name, "
        "such as `limb`.",
    )
    ask: Ask = False
    as_seen: Switch = Field(
        default=False,
        description="Judge its reach as the players see the fight, as a seat's always is.",
    )

    def declared(self, scene: Scene) -> Scene:
        now = scene.encounter
        if now.queue and not now.pending:
            raise IllegalMove(UNFINISHED)
        with under("orders"):
            orders = read_orders(now.game, self.orders)
        attacker = scene.index(scene[self.attacker]) if self.attacker else None
        answers = keyed(self.choices, scene.support.choices or self.choices, "choice")
        defender = scene.index(scene[self.defender])
        declared = machine.Declare(defender, orders.written(), attacker, answers)
        striker = scene.current if attacker is None else scene.members[attacker]
        if striker and striker.who.takes_turns and not now.busy:
            check_turn(scene, striker)
            check_orders(striker, orders)
        seeming = _as_it_seems(scene, declared) if self.as_seen and now.places else None
        scene = seeming or Played(scene).then(declared).scene
        return replace(scene, ask=self.ask)


def _as_it_seems(scene: Scene, declared: machine.Declare) -> Scene | None:
    """The attack as its player sees it, where a secret would make it another or forbid it.

    A refusal would give the secret away. So the attack waits, and the game master is told.
    """
    attacker = scene.current if declared.attacker is None else scene.members[declared.attacker]
    if not attacker or not (scene.hidden or scene.masks):
        return None
    known = [attacker.id, *{scene.members[declared.defender].id} & scene.hidden]
    seems = machine.apply(as_it_seems(scene, known), declared)[0]
    with suppress(IllegalMove):
        if machine.apply(scene.encounter, declared)[0].pending == seems.pending:
            return None
    scene = replace(scene, answered=(*scene.answered, declared))
    return scene.at(scene.encounter.but(pending=seems.pending, queue=seems.queue))


class Attack(_Declaration):
    """One attack, from the declared defense to where the wounds land.

    Any further targets are picked, and defend, by tactics. With `ask`, each is waited for.
    """

    do: Literal["attack"]
    defense: Defense = Field(
        default=None,
        description="The defense, such as `parry` or `active:sword`. By default the defender's "
        "tactics choose.",
    )
    faces: Faces = ()

    def apply(self, scene: Scene, random: Random) -> Played:
        scene = self.declared(scene)
        if is_hindered(scene.encounter):
            return told(Played(scene))
        if self.defense and not awaits(scene, "defend"):
            raise BadInput("No defense is declared against a maneuver.", "defense")
        played = struck(Played(scene), self.defense, self.faces, random)
        return onward(played, random, defend=not self.ask and not self.as_seen)


class Declare(_Declaration):
    """An attack that waits for its defense, and then for its roll."""

    do: Literal["declare"]

    def apply(self, scene: Scene, random: Random) -> Played:
        return told(Played(self.declared(scene)))


class Defend(SceneAction):
    """Answer a declared attack. `faces` are for the defender's own rolls, if it has any."""

    do: Literal["defend"]
    defense: Defense = Field(
        default=None,
        description="The defense, such as `parry` or `active:sword`. By default the defender's "
        "tactics choose. A seat must name it.",
    )
    faces: Faces = ()
    ask: Ask = False

    def apply(self, scene: Scene, random: Random) -> Played:
        if not awaits(scene, "defend"):
            raise IllegalMove("No attack is waiting on its defense.")
        scene = _defended(replace(scene, ask=scene.ask or self.ask), self.defense, random)
        return told(Played(_typed(scene, self.faces, "defender")))


class Roll(SceneAction):
    """Roll an attack whose defense is declared. `faces` are for the attacker's own rolls."""

    do: Literal["roll"]
    faces: Faces = ()
    ask: Ask = False

    def apply(self, scene: Scene, random: Random) -> Played:
        if awaits(scene, "defend"):
            raise IllegalMove("This attack is waiting on its defense.")
        if not awaits(scene, "roll"):
            raise IllegalMove("No attack is waiting on its dice.")
        scene = replace(scene, ask=scene.ask or self.ask)
        return onward(rolled(Played(scene), self.faces, random, "attacker"), random)


class Choose(SceneAction):
    """Answer the fight's `choice`: where a hit lands, whether to `stop` or `push`, or a further
    target.
    """

    do: Literal["choose"]
    answer: Name = Field(description="One of the `answers` of the fight's `choice`.")

    def apply(self, scene: Scene, random: Random) -> Played:
        answer: machine.Answer
        match machine.decision(scene.encounter):
            case machine.ChooseDefense():
                answer = machine.Defend(self.answer)
            case machine.ChoosePush():
                word = choose(self.answer, (choices.STOP, choices.PUSH), "answer")
                answer = machine.Push(word == choices.PUSH)
            case machine.ChooseTarget():
                answer = machine.NextTarget(scene.index(scene[self.answer]))
            case _:
                return onward(Played(scene).then(machine.Pick(self.answer)), random, ask=True)
        return onward(Played(scene).then(answer), random)


class Auto(MayBeginRound):
    """Play the rest of this turn by tactics, the defenders' too, and begin the next."""

    do: Literal["auto"]
    wait_for: Group | None = Field(
        default=None,
        description="An attack on one of these is only declared, so that its player can answer. "
        "That turns `ask` on for the attack, so it may then wait for `choose` too. Send `auto` "
        "again to go on.",
    )

    def apply(self, scene: Scene, random: Random) -> Played:
        after, entries = self._played(self.grouped(scene), random)
        if any(self.faces.values()) and after.encounter.round == scene.encounter.round:
            entries += (Entry.of("The dice for initiative were not used, as no round began"),)
        return Played(after, entries)

    def _played(self, scene: Scene, random: Random) -> Played:
        if scene.verdict:
            raise IllegalMove("The fight is over.")
        if scene.encounter.busy:
            raise IllegalMove(UNFINISHED)
        played, turn = Played(scene), scene.encounter.turn
        asked = {member.id for member in members_of(scene, self.wait_for or ())}
        while turn and not isinstance(answer := played.habit(random), machine.EndTurn):
            before, played = played, played.then(answer)
            if isinstance(answer, machine.Flee):  # which has ended the turn
                now = played.scene.encounter
                due = machine.between_rounds(now) and not now.over
                return rolled_again(played, random, self.faces) if due else played
            wait = waiting(played.scene)
            if wait and wait.do == "defend" and wait.defender.id in asked:
                # Each attack that waits is undone by itself, so it doesn't join an earlier one.
                attacked = any(entry.kind in ("hit", "miss") for entry in before.entries)
                if attacked and isinstance(answer, machine.Declare):
                    return before
                return told(played._replace(scene=replace(played.scene, ask=True)))
        if turn and scene.current and not played.entries and not turn.attacks_made:
            played = logged(scene, f"{scene.current.name} makes no attack", scene.current)
        return played if played.scene.verdict else end_turn(played, random, self.faces)


def awaits(scene: Scene, step: str) -> bool:
    wait = waiting(scene)
    return wait is not None and wait.do == step


def _defended(scene: Scene, defense: str | None, random: Random) -> Scene:
    played = Played(scene)
    return played.then(machine.Defend(defense) if defense else played.habit(random)).scene


def _typed(scene: Scene, given: tuple[Typed, ...], side: str | None = None) -> Scene:
    """With real dice for the rolls of one side, or of both."""
    rolls = declared_option(scene).chance.rolls
    places = [n for n, roll in enumerate(rolls) if side in (None, roll.by)]
    if not places and any(given):
        raise BadInput(f"The {side} rolls no dice in this attack.", "faces")
    if places and len(given) > len(places):
        labels = ", ".join(rolls[n].label for n in places)
        shape = "Give a list of faces for each, as in [[9, 8]]."
        raise BadInput(f"This takes {counted(len(places), 'roll')}: {labels}. {shape}", "faces")
    typed = list(scene.typed or [()] * len(rolls))
    for index, (place, shown) in enumerate(zip(places, given, strict=False)):
        with under("faces", index):
            typed[place] = shown and rolls[place].fell(shown).faces
    return replace(scene, typed=tuple(typed))


def struck(played: Played, defense: str | None, faces: tuple[Typed, ...], random: Random) -> Played:
    """With the strike that is declared defended and rolled."""
    if awaits(played.scene, "defend"):
        played = played._replace(scene=_defended(played.scene, defense, random))
    return rolled(played, faces, random)


def rolled(
    played: Played, given: tuple[Typed, ...], random: Random, side: str | None = None
) -> Played:
    """With the dice that are due thrown: those `given` for a side's rolls, and else the table's."""
    scene = _typed(played.scene, given, side)
    rolls = zip(declared_option(scene).chance.rolls, scene.typed, strict=True)
    faces = [throw(roll, shown, random).faces for roll, shown in rolls]
    return played._replace(scene=scene).then(machine.Rolls(faces))


def onward(played: Played, random: Random, defend: bool = False, ask: bool = False) -> Played:
    """Play on by tactics, as far as the next answer that is a person's to give.

    That is any defense and its dice, unless told to `defend` too. It is also any choice that
    matters, if the action was sent with `ask`, or if one has just been `ask`ed and answered.
    """
    while (scene := played.scene).encounter.busy:
        match machine.decision(scene.encounter):
            case machine.ChooseEffect():
                waits = scene.ask or ask
            case machine.ChooseTarget() as asked:
                waits = scene.ask and _must_spare_some(scene, asked)
            case machine.ChooseDefense() | machine.RollDice():
                waits = not defend
            case _:
                waits = True
        if waits:
            break
        played = played.then(played.habit(random))
    return told(played)


def _must_spare_some(scene: Scene, asked: machine.ChooseTarget) -> bool:
    """Where an attack will strike all who are left, nobody is asked in what order."""
    more = scene.encounter.queue[0]
    assert isinstance(more, MoreTargets)
    known = len(asked.targets) - len(passed_over(scene, asked))
    return known > asked.attack.targets - len(more.struck)


def told(played: Played) -> Played:
    """Whatever waits is logged as far as it has come."""
    scene = played.scene
    if scene.encounter.busy:
        return Played(scene, (*played.entries, choices.so_far(scene)))
    return Played(replace(scene, typed=(), ask=False), played.entries)
