"""Finding secret names in the game master's own words, which reach the players just as typed."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from buckler.core.sheet import UNARMED, OwnCondition
from buckler.core.words import keyword, quote
from buckler.errors import BadInput
from buckler.table.log import Line, Said, Words
from buckler.table.players.faces import cast_of
from buckler.table.players.mentions import found_in, with_short_forms, with_singulars
from buckler.table.scene import Member, Scene


def _names(member: Member) -> Iterator[str]:
    yield from (*with_short_forms(member.name), member.kind, *with_singulars(member.who.side))
    yield from (weapon for weapon in member.who.fighter.weapon_names if weapon != UNARMED)


def secret_names(scene: Scene) -> dict[str, Member]:
    """Each name of a combatant, a side or a weapon that no face shows, and one who has it."""
    cast, shown = cast_of(scene), with_singulars(scene.masked_side())
    for member in scene.members:
        if face := cast.get(member.id):
            weapons = filter(None, map(face.weapon, member.who.fighter.weapon_names))
            shown += [*with_short_forms(face.name), scene.goes_by(member)]
            shown += [*with_singulars(face.side), *weapons]
    known = set(map(keyword, shown))
    return {n: m for m in reversed(scene.members) for n in _names(m) if keyword(n) not in known}


def check(scene: Scene, **texts: str) -> None:
    """Refuse words for the players that hold a secret name. Each is given under its field."""
    secrets = secret_names(scene)
    for field, text in texts.items():
        if found := found_in(text, secrets):
            name = max(found, key=len)
            raise BadInput(
                f"The {'note' if field == 'text' else field} says {quote(name)}, which gives away "
                f"{secrets[name].name}. Reword it, or confirm that the players are to read it.",
                "anyway",
            )


def telling(member: Member, names: Collection[str]) -> list[OwnCondition]:
    """Those of its own conditions that the players can read, and that hold one of these names."""
    readable = (own for own in member.own_conditions if not own.hidden)
    return [own for own in readable if found_in(f"{own.name}. {own.note}", names)]


def hushed(
    scene: Scene, bearers: Iterable[Member], names: Collection[str]
) -> tuple[Scene, tuple[Line, ...]]:
    """With their conditions hidden where those would give a secret away, and a line for each."""
    lines = []
    for member in bearers:
        if told := telling(member, names):
            kept = (
                c.model_copy(update={"hidden": c in told or c.hidden})
                for c in member.own_conditions
            )
            scene = scene.with_members(replace(member, own_conditions=tuple(kept)))
            lines += [
                f"{member.name}’s {c.name} would give a secret away, and is now hidden"
                for c in told
            ]
    return scene, tuple(Line(text=text) for text in lines)


def bound(scene: Scene, words: Words) -> Words:
    """With a record of whom the game master's words name, among those who are open to view."""
    if not any(isinstance(word, Said) for word in words):
        return words
    bearers = defaultdict[str, dict[int, None]](dict)
    for member in scene.members:
        if member.id not in scene.hidden and member.id not in scene.masks:
            for name in _names(member):
                bearers[keyword(name)][member.id] = None
    for name in with_singulars(scene.masked_side()):
        bearers.pop(name, None)

    def named(text: str) -> tuple[tuple[int, ...], ...]:
        return tuple(dict.fromkeys(tuple(bearers[name]) for name in found_in(text, bearers)))

    return tuple(replace(w, names=named(w.said)) if isinstance(w, Said) else w for w in words)


def withdrawn(scene: Scene, words: Words) -> bool:
    """Whether a mask has since made a secret of a name in them."""
    groups = (ids for word in words if isinstance(word, Said) for ids in word.names)
    return any(all(id in scene.masks for id in ids) for ids in groups)
