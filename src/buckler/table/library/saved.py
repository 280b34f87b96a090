"""A party or a creature as the library keeps it: what outlasts a fight, and nothing else."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, Literal, NamedTuple, Self

from buckler.core.combatant import Combatant
from buckler.core.encounter import Encounter
from buckler.core.game import Game
from buckler.core.rules import HouseRules
from buckler.core.sheet import Mask
from buckler.core.words import choose, keyword, plain, shown
from buckler.errors import under
from buckler.games import find_game
from buckler.table.combatants import difference, from_sheet, in_state
from buckler.table.scene import Member, Scene
from buckler.table.scene.conditions import untimed
from buckler.table.support import USES, support_for

Kind = Literal["party", "creature"]


class Character(NamedTuple):
    """It is the same whatever the side, the ground and the house rules of the fight it is in."""

    sheet: dict[str, Any]
    damage: dict[str, int]
    """What each track has lost."""
    state: dict[str, Any]
    """Whatever else lasts in its game."""
    identity: str = ""
    """A party's member has one, and a creature has none."""
    copy_of: str = ""
    mask: str | dict[str, Any] | None = None
    """As a file writes it."""
    at: str | None = None
    """Where a party's member starts, in a fight that has such a place."""

    def __eq__(self, other: object) -> bool:
        """Whether they are alike, whoever they are. In JSON, a shield of 1 isn't `true`."""
        return isinstance(other, Character) and _as_json(self[:3]) == _as_json(other[:3])

    def __ne__(self, other: object) -> bool:
        return not self == other

    @classmethod
    def of(cls, member: Member) -> Self:
        member = untimed(member)
        support, sheet = member.support, member.stored["sheet"]
        state = support.lasting_state(member.who)
        lasting = support.lasting_fields(member.who) - {"weapon"}
        tracked = {track.path[0] for track in support.tracks(member.who)}
        left_behind = {f"{support.wear}.{field}" for field in support.terrain}
        left_behind -= {f"{support.wear}.{keyword(w)}" for w in member.who.fighter.weapon_names}
        damage = {key: n for key, n in member.damage.items() if n and key not in left_behind}
        return cls(
            {k: v for k, v in sheet.items() if k not in (*support.terrain, "side", "at")},
            {key: n for key, n in damage.items() if _field(key) in lasting},
            {k: v for k, v in state.items() if k in lasting - tracked},
            member.identity,
            member.kind if member.kind != member.name else "",
            at=member.who.at,
        )

    @classmethod
    def unhurt(cls, member: Member) -> Self:
        """A creature to make more of, with the ground that it is usually found on."""
        sheet = member.stored["sheet"]
        return cls({k: v for k, v in sheet.items() if k not in ("side", "at")}, {}, {})

    @property
    def name(self) -> str:
        return str(self.sheet["name"])

    def masked_as(self, member: Member, scene: Scene) -> Self:
        mask = scene.masks.get(member.id)
        return self._replace(mask=mask.shorthand() if mask else None)

    @property
    def is_hurt(self) -> bool:
        return bool(self.damage or self.state)

    def member(self, game: Game, rules: HouseRules, side: str) -> Member:
        fresh = from_sheet(game, rules, self.sheet | {"side": side})
        rested = Member(0, in_state(fresh, self.state), support_for(game))
        rested = replace(rested, identity=self.identity or rested.identity, copy_of=self.copy_of)
        return rested.refitted(fresh, damage=self.damage)


def _as_json(data: object) -> str:
    return json.dumps(data, sort_keys=True)


def _field(track: str) -> str:
    return track.partition(".")[0]


class Rest:
    """What a rest does for one member of a party, at the table and in the forecast of a day."""

    def __init__(self, member: Member) -> None:
        self._member = member
        self._word = cache(self._word_for)

    def _word_for(self, track: str, lost: int) -> str:
        member = self._member
        hurt = member.refitted(in_state(member.who, {}), damage={track: lost}).who
        return member.support.maiming if hurt.fighter.toll(hurt.state).missing else _field(track)

    def harms(self, character: Character) -> dict[str, str]:
        """For each hurt track or field, the word by which a rest restores it."""
        tracks = {track: self._word(track, lost) for track, lost in character.damage.items()}
        return tracks | {field: field for field in character.state}

    def after(self, character: Character, words: Collection[str]) -> Character:
        """Any rest also restores the uses of weapons."""
        left = {key for key, word in self.harms(character).items() if word not in (*words, USES)}
        damage, state = (
            {key: part[key] for key in part if key in left}
            for part in (character.damage, character.state)
        )
        return character._replace(damage=damage, state=state)


@dataclass(frozen=True)
class Saved:
    """One version of a party or of a creature."""

    id: int
    """Its number in the library, which every version shares."""
    revision: int
    """The number of this version."""
    name: str
    """Its name."""
    kind: Kind
    """Whether it is a `party` or a `creature`."""
    system: str
    """Its game."""
    side: str
    """The side that it is on."""
    rules: dict[str, Any]
    characters: dict[int, Character]
    """By a number that outlasts a change of name."""
    last_number: int = 0
    seen: bool = False
    """Whether the players saw its numbers where it was saved from."""
    why: str = ""
    """What made this version."""
    fight: int | None = None
    """The fight that last changed it, or that it was saved from."""
    at: str = ""
    """When this version was made, in UTC."""
    deleted: bool = False
    """Whether it has been deleted."""
    step: int | None = None
    """That fight's revision, if a `save` in it made this version."""

    @property
    def game(self) -> Game:
        return find_game(self.system)

    @cached_property
    def members(self) -> dict[int, Member]:
        game = self.game
        rules = game.rules.read(self.rules)
        return {n: each.member(game, rules, self.side) for n, each in self.characters.items()}

    @property
    def encounter(self) -> Encounter:
        """Its members as they stand, to `save` or to give to `Encounter.with_others`."""
        everyone = tuple(map(self._as_filed, self.characters))
        party = (self.side,) if self.kind == "party" else None
        return Encounter(self.game, self.game.rules.read(self.rules), everyone, party_sides=party)

    def _as_filed(self, number: int) -> Combatant:
        each, who = self.characters[number], self.members[number].who
        known = {"table_id": each.identity or None, "copy_of": each.copy_of or None}
        mask = {"mask": Mask.read(each.mask) if each.mask else None}
        return replace(who, sheet=who.sheet.model_copy(update=known | mask))

    def numbers(self, names: Sequence[str]) -> list[int]:
        """Of the members that have these identities or names."""
        known = {each.name: n for n, each in self.characters.items()}
        with under("who"):
            found = (self._identities.get(n) or known[choose(n, known, "member")] for n in names)
            return list(dict.fromkeys(found))

    @cached_property
    def _identities(self) -> dict[str, int]:
        return {each.identity: n for n, each in self.characters.items()}

    def number_of(self, member: Member) -> int | None:
        """Which of its members a combatant is, if any."""
        link = member.saved
        linked = link and link.party == self.id and link.number in self.characters
        return link.number if link and linked else self._identities.get(member.identity)

    def differences(self, before: "Saved") -> list[str]:
        """How its members differ from those of an earlier version, for people."""
        told = [f"{c.name} left" for n, c in before.characters.items() if n not in self.characters]
        for number, new in self.characters.items():
            if (old := before.characters.get(number)) is None:
                told.append(f"{new.name} joined")
            elif old != new:
                fields = dict.fromkeys([*old.sheet, *new.sheet])
                changed = [
                    f"other {plain(f)}"
                    if isinstance(value, list | dict)
                    else f"{plain(f)} {shown(value)}"
                    for f in fields
                    if _as_json(value := new.sheet.get(f, "none"))
                    != _as_json(old.sheet.get(f, "none"))
                ]
                changed.append(difference(before.members[number].who, self.members[number].who))
                told.append(f"{new.name}: {'; '.join(filter(None, changed)) or 'changed'}")
            elif old.mask != new.mask:
                told.append(f"{new.name}: {'masked' if new.mask else 'unmasked'}")
        return told

    def names(self, members: Sequence[Member]) -> list[str]:
        """What it calls these members of its, who are in some fight."""
        return [self.characters[member.saved.number].name for member in members if member.saved]

    @cached_property
    def dead(self) -> set[int]:
        return {n for n, m in self.members.items() if m.who.fighter.toll(m.who.state).dead}

    @property
    def maiming(self) -> str:
        """Its game's word for the harm that a rest restores only if asked to."""
        return next(iter(self.members.values())).support.maiming

    def called(self, word: str) -> str:
        """The players' name for something that a rest restores."""
        some = next(iter(self.members.values()))
        return some.support.called(some.who, word)

    @cached_property
    def _rests(self) -> dict[int, Rest]:
        return {number: Rest(member) for number, member in self.members.items()}

    @cached_property
    def restorable(self) -> list[str]:
        """What a rest has to restore now."""
        harms = (self._rests[n].harms(each) for n, each in self.characters.items())
        return sorted({word for its in harms for word in its.values()})

    def rest_words(self, restore: Collection[str] | None) -> list[str]:
        """What a rest is to restore, checked. By default that is all but `maiming`."""
        some = next(iter(self.members.values()))
        known = sorted({*some.support.lasting_fields(some.who) - {"weapon"}, *self.restorable})
        words = [word for word in known if word != self.maiming] if restore is None else restore
        allowed = dict.fromkeys([*known, self.maiming, USES])
        return [choose(word, allowed, "thing to restore") for word in words]

    def rested(self, restore: Collection[str] | None, who: Sequence[str] | None) -> Self:
        """By default a rest restores all but `maiming`, to all but the dead."""
        with under("restore"):
            words = self.rest_words(restore)
        living = [n for n in self.characters if n not in self.dead]
        characters = dict(self.characters)
        for number in living if who is None else self.numbers(who):
            characters[number] = self._rests[number].after(characters[number], words)
        why = f"Rested: {', '.join(map(self.called, words))}"
        return replace(self, characters=characters, why=why)
