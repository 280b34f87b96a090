"""The turn machine at the table: an answer gives the next scene, and its entries for the log."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple

from buckler.core import machine, steps
from buckler.core.combatant import Combatant
from buckler.core.encounter import Encounter
from buckler.core.exchange import Exchange, aimed
from buckler.core.orders import Orders
from buckler.engine.policies import habits
from buckler.errors import IllegalMove, TooLarge
from buckler.table import limits
from buckler.table.log import Entry, Line
from buckler.table.play import attack_log, step_log
from buckler.table.play.dice import FairDice
from buckler.table.players.faces import as_it_seems
from buckler.table.scene import Member, Scene, conditions

_HEADINGS = ("round", "turn")
_NO_MORE = machine.NextTarget(None)


class Played(NamedTuple):
    scene: Scene
    entries: tuple[Entry, ...] = ()

    def then(self, answer: machine.Answer) -> "Played":
        now, events = machine.apply(self.scene.encounter, answer)
        if isinstance(answer, machine.Declare) and now.pending:
            check_turn(self.scene, self.scene.members[now.pending.attacker])
        if isinstance(answer, machine.Declare | machine.NextTarget) and now.pending:
            attacker, defender, orders, *_ = now.pending
            check_size(self.scene, now.combatants[attacker], now.combatants[defender], orders)
        if woken := self._woken(events):
            now, events = machine.apply(woken, answer)
        told = replace(self.scene, answered=(*self.scene.answered, answer))
        return self._replace(scene=told)._after(now, events)

    def settled(self) -> "Played":
        before = self.scene.encounter
        now, events = machine.settle(before)
        if woken := self._woken(events):
            now, events = machine.settle(woken)
        if before.turn and before.current and before.current.fled:
            events = (machine.TurnEnded(before.turn.who), *events)  # conditions count this turn too
        return self._after(now, events)

    def _woken(self, events: machine.Events) -> Encounter | None:
        """The position to go on from instead, if these events end somebody's helplessness.

        It must be able to act before the next turn is picked, or it would lose its place.
        """
        before = self.scene.encounter
        by_turn, by_round = (
            conditions.woken(self.scene, [event for event in events if isinstance(event, kind)])
            for kind in (machine.TurnEnded, machine.RoundBegan)
        )
        if not by_turn and not by_round:
            return None
        return before.replacing(
            by_round | by_turn, acted=before.acted | (by_round.keys() - by_turn)
        )

    def _after(self, now: Encounter, events: machine.Events) -> "Played":
        """What ends with a turn or a round is told before the next one's heading."""
        scene = conditions.kept_up(self.scene, self.scene.at(now))
        opening = [event for event in events if isinstance(event, machine.TurnBegan)]
        closing = [event for event in events if not isinstance(event, machine.TurnBegan)]
        begins = {scene.members[event.who].id for event in opening}
        news = list(conditions.came_and_went(self.scene, scene))
        told = list(_entries(self.scene, scene, events))
        scene, ended = conditions.counted_down(self.scene.encounter, scene, closing)
        scene, ended_later = conditions.counted_down(self.scene.encounter, scene, opening)
        entries = (
            *(entry for entry in told if entry.kind not in _HEADINGS),
            *(entry for entry in news if begins.isdisjoint(entry.who)),
            *ended,
            *(entry for entry in told if entry.kind in _HEADINGS),
            *(entry for entry in news if not begins.isdisjoint(entry.who)),
            *ended_later,
        )
        if any(isinstance(event, Exchange | machine.Stepped) for event in events):
            scene = replace(scene, typed=())  # they were for that roll, and another may follow
        return Played(conditions.in_step(self.scene, scene), (*self.entries, *entries))

    def habit(self, random: Random) -> machine.Answer:
        """What tactics answer to the decision at hand."""
        now, current = self.scene.encounter, self.scene.current
        asked = machine.decision(now)
        if isinstance(asked, machine.ChooseTarget):
            unknown = passed_over(self.scene, asked)
        else:
            unknown = unseen(self.scene, current) if current else []
        answer = habits.answer(now, asked, FairDice(random), unknown)
        chooser = _plays_best(self.scene, asked, answer)
        best = self.scene.best(self.scene, chooser) if chooser and self.scene.best else None
        return answer if best is None else best


def _plays_best(scene: Scene, asked: machine.Decision, habit: machine.Answer) -> Member | None:
    """Whose choice this is, if there is one to make and its tactic for it is `best`."""
    match asked:
        case machine.ChooseDefense(who, menu=menu) if len(menu.options) > 1:
            defender = scene.members[who]
            in_play = scene.encounter.team_of(defender.who.side) is not None
            return defender if in_play and defender.who.fighter.defends_best else None
        case machine.ChooseAction(int(who), left) if left and not isinstance(habit, machine.Flee):
            if isinstance(habit, machine.EndTurn) and steps.why_not(scene.encounter, who):
                return None
            attacker = scene.members[who]
        case machine.ChoosePush(who):
            attacker = scene.members[who]
        case machine.ChooseTarget(who, targets=targets) if habit != _NO_MORE and targets[1:]:
            attacker = scene.members[who]
        case machine.ChooseEffect(choice, preview) if choice.by == "attacker":
            attacker = scene[preview.attacker.name]
        case _:
            return None
    in_play = attacker.who.takes_turns and scene.encounter.team_of(attacker.who.side) is not None
    return attacker if in_play and attacker.who.fighter.attacks_best else None


def _entries(before: Scene, scene: Scene, events: machine.Events) -> Iterator[Entry]:
    fled = any(isinstance(event, machine.Fled) for event in events)
    for event in events:
        match event:
            case machine.RoundBegan(number):
                yield Entry.of(f"Round {number}", told=True, kind="round")
            case machine.TurnBegan(index, resumed):
                yield Entry.of(scene.members[index], f"’s turn{' goes on' * resumed}", kind="turn")
            case machine.TurnEnded(index) if not fled:
                yield from conditions.toll_of_the_turn(before.members[index])
            case Exchange():
                yield attack_log.entry(scene, event)
            case machine.Stepped():
                yield step_log.entry(scene, event)
            case machine.Fled(who, reason):
                lines = [Line(text=reason, rule="F9")] if reason else []
                yield Entry.of(scene[who.name], " flees", told=True, lines=lines)


def unseen(scene: Scene, attacker: Member) -> list[int]:
    """The hidden, for one whom the players may be playing."""
    if not _may_be_played(scene, attacker):
        return []
    return [n for n, member in enumerate(scene.members) if member.id in scene.hidden]


def passed_over(scene: Scene, asked: machine.ChooseTarget) -> list[int]:
    """For an attacker who may be the players', the targets that they don't know for enemies."""
    attacker = scene.members[asked.who]
    if not _may_be_played(scene, attacker):
        return []
    seems = as_it_seems(scene, [attacker.id])
    enemies = (n for n in asked.targets if seems.are_enemies(asked.who, n))
    return sorted(set(asked.targets).difference(n for n in enemies if not seems.combatants[n].fled))


def _may_be_played(scene: Scene, member: Member) -> bool:
    theirs = member.who.side in (scene.party_sides or scene.encounter.sides)
    return theirs and member.id not in scene.hidden


def check_turn(scene: Scene, member: Member) -> None:
    if member is scene.current and member.who.fighter.loses_turn(member.who.state):
        raise IllegalMove(f"{member.name} loses this turn. End its condition to let it act.")


def check_orders(attacker: Member, orders: Orders) -> None:
    """Refuse orders that the rules would replace with others, as a broken weapon's are."""
    for order, reason in attacker.support.why_not(attacker.who, orders).items():
        value = getattr(orders, order)
        does = f"use the {value}" if order == "weapon" else f"make a {value} attack"
        raise IllegalMove(f"{attacker.name} can't {does}: {reason}.")


def check_size(scene: Scene, attacker: Combatant, defender: Combatant, orders: Orders) -> None:
    """Refuse an attack that is too slow to work out while others wait on the table."""
    attack = aimed(attacker, defender, orders)
    if scene.support.combinations(attack, defender) > limits.ATTACK_COMBINATIONS:
        raise TooLarge(
            f"The defenses to this attack pass the table's limit of {limits.ATTACK_COMBINATIONS:,} "
            f"combinations of readings. Use fewer dice, or give {defender.name} fewer weapons."
        )
