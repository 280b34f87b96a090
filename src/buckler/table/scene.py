"""A fight at one moment. An action makes a new scene, and undo brings back an old one."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

from buckler import limits
from buckler.core.chance import Faces
from buckler.core.combatant import Combatant
from buckler.core.encounter import Encounter
from buckler.core.words import keyword, quote
from buckler.errors import BadInput
from buckler.table.combatants import from_sheet, in_state, spelled_out, state_of
from buckler.table.support import Glance, TableSupport, merged, support_for

USUAL_PARTY = ("party", "players", "heroes", "pcs")


def kind_and_number(name: str) -> tuple[str, int | None]:
    found = re.fullmatch(r"(.+) ([0-9]+)", name)
    return (found[1], int(found[2])) if found else (name, None)


def numbered(name: str, taken: Iterable[str]) -> str:
    """The next of a kind: `Wolf 3` after `Wolf 2`, and `Wolf 2` after a plain `Wolf`."""
    kind, least = kind_and_number(name)
    kin = [n or 1 for other, n in map(kind_and_number, taken) if keyword(other) == keyword(kind)]
    return f"{kind} {max(least or 1, max(kin, default=0) + 1)}"


class Mask(NamedTuple):
    name: str
    """What the players call its wearer."""
    over: tuple[str, ...]
    """Every real name that the wearer has had, since the log keeps them."""


@dataclass(frozen=True, eq=False)
class Member:
    """A combatant, with what only the table keeps of it. Its id outlasts a change of name."""

    id: int
    who: Combatant
    support: TableSupport
    initiative: int | None = None
    overflow: Mapping[str, int] = field(default_factory=dict)
    """The damage taken on tracks that a changed sheet or rule has left too short to show it."""
    former: tuple[tuple[str, str], ...] = ()
    """Each name and side that it had before, by which a seat still knows it."""

    @property
    def name(self) -> str:
        return self.who.name

    @property
    def status(self) -> str:
        return "fled" if self.who.fled else "out" if self.who.is_out else ""

    @cached_property
    def glance(self) -> Glance:
        return self.support.glance(self.who)

    @cached_property
    def stored(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "sheet": spelled_out(self.who.sheet),
            "state": state_of(self.who),
            "initiative": self.initiative,
            "fled": self.who.fled,
            **({"overflow": self.overflow} if self.overflow else {}),
            **({"former": self.former} if self.former else {}),
        }

    def refitted(self, fresh: Combatant, renamed: Mapping[str, str] | None = None) -> Self:
        """With the sheet of `fresh`, and as hurt as before. `renamed` is of its weapons."""
        support, tracks = self.support, self.support.tracks(self.who)
        lost = dict(self.overflow)
        for track in tracks:
            lost[track.key] = max(track.lost, lost.get(track.key, 0) * (track.lost == track.room))
        counted = {track.path[0] for track in tracks}
        state = {name: value for name, value in state_of(self.who).items() if name not in counted}
        for before, after in (renamed or {}).items():
            old, new = (f"{support.wear}.{keyword(name)}" for name in (before, after))
            lost[new] = lost.pop(old, 0)
            if state.get("weapon") == before:
                state["weapon"] = after
        for track in support.tracks(fresh):
            state = merged(state, track.written(taken := lost.pop(track.key, 0)))
            lost[track.key] = taken * (taken > track.room)
        who = in_state(replace(fresh, fled=self.who.fled), support.fit(self.who, fresh, state))
        return replace(self, who=who, overflow={key: n for key, n in lost.items() if n})


@dataclass(frozen=True, eq=False)
class Scene:
    title: str
    encounter: Encounter
    members: tuple[Member, ...] = ()
    """One for each of the encounter's combatants, in the same order."""
    hidden: frozenset[int] = frozenset()
    """It keeps those who were removed while hidden, whom the log still names."""
    party: tuple[str, ...] = USUAL_PARTY
    """The sides whose numbers the players see."""
    typed: tuple[Faces, ...] = ()
    """The real dice given for each roll of the attack under way."""
    last_id: int = 0
    ask: bool = False
    """Whether that attack waits at an open choice."""
    masks: Mapping[int, Mask] = field(default_factory=dict)
    """By id. It too keeps those who were removed."""
    together: bool = False
    """Whether those of a kind, such as Wolf 1 and Wolf 2, share one roll for initiative."""

    @property
    def support(self) -> TableSupport:
        return support_for(self.encounter.game)

    @property
    def in_order(self) -> list[Member]:
        return [self.members[n] for n in self.encounter.order] or list(self.members)

    @property
    def current(self) -> Member | None:
        return self.members[self.encounter.turn.who] if self.encounter.turn else None

    @cached_property
    def party_sides(self) -> list[str]:
        wanted = set(map(keyword, self.party))
        return [side for side in self.encounter.sides if keyword(side) in wanted]

    @property
    def as_file(self) -> Encounter:
        """The encounter, with what the players may not see of it."""
        hidden = {
            n: replace(member.who, sheet=member.who.sheet.model_copy(update={"hidden": True}))
            for n, member in enumerate(self.members)
            if member.id in self.hidden
        }
        party = None if self.party == USUAL_PARTY else tuple(self.party_sides)
        return replace(self.encounter.replacing(hidden), party_sides=party)

    @property
    def verdict(self) -> str | None:
        """F5, once the fight has begun."""
        if not self.encounter.round or not self.encounter.over:
            return None
        return f"Victory for {self.encounter.winner}" if self.encounter.winner else "Nobody is left"

    def __getitem__(self, name: str) -> Member:
        return self.members[self.encounter.index(name)]

    def index(self, member: Member) -> int:
        return [each.id for each in self.members].index(member.id)

    def at(self, encounter: Encounter) -> Self:
        """The scene at another position of the same combatants."""
        pairs = zip(self.members, encounter.combatants, strict=True)
        members = tuple(old if old.who is who else replace(old, who=who) for old, who in pairs)
        return replace(self, encounter=encounter, members=members)

    def with_members(self, *changed: Member) -> Self:
        members = tuple({member.id: member for member in (*self.members, *changed)}.values())
        encounter = replace(self.encounter, combatants=tuple(member.who for member in members))
        return replace(self, encounter=encounter, members=members)

    def keeping(self, kept: Sequence[int]) -> Self:
        members = tuple(self.members[n] for n in kept)
        return replace(self, encounter=self.encounter.keeping(kept), members=members)

    def hiding(self, member: Member, hidden: bool) -> Self:
        others = self.hidden - {member.id}
        return replace(self, hidden=others | {member.id} if hidden else others)

    def masking(self, member: Member, name: str | None) -> Self:
        masks = {id: mask for id, mask in self.masks.items() if id != member.id}
        if name:
            real = dict.fromkeys([member.name, *(former for former, _ in member.former)])
            masks[member.id] = Mask(name, tuple(real))
        return replace(self, masks=masks)

    def names_taken(self, but: Member | None = None) -> list[str]:
        others = [member for member in self.members if member is not but]
        masks = [self.masks[member.id].name for member in others if member.id in self.masks]
        return [*(member.name for member in others), *masks]

    def fresh(self, sheet: dict[str, Any]) -> Combatant:
        return from_sheet(self.encounter.game, self.encounter.rules, sheet)

    def revised(self, who: Combatant, **changes: object) -> Combatant:
        """The combatant with some fields of its sheet changed, as hurt as before."""
        fresh = self.fresh(spelled_out(who.sheet) | changes)
        return Member(0, who, self.support).refitted(fresh).who

    def named(self, sheet: dict[str, Any], but: Member | None = None) -> Combatant:
        """`fresh`, if its name is free here, with its side spelled as the others spell it."""
        others = [member.who for member in self.members if member is not but]
        if keyword(sheet["name"]) in map(keyword, self.names_taken(but)):
            raise BadInput(f"Somebody is already called {quote(sheet['name'])}.", "name")
        sides = (who.side for who in others if keyword(who.side) == keyword(sheet["side"]))
        return self.fresh(sheet | {"side": next(sides, sheet["side"])})

    def joined_by(
        self,
        who: Combatant,
        hidden: bool = False,
        overflow: Mapping[str, int] | None = None,
        **changes: str,
    ) -> Self:
        """The scene with one more, listed last and last in the order."""
        if len(self.members) >= limits.COMBATANTS:
            raise BadInput(f"This passes the limit of {limits.COMBATANTS} combatants.")
        fresh = self.named(spelled_out(who.sheet) | {"name": who.name, "side": who.side} | changes)
        new = Member(self.last_id + 1, who, self.support, overflow=overflow or {}).refitted(fresh)
        scene = replace(self, encounter=self.encounter.joined_by(new.who), last_id=new.id)
        return scene.with_members(new).hiding(new, hidden or who.sheet.hidden)
