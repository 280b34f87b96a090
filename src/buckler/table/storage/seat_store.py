"""The seats, as the store keeps them. They are on no fight's timeline, so undo leaves them."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from buckler.table.errors import NotFound
from buckler.table.scene import Member, Scene
from buckler.table.storage.store import Head, Store, new_token

_HELD = "SELECT json_extract(value, '$[0]') FROM json_each(players.who)"
_SEATS = f"""SELECT id, token, watch, who, attacks, advice, (
    SELECT id FROM fights
    WHERE watch = players.watch OR id IN (SELECT fight FROM members WHERE identity IN ({_HELD}))
    ORDER BY played DESC, id DESC
), revision, digest, question, asked FROM players"""


class Held(NamedTuple):
    """One of a seat's combatants. The names are for a fight that it isn't in."""

    identity: str
    name: str
    public_name: str

    @classmethod
    def of(cls, scene: Scene, member: Member) -> "Held":
        return cls(
            member.identity, member.name, str(scene.public_names([member.id])[member.id][-1])
        )


class Sight(NamedTuple):
    """What a seat was last shown."""

    revision: int
    digest: str
    """Of its whole view at that revision."""
    question: str
    """Likewise of what it is asked."""
    asked: int
    """The revision at which it was first asked that."""


class Seat(NamedTuple):
    id: int
    token: str
    watch: str
    """The players' link of the fight where it was given."""
    who: tuple[Held, ...]
    attacks: bool
    advice: bool
    fight: int | None
    """The last played of those that have that link or one of its combatants."""
    sight: Sight

    def held(self, scene: Scene) -> list[Member]:
        return [member for each in self.who if (member := scene.with_identity(each.identity))]

    def may(self, do: str) -> bool:
        return self.attacks or do == "defend"


class SeatStore:
    def __init__(self, store: Store) -> None:
        self._store = store

    def _select(self, where: str, *values: object) -> list[Seat]:
        return list(map(_seat, self._store.rows(f"{_SEATS} WHERE {where} ORDER BY id", *values)))

    def at(self, head: Head) -> list[Seat]:
        """Those that come to this fight when it is played."""
        here = f"SELECT 1 FROM members WHERE fight = ? AND identity IN ({_HELD})"
        return self._select(f"watch = ? OR EXISTS ({here})", head.watch, head.id)

    def find(self, token: str) -> Seat | None:
        return next(iter(self._select("token = ?", token)), None) if token.isascii() else None

    def with_token(self, token: str) -> Seat:
        if seat := self.find(token):
            return seat
        raise NotFound("This link leads to no seat. Ask the game master for yours.")

    def numbered(self, head: Head, id: int) -> Seat:
        for seat in self.at(head):
            if seat.id == id:
                return seat
        raise NotFound(f"This fight has no seat number {id}.")

    def add(self, watch: str, who: Sequence[Held], attacks: bool, advice: bool) -> Seat:
        token = new_token()
        insert = "INSERT INTO players (token, watch, who, attacks, advice) VALUES (?, ?, ?, ?, ?)"
        self._store.write(insert, [token, watch, json.dumps(who), attacks, advice])
        return self.with_token(token)

    def allow(self, seat: Seat, attacks: bool | None, advice: bool | None) -> None:
        """None leaves a setting as it is."""
        settings = "attacks = coalesce(?, attacks), advice = coalesce(?, advice)"
        self._store.write(f"UPDATE players SET {settings} WHERE id = ?", [attacks, advice, seat.id])

    def shown(self, seats: Sequence[Seat]) -> None:
        columns = "revision = ?, digest = ?, question = ?, asked = ?, who = ?"
        rows = ([*seat.sight, json.dumps(seat.who), seat.id] for seat in seats)
        self._store.write(f"UPDATE players SET {columns} WHERE id = ?", *rows)

    def end(self, seat: Seat) -> None:
        self._store.write("DELETE FROM players WHERE id = ?", [seat.id])


def _seat(row: Sequence[Any]) -> Seat:
    id, token, watch, who, attacks, advice, fight, *sight = row
    held = tuple(Held(*each) for each in json.loads(who))
    return Seat(id, token, watch, held, bool(attacks), bool(advice), fight, Sight(*sight))
