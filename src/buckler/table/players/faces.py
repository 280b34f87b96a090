"""Each combatant as the players know it. Whatever they read of one is built from its face."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

from buckler.core.encounter import Encounter
from buckler.core.words import keyword
from buckler.table.log import Said, Weapon, Who, Words
from buckler.table.scene import Member, Scene, references

UNSEEN = "someone unseen"


class Face(NamedTuple):
    name: str
    side: str = ""
    weapons: Mapping[str, str] | None = None
    """What a mask calls them, by their real names' keywords. None shows them as they are."""

    @property
    def masked(self) -> bool:
        return self.weapons is not None

    def weapon(self, real: str) -> str | None:
        return real if self.weapons is None else self.weapons.get(keyword(real))


NO_FACE = Face(UNSEEN, weapons={})
Cast = Mapping[int, Face]
"""By id, with those who have left. One who isn't in it is unseen."""


def cast_of(scene: Scene, held: Collection[int] = ()) -> Cast:
    """A seat also knows those whom it has `held`, even while they are hidden."""
    members, cast = {member.id: member for member in scene.members}, {}
    for id, names in scene.public_names(held).items():
        if id in held or id not in scene.hidden:
            member = members.get(id)
            side, weapons = member.who.side if member else "", None
            if mask := scene.masks.get(id):
                side = mask.side or scene.masked_side(member)
                weapons = {keyword(real): name for real, name in mask.weapons.items()}
            cast[id] = Face(str(names[-1]), side, weapons)
    return cast


def as_it_seems(scene: Scene, held: Collection[int] = ()) -> Encounter:
    """The position to ask about reach, guards and teams, so that the answers keep every secret.

    The hidden have left it, and the masked are on the sides that they show. Those whom a seat has
    `held` are as they are. Everybody keeps its index.
    """
    if not scene.hidden and not scene.masks:
        return scene.encounter
    cast, changed = cast_of(scene, held), {}
    sides = {keyword(side): side for side in scene.encounter.sides}
    for index, member in enumerate(scene.members):
        if member.id not in cast:
            changed[index] = replace(member.who, fled=True)
        elif member.id in scene.masks and member.id not in held:
            side = cast[member.id].side
            changed[index] = replace(member.who, side=sides.setdefault(keyword(side), side))
    return scene.encounter.replacing(changed)


def told(words: Words, cast: Cast) -> str:
    def text(word: str | Who | Weapon | Said) -> str:
        if isinstance(word, Who):
            return cast.get(word.who, NO_FACE).name
        if isinstance(word, Weapon):
            name = cast.get(word.of, NO_FACE).weapon(word.weapon)
            return word.lead + name if name else "" if word.lead else "another weapon"
        return word if isinstance(word, str) else word.said

    first, *rest = map(text, words)
    return (first.capitalize() if first == UNSEEN else first) + "".join(rest)


def under_faces(scene: Scene, cast: Cast) -> Scene:
    """The fight with everyone named by their face, so that the rules' own words tell no more."""
    names = {member.name: cast.get(member.id, NO_FACE).name for member in scene.members}

    def faced(member: Member) -> Member:
        name, who = names[member.name], member.who
        who = replace(who, name=name, sheet=who.sheet.model_copy(update={"name": name}))
        return references.renamed(scene, replace(member, who=who), names)

    return scene.with_members(*map(faced, scene.members))
