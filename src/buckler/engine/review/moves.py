"""A played fight as a list of moves, each with one cause.

The fight is replayed on the turn machine. An answer is a choice where the rules gave it to a
combatant, and a roll is dice. All else is the game master's: an attack out of turn, what is added
to a roll, and whatever lies between where the answers lead and where the fight really went.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Literal, NamedTuple

from buckler.core import machine, strikes
from buckler.core.combatant import Combatant
from buckler.core.exchange import Exchange, read_orders
from buckler.core.position import Pending, Position
from buckler.core.words import choose, keyword, plain
from buckler.engine import phrases
from buckler.errors import BadInput, BucklerError, IllegalMove

Cause = Literal["choice", "dice", "game_master"]
_CHOICES: dict[type, str] = {
    machine.Declare: "attack",
    machine.Defend: "defense",
    machine.StepTo: "step",
    machine.Push: "push",
    machine.NextTarget: "target",
    machine.Flee: "flight",
    machine.Delay: "delay",
    machine.EndTurn: "pass",
}


class Stretch(NamedTuple):
    """A part of a fight, such as one action at the table."""

    answers: Sequence[machine.Answer]
    end: Position | None = None
    """Where it really ended. By default, that is where its answers lead."""
    edit: str = ""
    """What the game master did, in words, if it ended anywhere else."""
    place: int = 0
    """Its number on the table's timeline."""


class Record(NamedTuple):
    start: Position
    stretches: Sequence[Stretch]


class Move(NamedTuple):
    cause: Cause
    what: str
    text: str
    before: Position
    after: Position
    who: Combatant | None = None
    """Who chose, or whose roll it was."""
    against: Combatant | None = None
    """The defender, in an attack's roll."""
    answer: machine.Answer | None = None
    """For a choice."""
    place: int = 0


class Strike(NamedTuple):
    """What one attack or maneuver did to one target."""

    place: int
    attacker: str
    defender: str
    hit: bool
    losses: Mapping[str, int]
    backlash: Mapping[str, int]
    """What the attacker lost in return."""
    broke: tuple[str, ...]
    """The defender's gear."""
    out: tuple[str, ...]
    """Which of the two it put out."""


def sides_of(positions: Iterable[Position]) -> tuple[str, ...]:
    """Those that are on a team in any of these, and so can be reviewed for."""
    return tuple(dict.fromkeys(side for now in positions for side in now.scored_sides))


def side_named(positions: Sequence[Position], name: str | None, usual: str = "") -> str:
    """With no name, it is the `usual` side if that can be reviewed for, or else the first."""
    sides = sides_of(positions)
    if not sides:
        raise IllegalMove("Nobody in this fight is on a team, so there is nothing to review.")
    if name is None:
        return usual if usual in sides else sides[0]
    side = choose(name, dict.fromkeys(side for now in positions for side in now.sides), "side")
    if side not in sides:
        raise BadInput(f"Bystanders have no chance to win, so there is no review for {side}.")
    return side


class Replay:
    """It keeps the `moves` and `strikes` of a record, and the `end` that they lead to."""

    def __init__(self, record: Record) -> None:
        self.start = self.end = record.start.but(last_round=None)
        self.moves: list[Move] = []
        self.strikes: list[Strike] = []
        self._picks: dict[str, str] = {}
        for stretch in record.stretches:
            # An edit in the middle of an action can leave its later answers with no question.
            with suppress(BucklerError):
                for answer in stretch.answers:
                    self._answer(answer, stretch.place)
            if stretch.end:
                self._arrive(_with_known_fighters(stretch.end, self.end), stretch)

    def _answer(self, answer: machine.Answer, place: int) -> None:
        if isinstance(answer, machine.Declare):
            # What was answered in advance is still chosen after the roll, as a move of its own.
            self._picks, answer = dict(answer.choices), answer._replace(choices={})
        elif isinstance(answer, machine.NextTarget | machine.StepTo):
            self._picks = {}
        before = self.end
        try:
            self.end, events = machine.apply(before, answer)
        except IllegalMove:
            if not isinstance(answer, machine.Declare) or before.busy:
                raise
            self.end = _let_stand(before, answer)
            self.moves.append(_granted(before, answer, self.end)._replace(place=place))
            return
        landed = next((event for event in events if isinstance(event, Exchange)), None)
        if landed:
            self.strikes.append(_strike(before, landed, place))
        moves = _moves(before, answer, self.end, landed)
        self.moves += [move._replace(place=place) for move in moves]
        asked = machine.decision(self.end)
        if isinstance(asked, machine.ChooseEffect) and asked.choice.name in self._picks:
            self._answer(machine.Pick(self._picks.pop(asked.choice.name)), place)

    def _arrive(self, end: Position, stretch: Stretch) -> None:
        if _standing(end) != _standing(self.end):
            move = Move("game_master", "edit", stretch.edit, self.end, end, place=stretch.place)
            self.moves.append(move)
        self.end = end


def _with_known_fighters(position: Position, earlier: Position) -> Position:
    """A change of notes makes a new fighter with the same rules, which would be studied anew."""
    known = {who.name: who for who in earlier.combatants if position.rules == earlier.rules}
    return position.replacing(
        {
            n: replace(who, fighter=was.fighter)
            for n, who in enumerate(position.combatants)
            if (was := known.get(who.name)) and was.fighter is not who.fighter
            if was.sheet.likeness() == who.sheet.likeness()
        }
    )


def _standing(now: Position) -> object:
    """All that a score depends on."""
    everyone = [
        (c.name, c.side, c.fighter, c.is_out or c.state, c.fled, c.at) for c in now.combatants
    ]
    to_come = [who for who in now.waiting() if now.combatants[who].takes_turns]
    turns = now.order, to_come, [turn and turn[:3] for turn in (now.turn, *now.delayed)]
    under_way = now.pending and (*now.pending[:2], *now.pending[3:5]), len(now.queue)
    return now.rules, everyone, turns, under_way, now.places, now.teams


def _strike(before: Position, landed: Exchange, place: int) -> Strike:
    attacker, defender = landed.attacker, landed.defender
    fighter, backlash = defender.fighter, attacker.fighter.loss_names[0]
    was_broken = dict(fighter.breakage(before[defender.name].state))
    broken = (item for item, is_broken in fighter.breakage(defender.state) if is_broken)
    return Strike(
        place,
        attacker.name,
        defender.name,
        landed.hit,
        landed.losses,
        {backlash: landed.backlash},
        tuple(item for item in broken if not was_broken.get(item)),
        tuple(who.name for who in (defender, attacker) if who.is_out),
    )


def _moves(
    before: Position, answer: machine.Answer, after: Position, landed: Exchange | None
) -> Iterator[Move]:
    asked, everyone = machine.decision(before), before.combatants
    match asked, answer:
        case machine.RollInitiative(rollers), _:
            if rollers:
                first = f"{after.current.name} goes first" if after.current else "nobody can act"
                yield Move("dice", "initiative", f"initiative is rolled and {first}", before, after)
        case machine.RollDice(), _:
            waiting = machine.decision(after)
            fell = waiting.preview if isinstance(waiting, machine.ChooseEffect) else landed
            assert fell, "a roll lands its attack, or leaves a choice open"
            text = phrases.roll(fell)
            yield Move("dice", "attack", text, before, after, fell.attacker, fell.defender)
        case machine.RollStep(who, to), _:
            does = "fails to get" if after.queue else "gets"
            text = f"{everyone[who].name} {does} past the guard to {to}"
            yield Move("dice", "step", text, before, after, everyone[who])
        case machine.ChooseEffect(choice), machine.Pick(picked) if choice.by != "attacker":
            if keyword(picked) != choice.answer:  # the house rule's own answer is no ruling
                text = f"the game master rules “{plain(picked)}” as the {plain(choice.name)}"
                yield Move("game_master", choice.name, text, before, after)
        case machine.ChooseEffect(choice, preview), _:
            yield _chosen(choice.name, preview.attacker, before, answer, after)
        case machine.ChooseAction() | machine.Over(), _:
            yield from _in_a_turn(before, asked, answer, after)
        case machine.ChooseDefense(who) | machine.ChoosePush(who) | machine.ChooseTarget(who), _:
            yield _chosen(_CHOICES[type(answer)], everyone[who], before, answer, after)


def _chosen(
    what: str, who: Combatant, before: Position, answer: machine.Answer, after: Position
) -> Move:
    text = f"{who.name} chooses {phrases.option(before, answer, after)}"
    if before.team_of(who.side) is None:  # a bystander has no score to choose by
        return Move("game_master", what, text, before, after, who)
    return Move("choice", what, text, before, after, who, answer=answer)


def _in_a_turn(
    before: Position, asked: machine.Decision, answer: machine.Answer, after: Position
) -> Iterator[Move]:
    who = before.current
    may_act = isinstance(asked, machine.ChooseAction) and asked.attacks_left > 0
    if isinstance(answer, machine.EndTurn):
        # The turn that the game master gives is a change from the one that was due.
        ended = machine.apply(before, machine.EndTurn())[0] if answer.next is not None else after
        if who and may_act and who.takes_turns and not who.fighter.loses_turn(who.state):
            yield _chosen("pass", who, before, machine.EndTurn(), ended)
        if after.current and _standing(ended) != _standing(after):
            text = f"the game master gives {after.current.name} the turn"
            yield Move("game_master", "turn", text, ended, after)
    elif isinstance(answer, machine.Declare) and not (may_act and _is_in_turn(before, after)):
        yield _granted(before, answer, after)
    elif who:
        own, plainly = _without_additions(before, answer, after)
        yield _chosen(_CHOICES[type(answer)], who, before, own, plainly)
        if own is not answer:
            text = f"the game master changes the odds of {who.name}’s roll"
            yield Move("game_master", "odds", text, plainly, after)


def _granted(before: Position, attack: machine.Declare, after: Position) -> Move:
    assert after.pending
    attacker = before.combatants[after.pending.attacker].name
    text = f"the game master grants {attacker} {phrases.option(before, attack, after)}"
    return Move("game_master", "attack", text, before, after)


def _let_stand(position: Position, attack: machine.Declare) -> Position:
    """An attack that can't reach. The table lets a player make it where the reason is a secret."""
    attacker = position.turn.who if attack.attacker is None and position.turn else attack.attacker
    if attacker is None:
        raise IllegalMove("It is nobody's turn.")
    orders = read_orders(position.game, attack.orders)
    return strikes.begin(position, Pending(attacker, attack.defender, orders))


def _is_in_turn(before: Position, declared: Position) -> bool:
    """Whether an attack is one that the rules offered: by whoever has the turn, on an enemy."""
    assert declared.pending
    attacker, defender = declared.pending[:2]
    has_turn = before.turn is not None and before.turn.who == attacker
    return has_turn and before.are_enemies(attacker, defender)


def _without_additions(
    before: Position, answer: machine.Answer, after: Position
) -> tuple[machine.Answer, Position]:
    """An answer with only the orders that are its chooser's to give, and where that leads."""
    if not isinstance(answer, machine.Declare | machine.StepTo) or not after.busy:
        return answer, after
    made = dict(machine.attack_under_way(after).orders) if after.pending else {}
    usual = before.game.orders()
    added = {
        order
        for order, value in answer.orders.items()
        if order not in (*made, "weapon", "maneuver") and value != getattr(usual, order, None)
    }
    if added:
        own = answer._replace(orders={k: v for k, v in answer.orders.items() if k not in added})
        with suppress(BucklerError):  # it may be only the additions that make it legal
            return own, machine.apply(before, own)[0]
    return answer, after
