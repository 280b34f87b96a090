"""A fight at one moment. An action makes a new scene, and undo brings back an old one."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from pydantic import BaseModel

from buckler import limits
from buckler.core.combatant import Combatant
from buckler.core.encounter import Encounter
from buckler.core.game import Game
from buckler.core.sheet import HouseRules
from buckler.core.words import choose, keyword, quote
from buckler.engine.fight import Field
from buckler.errors import BadInput
from buckler.games import find_game
from buckler.table import damage
from buckler.table.games import kit_for
from buckler.table.games.kit import Glance, Kit, wear
from buckler.table.muster import in_state, muster, spelled_out, state_of

USUAL_PARTY = ("party", "players", "heroes", "pcs")


def kind_and_number(name: str) -> tuple[str, int | None]:
    found = re.fullmatch(r"(.+) ([0-9]+)", name)
    return (found[1], int(found[2])) if found else (name, None)


def numbered(name: str, taken: Iterable[str]) -> str:
    """The next of a kind: `Wolf 3` after `Wolf 2`, and `Wolf 2` after a plain `Wolf`."""
    kind, least = kind_and_number(name)
    kin = [n or 1 for other, n in map(kind_and_number, taken) if keyword(other) == keyword(kind)]
    return f"{kind} {max(least or 1, max(kin, default=0) + 1)}"


@dataclass(frozen=True, eq=False)
class Seat:
    """A combatant's place at the table. Its id outlasts a change of name."""

    id: int
    who: Combatant
    initiative: int | None = None
    fled: bool = False
    overflow: damage.Damage = field(default_factory=dict)
    """The damage taken on tracks that a changed sheet or rule has left too short to show it."""

    @property
    def name(self) -> str:
        return self.who.name

    @cached_property
    def stored(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "sheet": spelled_out(self.who.sheet),
            "state": state_of(self.who),
            "initiative": self.initiative,
            "fled": self.fled,
            **({"overflow": self.overflow} if self.overflow else {}),
        }


class Declared(BaseModel, frozen=True):
    """An attack whose dice are down, with the answers given so far."""

    attacker: str
    defender: str
    orders: dict[str, Any]
    defense: str
    faces: tuple[tuple[int, ...], ...]
    typed: tuple[bool, ...]
    choices: dict[str, str]


@dataclass(frozen=True, eq=False)
class Scene:
    title: str
    game: Game
    rules: HouseRules
    seats: tuple[Seat, ...] = ()
    """As a file lists them, which settles ties and the `first` target."""
    order: tuple[int, ...] = ()
    round: int = 0
    """0 while the fight is being set up."""
    turn: int | None = None
    attacks_made: int = 0
    hidden: frozenset[int] = frozenset()
    """It keeps those who were removed while hidden, whom the log still names."""
    party: tuple[str, ...] = USUAL_PARTY
    """The sides whose numbers the players see."""
    pending: Declared | None = None
    last_id: int = 0

    @cached_property
    def kit(self) -> Kit:
        return kit_for(self.game)

    @cached_property
    def by_id(self) -> dict[int, Seat]:
        return {seat.id: seat for seat in self.seats}

    @property
    def in_order(self) -> list[Seat]:
        return [self.by_id[number] for number in self.order]

    @property
    def current(self) -> Seat | None:
        return None if self.turn is None else self.by_id[self.turn]

    @cached_property
    def present(self) -> list[Seat]:
        return [seat for seat in self.seats if not seat.fled]

    @cached_property
    def sides(self) -> list[str]:
        return list(dict.fromkeys(seat.who.side for seat in self.seats))

    @cached_property
    def party_sides(self) -> list[str]:
        wanted = set(map(keyword, self.party))
        return [side for side in self.sides if keyword(side) in wanted]

    @cached_property
    def encounter(self) -> Encounter:
        """Everyone who hasn't fled, as they stand."""
        return Encounter(self.game, self.rules, tuple(seat.who for seat in self.present))

    @property
    def as_file(self) -> Encounter:
        """The encounter, with what the players may not see of it."""
        combatants = tuple(
            replace(seat.who, sheet=seat.who.sheet.model_copy(update={"hidden": True}))
            if seat.id in self.hidden
            else seat.who
            for seat in self.present
        )
        party = tuple(side for side in self.encounter.sides if side in self.party_sides)
        return Encounter(
            self.game, self.rules, combatants, None if self.party == USUAL_PARTY else party
        )

    @cached_property
    def field(self) -> Field:
        return Field(self.encounter.combatants)

    @property
    def verdict(self) -> str | None:
        """F5, once the fight has begun."""
        if not self.round or not self.field.over:
            return None
        return f"Victory for {self.field.winner}" if self.field.winner else "Nobody is left"

    def seat(self, name: str) -> Seat:
        named = {seat.name: seat for seat in self.seats}
        return named[choose(name, named, "combatant")]

    def glance(self, seat: Seat) -> Glance:
        return self.kit.glance(seat.who)

    def with_seats(self, *changed: Seat) -> Self:
        by_id = self.by_id | {seat.id: seat for seat in changed}
        return replace(self, seats=tuple(by_id.values()))

    def with_who(self, seat: Seat, who: Combatant) -> Self:
        return self.with_seats(replace(seat, who=who))

    def revised(self, who: Combatant, **changes: object) -> Combatant:
        """The combatant under this scene's rules with some fields changed, as hurt as before."""
        return self.refitted(Seat(0, who), spelled_out(who.sheet) | changes).who

    def refitted(
        self, seat: Seat, sheet: dict[str, Any], renamed: Mapping[str, str] | None = None
    ) -> Seat:
        """The seat with another sheet, under this scene's rules. `renamed` is of its weapons."""
        lost = damage.taken(self.kit, seat.who, seat.overflow)
        for before, after in (renamed or {}).items():
            lost[wear(after)] = lost.pop(wear(before), 0)
        fresh = muster(self.game, self.rules, sheet)
        who, overflow = damage.refit(self.kit, seat.who, fresh, lost)
        return replace(seat, who=who, overflow=overflow)

    def named(self, sheet: dict[str, Any], but: Seat | None = None) -> dict[str, Any]:
        """A sheet whose name is free here, with its side spelled as the others spell it."""
        others = [seat.who for seat in self.seats if seat is not but]
        if keyword(sheet["name"]) in {keyword(who.name) for who in others}:
            raise BadInput(f"Somebody is already called {quote(sheet['name'])}.", "name")
        sides = (who.side for who in others if keyword(who.side) == keyword(sheet["side"]))
        return sheet | {"side": next(sides, sheet["side"])}

    def joined_by(
        self,
        who: Combatant,
        hidden: bool = False,
        overflow: damage.Damage | None = None,
        **changes: str,
    ) -> Self:
        """The scene with one more, listed last and last in the order."""
        if len(self.seats) >= limits.COMBATANTS:
            raise BadInput(f"This passes the limit of {limits.COMBATANTS} combatants.")
        sheet = self.named(spelled_out(who.sheet) | {"name": who.name, "side": who.side} | changes)
        seat = self.refitted(Seat(self.last_id + 1, who, overflow=overflow or {}), sheet)
        return replace(
            self,
            seats=(*self.seats, seat),
            order=(*self.order, seat.id),
            hidden=self.hidden | {seat.id} if hidden or who.sheet.hidden else self.hidden,
            last_id=seat.id,
        )

    def stored(self) -> dict[str, Any]:
        """Plain data, as docs/storage.md describes it."""
        return {
            "system": self.game.name,
            "rules": self.rules.model_dump(mode="json"),
            "seats": [seat.stored for seat in self.seats],
            "order": self.order,
            "hidden": sorted(self.hidden),
            "party": self.party,
            "pending": self.pending and self.pending.model_dump(),
            **{name: getattr(self, name) for name in _STORED_AS_THEY_ARE},
        }

    @classmethod
    def restored(cls, data: dict[str, Any]) -> Self:
        game = find_game(data["system"])
        rules = game.rules.read(data["rules"])
        seats = tuple(
            Seat(
                seat["id"],
                in_state(muster(game, rules, seat["sheet"]), seat["state"]),
                seat["initiative"],
                seat["fled"],
                seat.get("overflow", {}),
            )
            for seat in data["seats"]
        )
        return cls(
            game=game,
            rules=rules,
            seats=seats,
            order=tuple(data["order"]),
            hidden=frozenset(data["hidden"]),
            party=tuple(data["party"]),
            pending=data["pending"] and Declared(**data["pending"]),
            **{name: data[name] for name in _STORED_AS_THEY_ARE},
        )


_STORED_AS_THEY_ARE = ("title", "round", "turn", "attacks_made", "last_id")
