"""Versions of parties and creatures that are yet to be put in the library."""

from collections.abc import Sequence
from dataclasses import replace

from buckler.core.words import keyword
from buckler.table.library.saved import Character, Kind, Saved
from buckler.table.scene import Member, Scene


def blank(scene: Scene, name: str, kind: Kind, first: Member) -> Saved:
    now = scene.encounter
    side, rules = first.who.side, now.rules.written()
    return Saved(0, 0, name, kind, now.game.name, side, rules, {}, seen=side in scene.party_sides)


def creature(scene: Scene, member: Member, name: str) -> Saved:
    characters = {1: Character.unhurt(member).masked_as(member, scene)}
    return called(replace(blank(scene, name, "creature", member), characters=characters), name)


def called(saved: Saved, name: str) -> Saved:
    """A creature goes by the name of its entry."""
    if saved.kind == "party":
        return replace(saved, name=name)
    named = {n: c._replace(sheet=c.sheet | {"name": name}) for n, c in saved.characters.items()}
    return replace(saved, name=name, characters=named)


def alike(one: Saved, other: Saved) -> bool:
    """Whether they differ in nothing but what the library calls them."""
    ours, theirs = (
        [(each, each.mask) for each in called(saved, "").characters.values()]
        for saved in (one, other)
    )
    return one.kind == other.kind and ours == theirs


def numbers_in(saved: Saved, members: Sequence[Member]) -> list[int | None]:
    """For each of these, the party's number for it or, failing that, for its namesake."""
    own = [saved.number_of(member) for member in members]
    names = {keyword(each.name): n for n, each in saved.characters.items() if n not in own}
    return [n or names.get(keyword(m.name)) for n, m in zip(own, members, strict=True)]


def with_members(saved: Saved, scene: Scene, members: Sequence[Member]) -> tuple[Saved, list[int]]:
    """The party with these too, each in place of itself or its namesake; and their numbers."""
    characters, last, numbers = dict(saved.characters), saved.last_number, list[int]()
    for member, number in zip(members, numbers_in(saved, members), strict=True):
        if not number or number in numbers:
            number = last = last + 1
        characters[number] = Character.of(member).masked_as(member, scene)
        numbers.append(number)
    return replace(saved, characters=characters, last_number=last), numbers


def shifted(latest: Saved, was: Saved, to: Saved) -> tuple[Saved, list[str]]:
    """`latest` with the changes between two versions, and the names of those changed since."""
    characters, changed = dict(latest.characters), []
    was, to = (called(each, latest.name) for each in (was, to))
    for number in sorted({*was.characters, *to.characters}):
        old, new, now = (each.characters.get(number) for each in (was, to, latest))
        others = {keyword(each.name) for n, each in characters.items() if n != number}
        if now == old and not (new and keyword(new.name) in others):
            characters.pop(number, None)
            characters |= {number: new} if new else {}
        elif old != new != now and (some := now or old or new):
            changed.append(some.name)
    rules = to.rules if latest.rules == was.rules else latest.rules
    return replace(latest, characters=dict(sorted(characters.items())), rules=rules), changed
