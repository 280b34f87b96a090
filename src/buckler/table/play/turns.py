"""The turn machine at the table: an answer gives the next scene, and its entries for the log."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from buckler.core import machine
from buckler.core.combatant import Combatant
from buckler.core.encounter import Encounter
from buckler.core.exchange import Exchange, aimed
from buckler.core.sheet import Orders
from buckler.engine.policies import habits
from buckler.errors import IllegalMove, TooLarge
from buckler.table import limits
from buckler.table.log import Entry
from buckler.table.play import attack_log
from buckler.table.play.dice import FairDice
from buckler.table.scene import Member, Scene, conditions

_HEADINGS = ("round", "turn")


class Played(NamedTuple):
    scene: Scene
    entries: tuple[Entry, ...] = ()

    def then(self, answer: machine.Answer) -> "Played":
        now, events = machine.apply(self.scene.encounter, answer)
        if isinstance(answer, machine.Declare) and now.pending:
            attacker, defender, orders, *_ = now.pending
            check_turn(self.scene, self.scene.members[attacker])
            check_size(self.scene, now.combatants[attacker], now.combatants[defender], orders)
        if woken := self._woken(events):
            now, events = machine.apply(woken, answer)
        return self._after(now, events)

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
        return Played(conditions.in_step(self.scene, scene), (*self.entries, *entries))

    def habit(self, random: Random) -> machine.Answer:
        """What tactics answer to the decision at hand."""
        now, current = self.scene.encounter, self.scene.current
        passed_over = unseen(self.scene, current) if current else []
        asked = machine.decision(now)
        answer = habits.answer(now, asked, FairDice(random), passed_over)
        chooser = _plays_best(self.scene, asked, answer)
        best = self.scene.best(self.scene, chooser) if chooser and self.scene.best else None
        return answer if best is None else best


def _plays_best(scene: Scene, asked: machine.Decision, habit: machine.Answer) -> Member | None:
    """Whose choice this is, if there is one to make and its tactic for it is `best`."""
    match asked:
        case machine.ChooseDefense(who, menu=menu) if len(menu.options) > 1:
            return scene.members[who] if scene.members[who].who.fighter.defends_best else None
        case machine.ChooseAction(int(who)) if isinstance(habit, machine.Declare):
            attacker = scene.members[who]
        case machine.ChooseEffect(choice, preview) if choice.by == "attacker":
            attacker = scene[preview.attacker.name]
        case _:
            return None
    return attacker if attacker.who.fighter.attacks_best else None


def _entries(before: Scene, scene: Scene, events: machine.Events) -> Iterator[Entry]:
    for event in events:
        match event:
            case machine.RoundBegan(number):
                yield Entry.of(f"Round {number}", told=True, kind="round")
            case machine.TurnBegan(index, resumed):
                yield Entry.of(scene.members[index], f"’s turn{' goes on' * resumed}", kind="turn")
            case machine.TurnEnded(index):
                yield from conditions.toll_of_the_turn(before.members[index])
            case Exchange():
                yield attack_log.entry(scene, event)


def unseen(scene: Scene, attacker: Member) -> list[int]:
    """The hidden, for one whom the players may be playing."""
    theirs = attacker.who.side in (scene.party_sides or scene.encounter.sides)
    if not theirs or attacker.id in scene.hidden:
        return []
    return [n for n, member in enumerate(scene.members) if member.id in scene.hidden]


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
