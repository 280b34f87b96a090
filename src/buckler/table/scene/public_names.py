"""The names that the players know. A number in one counts only those whom they have seen."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from buckler.core.words import keyword
from buckler.table.scene.identity import with_number


class PublicName(NamedTuple):
    kind: str
    number: int = 0

    def __str__(self) -> str:
        return with_number(*self)


Known = Mapping[int, tuple[PublicName, ...]]
"""By id, each name that the players have had for a combatant. The last is in use."""


class InView(NamedTuple):
    id: int
    kind: str
    """Its mask, or else its name without any number that the table gave it."""
    masked: bool
    foe: bool


def introduced(known: Known, in_view: Sequence[InView], present: Collection[int]) -> Known:
    """With a name for each in view who is new to the players, or goes by something new.

    The names of those who are `present`, as far as the players know, stay taken.
    """
    due = {w.id: w for w in in_view if w.id not in known or known[w.id][-1].kind != w.kind}
    if not due:
        return known
    taken = {id: names[-1] for id, names in known.items() if id in present and id not in due}
    groups = defaultdict[tuple[bool, bool, str], list[InView]](list)
    for who in due.values():
        earlier = next((name for name in known.get(who.id, ()) if name.kind == who.kind), None)
        if earlier and _is_free(earlier, taken):
            taken[who.id] = earlier
        else:
            groups[who.masked, who.foe and not who.masked, keyword(who.kind)].append(who)
    # The players' own are named first, and those who need no number before those who do.
    for _, group in sorted(groups.items(), key=lambda item: (item[0][:2], len(item[1]) > 1)):
        for who in group:
            taken[who.id] = _next(who.kind, taken, plain=who.masked or len(group) == 1)
    return {
        **known,
        **{
            id: (*(name for name in known.get(id, ()) if name.kind != who.kind), taken[id])
            for id, who in due.items()
        },
    }


def _is_free(name: PublicName, taken: Mapping[int, PublicName]) -> bool:
    return keyword(str(name)) not in {keyword(str(other)) for other in taken.values()}


def _next(kind: str, taken: Mapping[int, PublicName], plain: bool) -> PublicName:
    kin = [name.number or 1 for name in taken.values() if keyword(name.kind) == keyword(kind)]
    if plain and not kin and _is_free(PublicName(kind), taken):
        return PublicName(kind)
    names = (PublicName(kind, number) for number in count(max(kin, default=int(plain)) + 1))
    return next(name for name in names if _is_free(name, taken))
