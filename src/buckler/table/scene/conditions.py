"""Conditions as time passes: the game master's own count down, and the log tells of all.

One of the game's that is given a time or a note is in its bearer's state as usual. The time and the
note are kept in an own condition of the same name.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from buckler.core import machine
from buckler.core.combatant import Combatant
from buckler.core.position import Position
from buckler.core.sheet import OwnCondition
from buckler.core.words import keyword
from buckler.errors import IllegalMove
from buckler.table.combatants import changes
from buckler.table.log import Entry, Line, Part, Said
from buckler.table.scene import Member, Scene, durations
from buckler.table.support import HELPLESS


def counted_down(
    before: Position, scene: Scene, events: Sequence[machine.Event]
) -> tuple[Scene, list[Entry]]:
    """The scene once these events have passed for the timed conditions."""
    changed, entries = [], []
    for member in (each for each in scene.members if each.own_conditions):
        timed = member.own_conditions
        left = [durations.after(own, scene.index(member), before, events) for own in timed]
        if (kept := tuple(filter(None, left))) != timed:
            changed.append(_keeping(member, kept))
        for own in (own for own, rest in zip(timed, left, strict=True) if not rest):
            if not any(is_called(each, own.name) and each.hidden == own.hidden for each in kept):
                entries.append(own_entry(own, Said(own.name), " ends for ", member))
    return scene.with_members(*changed) if changed else scene, entries


def woken(scene: Scene, events: Sequence[machine.Event]) -> dict[int, Combatant]:
    """By their places, those who can take turns again once these events have passed."""
    before = scene.encounter.combatants
    after = counted_down(scene.encounter, scene, events)[0].encounter.combatants if events else ()
    return {n: who for n, who in enumerate(after) if who.takes_turns > before[n].takes_turns}


def untimed(member: Member) -> Member:
    """As it is between fights, when every timed condition has run out."""
    kept = tuple(own for own in member.own_conditions if not durations.is_timed(own))
    return _keeping(member, kept)


def is_called(own: OwnCondition, name: str) -> bool:
    return keyword(own.name) == keyword(name)


def _keeping(member: Member, kept: tuple[OwnCondition, ...]) -> Member:
    """With only these own conditions. One of the game's goes with the last that times it."""
    who, support = member.who, member.support
    for own in member.own_conditions:
        if support.suffers(who, own.name) and not any(is_called(k, own.name) for k in kept):
            who = support.relieved(who, own.name)
    return replace(member, who=who, own_conditions=kept)


def kept_up(before: Scene, after: Scene) -> Scene:
    """Give back what the rules have ended with a turn's start or end, while it has time left.

    A relation ends for other reasons, and only its time or the game master ends helplessness.
    """
    for old, new in zip(before.members, after.members, strict=True):
        for own in filter(durations.is_timed, new.own_conditions):
            related = after.support.relation(new.who, own.name)
            if keyword(own.name) != HELPLESS and not related and _lost(own, old, new):
                new = replace(new, who=after.support.afflicted(new.who, own.name))
                after = after.with_members(new)
    return after


def _lost(own: OwnCondition, old: Member, new: Member) -> bool:
    return old.support.suffers(old.who, own.name) and not new.support.suffers(new.who, own.name)


def in_step(before: Scene, after: Scene) -> Scene:
    """After any change: own conditions agree with the game's, and count turns that will come."""
    was, changed = {member.id: member for member in before.members}, []
    for member in (each for each in after.members if each.own_conditions):
        new = _with_the_games(member, was.get(member.id))
        timed = tuple(countable(own, member, after, before) for own in new.own_conditions)
        if (new.who, timed) != (member.who, member.own_conditions):
            changed.append(replace(new, own_conditions=timed))
    return after.with_members(*changed) if changed else after


def _with_the_games(member: Member, old: Member | None) -> Member:
    """A new own condition that has the name of one of the game's is that condition."""
    who, support, kept = member.who, member.support, []
    known = {keyword(own.name) for own in old.own_conditions} if old else set()
    for own in member.own_conditions:
        name = keyword(own.name)
        if name in support.condition_names(who) and name not in known and not own.hidden:
            with suppress(IllegalMove):  # it stays a label on one who is immune, or names nobody
                who = support.afflicted(who, name)
        redundant = support.suffers(who, name) and not (durations.is_timed(own) or own.note)
        if not redundant and not (old and _lost(own, old, member)):
            kept.append(own)
    return replace(member, who=who, own_conditions=tuple(kept))


def countable(own: OwnCondition, bearer: Member, *scenes: Scene) -> OwnCondition:
    """Once the one whose turns it counts takes no more, it counts its bearer's.

    The first scene is the present one. An earlier one tells where one who was removed had stood.
    """
    if not own.whose:
        return own
    for scene in scenes:
        whose = next((member for member in scene.members if member.name == own.whose), None)
        if whose and scene.with_identity(bearer.identity):
            # Its turn still ends, even if it has fallen in it.
            ending = own.until == "this_turn_ends" and whose is scene.current
            if scene is scenes[0] and (whose.who.takes_turns or ending):
                return own
            return durations.by_bearers_turns(own, scene.index(bearer), scene.encounter)
    return own.model_copy(update={"whose": None, "until": None, "rounds": own.rounds or 1})


def own_entry(own: OwnCondition, *parts: Part, lines: Sequence[Line] = ()) -> Entry:
    return Entry.of(*parts, told=not own.hidden, lines=lines)


def came_and_went(before: Scene, after: Scene) -> Iterator[Entry]:
    """The game's conditions that were gained or lost between two scenes of the same cast."""
    for old, new in zip(before.members, after.members, strict=True):
        if old.who is not new.who and not new.status:
            had, has = ([c.name for c in after.support.suffered(each.who)] for each in (old, new))
            news = [f"no longer {name}" for name in had if name not in has]
            news += [name for name in has if name not in had]
            if news:
                yield Entry.of(new, f" is {' and '.join(news)}", told=True)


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
        does = f" ends its turn {', '.join(causes)}".rstrip()
        yield Entry.of(member, does, told=True, lines=changes(member.id, who, after))
