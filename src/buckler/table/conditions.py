"""Conditions as time passes: the game master's own count down, and the log tells of all."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from buckler.core import machine
from buckler.core.combatant import Combatant
from buckler.core.position import Position
from buckler.core.sheet import OwnCondition
from buckler.table.combatants import changes
from buckler.table.log import Entry
from buckler.table.scene import Member, Scene


def counted_down(
    before: Position, scene: Scene, events: Sequence[machine.Event]
) -> tuple[Scene, list[Entry]]:
    """The scene once these events have passed for the game master's own conditions."""
    changed, entries = [], []
    for member in (each for each in scene.members if each.own_conditions):
        kept = []
        for own in member.own_conditions:
            if left := _after(own, own.whose or member.name, before, events):
                kept.append(left)
            else:
                entries.append(own_entry(member, own, f"{own.name} ends for {member.name}"))
        if tuple(kept) != member.own_conditions:
            changed.append(replace(member, own_conditions=tuple(kept)))
    return scene.with_members(*changed) if changed else scene, entries


def _after(
    own: OwnCondition, whose: str, before: Position, events: Sequence[machine.Event]
) -> OwnCondition | None:
    if not own.rounds and not own.until:
        return own
    who = [other.name for other in before.combatants].index(whose)
    by_turn = own.until or own.whose
    had_turn = who in before.acted or (before.turn is not None and before.turn.who == who)
    for event in events:
        match event:
            case machine.TurnBegan(index, False) if index == who and by_turn:
                if own.until == "next_turn_ends":
                    own = own.model_copy(update={"until": "this_turn_ends"})
                due = own.until != "this_turn_ends"
            case machine.TurnEnded(index):
                due = index == who and own.until == "this_turn_ends"
            case machine.RoundBegan() if before.round:
                # The round's end stands in for a turn that never came, or never ended.
                due = not by_turn or not had_turn or own.until == "this_turn_ends"
            case _:
                due = False
        if due and (own.rounds or 1) == 1:
            return None
        if due and own.rounds:
            own = own.model_copy(update={"rounds": own.rounds - 1})
    return own


def own_entry(member: Member, own: OwnCondition, text: str) -> Entry:
    return Entry(text=text, told=None if own.hidden else text, who=(member.id,))


def came_and_went(before: Scene, after: Scene) -> Iterator[Entry]:
    """The game's conditions that were gained or lost between two scenes of the same cast."""
    for old, new in zip(before.members, after.members, strict=True):
        if old.who is not new.who and not new.status:
            had, has = ([c.name for c in after.support.suffered(each.who)] for each in (old, new))
            news = [f"no longer {name}" for name in had if name not in has]
            news += [name for name in has if name not in had]
            if news:
                text = f"{new.name} is {' and '.join(news)}"
                yield Entry(text=text, told=text, who=(new.id,))


def toll_of_the_turn(member: Member) -> Iterator[Entry]:
    """What the end of its turn takes from a combatant, as bleeding does."""
    who, support = member.who, member.support

    def ended(each: Combatant) -> Combatant:
        return each.with_state(each.fighter.end_turn(each.state))

    after = ended(who) if who.takes_turns else who
    if after is not who and (left := support.tracks(after)) != support.tracks(who):
        causes = (
            each.name
            for each in support.suffered(who)
            if support.tracks(ended(support.without_condition(who, each.name))) != left
        )
        text = f"{member.name} ends its turn {', '.join(causes)}".strip()
        yield Entry(text=text, told=text, who=(member.id,), lines=changes(member.id, who, after))
