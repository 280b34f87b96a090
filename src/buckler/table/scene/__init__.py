"""A fight at one moment, and what it is made of: who is who, their weapons and conditions.

An action makes a new `Scene`, and undo brings back an old one.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

from buckler import limits
from buckler.core import layout, machine
from buckler.core.chance import Faces
from buckler.core.combatant import Combatant
from buckler.core.encounter import USUAL_PARTY as USUAL_PARTY
from buckler.core.encounter import Encounter
from buckler.core.sheet import Mask, OwnCondition
from buckler.core.words import keyword, quote
from buckler.core.words import listed as in_a_row
from buckler.errors import BadInput
from buckler.table.combatants import from_sheet, in_state, spelled_out, standing_at, state_of
from buckler.table.scene.identity import identity_from, is_identity, new_identity, number_in
from buckler.table.scene.public_names import InView, Known, PublicName, introduced
from buckler.table.support import Glance, TableSupport, listed, merged, shown_own, support_for


class Link(NamedTuple):
    """Which member of a saved party a combatant is."""

    party: int
    number: int
    revision: int
    """The party's, when the combatant was taken from it or saved to it."""


@dataclass(frozen=True, eq=False)
class Member:
    """A combatant, with what only the table keeps of it. Its id is its number in this fight."""

    id: int
    who: Combatant
    support: TableSupport
    initiative: int | None = None
    overflow: Mapping[str, int] = field(default_factory=dict)
    """The damage taken on tracks that a changed sheet or rule has left too short to show it."""
    own_conditions: tuple[OwnCondition, ...] = field(default=(), kw_only=True)
    saved: Link | None = None
    identity: str = field(default_factory=new_identity, kw_only=True)
    """It lasts through renames, downloads, the library and later fights."""
    copy_of: str = field(default="", kw_only=True)
    """Wolf, for a Wolf 2 that the table numbered. A number that a person typed is not one."""
    weapon_ids: Mapping[str, str] = field(default_factory=dict, kw_only=True)
    """By name, the identities of the weapons that edits have added or renamed."""

    @property
    def kind(self) -> str:
        """Its name, without a number that the table gave it."""
        return self.copy_of if self.copy_of and number_in(self.name, self.copy_of) else self.name

    @property
    def name(self) -> str:
        return self.who.name

    @property
    def status(self) -> str:
        return "fled" if self.who.fled else "out" if self.who.is_out else ""

    @cached_property
    def glance(self) -> Glance:
        own = (shown_own(each, self.name) for each in self.own_conditions)
        conditions = listed(self.support.suffered(self.who), own)
        return self.support.glance(self.who)._replace(conditions=conditions)

    @cached_property
    def stored(self) -> dict[str, Any]:
        own = [each.written() for each in self.own_conditions]
        return {
            "id": self.id,
            "identity": self.identity,
            "sheet": spelled_out(self.who.sheet),
            "state": state_of(self.who),
            "initiative": self.initiative,
            "fled": self.who.fled,
            **({"own_conditions": own} if own else {}),
            **({"overflow": self.overflow} if self.overflow else {}),
            **({"copy_of": self.kind} if self.kind != self.name else {}),
            **({"weapon_ids": self.weapon_ids} if self.weapon_ids else {}),
            **({"saved": self.saved} if self.saved else {}),
        }

    @property
    def damage(self) -> dict[str, int]:
        """What each track has lost, whether or not it is long enough to show it."""
        lost = dict(self.overflow)
        for track in self.support.tracks(self.who):
            lost[track.key] = max(track.lost, lost.get(track.key, 0) * (track.lost == track.room))
        return lost

    def refitted(self, fresh: Combatant, damage: Mapping[str, int] | None = None) -> Self:
        """With the sheet of `fresh`, and its own `damage` or another."""
        support, tracks = self.support, self.support.tracks(self.who)
        lost = self.damage if damage is None else dict(damage)
        counted = {track.path[0] for track in tracks}
        state = {name: value for name, value in state_of(self.who).items() if name not in counted}
        for track in support.tracks(fresh):
            state = merged(state, track.written(taken := lost.pop(track.key, 0)))
            lost[track.key] = taken * (taken > track.room)
        who = in_state(replace(fresh, fled=self.who.fled), support.fit(self.who, fresh, state))
        return replace(self, who=who, overflow={key: n for key, n in lost.items() if n})


def victory(sides: Iterable[str]) -> str:
    return f"Victory for {in_a_row(sides)}"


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
    best: "Callable[[Scene, Member], machine.Answer | None] | None" = None
    """While an action is applied: F7's answer for one who plays by it, if that is known."""
    known: Known = field(default_factory=dict, kw_only=True)
    """What the players have called those whom they have seen."""
    answered: tuple[machine.Answer, ...] = field(default=(), kw_only=True)
    """While an action is applied: what it has told the turn machine."""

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
    def home_side(self) -> str:
        """The players' own side among those whose numbers they see, or else the first."""
        if len(self.party_sides) < 2:
            sides = (*self.party_sides, *self.encounter.scored_sides, *self.encounter.sides)
            return next(iter(sides), USUAL_PARTY[0])

        def likelihood(side: str) -> tuple[bool, ...]:
            theirs = [member for member in self.members if member.who.side == side]
            saved, standing = any(m.saved for m in theirs), any(not m.status for m in theirs)
            return keyword(side) in USUAL_PARTY, saved, keyword(side) != "foes", standing

        return max(self.party_sides, key=likelihood)

    @property
    def own_sides(self) -> list[str]:
        """The players' own. They may be shown a foe's numbers too, for this fight alone."""
        if self.party == USUAL_PARTY or not self.party_sides:
            return self.party_sides
        return [side for side in self.party_sides if self.are_allied(side, self.home_side)]

    def are_allied(self, one: str, other: str) -> bool:
        """Whether two sides are one, or on one team."""
        team = self.encounter.team_of(one)
        return one == other or (team is not None and team == self.encounter.team_of(other))

    @property
    def foes(self) -> list[str]:
        """The sides that fight the players."""
        home = self.home_side
        return [side for side in self.encounter.scored_sides if not self.are_allied(side, home)]

    def place_for(self, side: str, kind: str = "") -> str | None:
        """Where a newcomer stands unless told: with its kind, its side or its allies.

        Failing those, the players are at the first place and anybody else at the last.
        """
        places = self.encounter.places
        side = next((each for each in self.encounter.sides if keyword(each) == keyword(side)), side)
        friends = [m for m in self.members if places and self.are_allied(m.who.side, side)]
        friends.sort(key=lambda m: (bool(m.status), m.who.side != side, m.kind != kind))
        if friends or not places:
            return friends[0].who.at if friends else None
        return places[0 if keyword(side) in map(keyword, self.party) else -1]

    def masked_side(self, member: Member | None = None) -> str:
        """The side that a mask shows by default. It is one for all who aren't the players' own."""
        if member and member.who.side in self.own_sides:
            return member.who.side
        return "strangers" if "foes" in map(keyword, self.own_sides) else "foes"

    def goes_by(self, member: Member) -> str:
        """What the players call it, but for a number."""
        return self.masks[member.id].name if member.id in self.masks else member.kind

    def public_names(self, held: Collection[int] = ()) -> Known:
        """`known`, with everyone who is in view; and to a seat, those whom it has `held`."""
        if self.hidden.isdisjoint(held):
            return self._public_names
        return self._introduced(self._public_names, self.hidden.difference(held))

    @cached_property
    def _public_names(self) -> Known:
        return self._introduced(self.known, self.hidden)

    def _introduced(self, known: Known, hidden: frozenset[int]) -> Known:
        in_view = [
            InView(m.id, self.goes_by(m), m.id in self.masks, m.who.side not in self.party_sides)
            for m in self.members
            if m.id not in hidden
        ]
        return introduced(known, in_view, self.hidden.union(m.id for m in self.members))

    def shown(self) -> Self:
        """Once the fight has begun, whoever comes into view keeps the name that it is given."""
        new = self.encounter.round and self._public_names is not self.known
        return replace(self, known=self._public_names) if new else self

    def alias(self, member: Member) -> str | None:
        """What the players call it, if that is a mask or has another number."""
        if member.id in self.hidden:
            return self.goes_by(member) if member.id in self.masks else None
        name = str(self._public_names[member.id][-1])
        return name if name != member.name or member.id in self.masks else None

    @property
    def as_file(self) -> Encounter:
        """The encounter, with all that only the table uses."""
        whole = {n: self._as_filed(member) for n, member in enumerate(self.members)}
        party = None if self.party == USUAL_PARTY else tuple(self.party_sides)
        file = replace(self.encounter.replacing(whole), party_sides=party)
        return replace(file, typed=self.typed, ask=self.ask, together=self.together)

    def _as_filed(self, member: Member) -> Combatant:
        called = self.goes_by(member)
        kin = sum(keyword(self.goes_by(other)) == keyword(called) for other in self.members)
        seen = (name for name in self.known.get(member.id, ()) if name.kind == called)
        more = {
            "table_id": member.identity,
            "hidden": member.id in self.hidden,
            "mask": self.masks.get(member.id),
            "copy_of": member.kind if member.kind != member.name else None,
            "public_number": next((name.number for name in seen if name.number or kin > 1), None),
            "initiative_total": member.initiative,
            "own_conditions": member.own_conditions,
        }
        return replace(member.who, sheet=member.who.sheet.model_copy(update=more))

    @property
    def verdict(self) -> str | None:
        """F5, once the fight has begun."""
        if not self.encounter.round or not self.encounter.over:
            return None
        winners = self.encounter.winners
        return victory(winners) if winners else "Nobody is left"

    def __getitem__(self, name: str) -> Member:
        """By its identity or its name."""
        if member := self.with_identity(name):
            return member
        if is_identity(name) and not self.encounter.called(name):
            raise BadInput("That combatant is no longer in this fight.")
        return self.members[self.encounter.index(name)]

    def with_identity(self, identity: str) -> Member | None:
        return next((member for member in self.members if member.identity == identity), None)

    def index(self, member: Member) -> int:
        return [each.id for each in self.members].index(member.id)

    def at(self, encounter: Encounter) -> Self:
        """The scene at another position of the same combatants."""
        everyone = enumerate(encounter.combatants)
        if moved := {n: standing_at(who, who.at) for n, who in everyone if who.at != who.sheet.at}:
            encounter = encounter.replacing(moved)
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

    def masking(self, member: Member, mask: Mask | str | None) -> Self:
        others = {id: each for id, each in self.masks.items() if id != member.id}
        return replace(self, masks=others | ({member.id: Mask.read(mask)} if mask else {}))

    def names_taken(self, but: Member | None = None) -> list[str]:
        return [member.name for member in self.members if member is not but]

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
        identity: str | None = None,
        **changes: str,
    ) -> Self:
        """The scene with one more, listed last and last in the order.

        It is somebody new, unless it or its sheet is given an `identity` that nobody here has.
        It keeps its place if this fight has that, and otherwise is at the first.
        """
        if len(self.members) >= limits.COMBATANTS:
            raise BadInput(f"This passes the limit of {limits.COMBATANTS} combatants.")
        written = spelled_out(who.sheet) | {"name": who.name, "side": who.side, "at": who.at}
        fresh = self.named(layout.arriving(written | changes, self.encounter.places))
        new = Member(self.last_id + 1, who, self.support, overflow=overflow or {}).refitted(fresh)
        sheet = who.sheet
        identity = identity or (sheet.table_id and identity_from(sheet.table_id))
        new = replace(
            new,
            own_conditions=sheet.own_conditions,
            initiative=sheet.initiative_total,
            identity=identity if identity and not self.with_identity(identity) else new.identity,
            copy_of=sheet.copy_of or sheet.name,
        )
        scene = replace(self, encounter=self.encounter.joined_by(new.who), last_id=new.id)
        scene = scene.with_members(new).hiding(new, hidden or sheet.hidden).masking(new, sheet.mask)
        if sheet.public_number is None:
            return scene
        return scene.knowing(new, PublicName(scene.goes_by(new), sheet.public_number))

    def knowing(self, member: Member, name: PublicName) -> Self:
        """The players met it before this fight, and keep their name for it if that is free."""
        taken = (keyword(str(names[-1])) for names in self.known.values())
        if keyword(str(name)) in taken:
            return self
        return replace(self, known={**self.known, member.id: (name,)})
