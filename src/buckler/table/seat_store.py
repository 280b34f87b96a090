"""The seats, as the store keeps them. They are on no fight's timeline, so undo leaves them."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from buckler.core.words import keyword
from buckler.table.errors import NotFound
from buckler.table.scene import Member, Scene
from buckler.table.store import Store, new_token

_SEATS = "SELECT id, token, watch, who, attacks, advice, revision, digest FROM players"


class Seat(NamedTuple):
    id: int
    token: str
    watch: str
    """It follows whichever fight this players' link shows."""
    who: tuple[tuple[str, str], ...]
    """Names, each with its side, so that an enemy's namesake is nobody's to play."""
    attacks: bool
    advice: bool
    revision: int
    digest: str
    """Of what it was shown at that revision."""

    def held(self, scene: Scene) -> list[Member]:
        found = (known_as(scene, name, side) for name, side in self.who)
        return list(dict.fromkeys(member for member in found if member))

    def may(self, do: str) -> bool:
        return self.attacks or do == "defend"


def known_as(scene: Scene, name: str, side: str) -> Member | None:
    if exact := [m for m in scene.members if m.name == name and m.who.side == side]:
        return exact[0]
    wanted = keyword(name), keyword(side)
    now = [(m.name, m.who.side, m) for m in scene.members]
    before = [(*was, m) for m in scene.members for was in m.former]
    return next((m for n, s, m in (*now, *before) if (keyword(n), keyword(s)) == wanted), None)


class SeatStore:
    def __init__(self, store: Store) -> None:
        self._store = store

    def _select(self, where: str, *values: object) -> list[Seat]:
        return [
            Seat(id, token, watch, tuple(map(tuple, json.loads(who))), bool(a), bool(b), *shown)
            for id, token, watch, who, a, b, *shown in self._store.rows(
                f"{_SEATS} WHERE {where} ORDER BY id", *values
            )
        ]

    def at(self, watch: str) -> list[Seat]:
        return self._select("watch = ?", watch)

    def all(self) -> list[Seat]:
        return self._select("TRUE")

    def find(self, token: str) -> Seat | None:
        return next(iter(self._select("token = ?", token)), None) if token.isascii() else None

    def with_token(self, token: str) -> Seat:
        if seat := self.find(token):
            return seat
        raise NotFound("This link leads to no seat. Ask the game master for yours.")

    def numbered(self, watch: str, id: int) -> Seat:
        for seat in self._select("watch = ? AND id = ?", watch, id):
            return seat
        raise NotFound(f"This fight has no seat number {id}.")

    def add(self, watch: str, members: Sequence[Member], attacks: bool, advice: bool) -> Seat:
        token, who = new_token(), json.dumps([(m.name, m.who.side) for m in members])
        insert = "INSERT INTO players (token, watch, who, attacks, advice) VALUES (?, ?, ?, ?, ?)"
        self._store.write(insert, [token, watch, who, attacks, advice])
        return self.with_token(token)

    def allow(self, seat: Seat, attacks: bool | None, advice: bool | None) -> Seat:
        """None leaves a setting as it is."""
        settings = "attacks = coalesce(?, attacks), advice = coalesce(?, advice)"
        self._store.write(f"UPDATE players SET {settings} WHERE id = ?", [attacks, advice, seat.id])
        return self.numbered(seat.watch, seat.id)

    def moved(self, seat: Seat) -> None:
        update = "UPDATE players SET watch = ?, who = ? WHERE id = ?"
        self._store.write(update, [seat.watch, json.dumps(seat.who), seat.id])

    def last_changed(self) -> int | None:
        """Of all the fights."""
        latest = self._store.rows("SELECT id FROM fights ORDER BY changed DESC LIMIT 1")
        return next((fight for (fight,) in latest), None)

    def fights(self, seat: Seat) -> list[int]:
        """Those that share its players' link, the last changed first."""
        shared = "SELECT id FROM fights WHERE watch = ? ORDER BY changed DESC"
        return [fight for (fight,) in self._store.rows(shared, seat.watch)]

    def shown(self, seats: Sequence[Seat]) -> None:
        rows = ([seat.revision, seat.digest, seat.id] for seat in seats)
        self._store.write("UPDATE players SET revision = ?, digest = ? WHERE id = ?", *rows)

    def end(self, seat: Seat) -> None:
        self._store.write("DELETE FROM players WHERE id = ?", [seat.id])
