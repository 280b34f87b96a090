"""A seat goes with a saved party into the fight that is played, however the party came there."""

from collections.abc import Hashable
from functools import cache

from buckler.table.fights import Fights, Moment
from buckler.table.scene import Member
from buckler.table.seat_store import Seat, SeatStore, known_as


class Following:
    def __init__(self, fights: Fights, seats: SeatStore) -> None:
        self._fights, self._seats = fights, seats
        self._head: Hashable = None
        self._party: object = None

    def catch_up(self) -> None:
        store = self._fights.store
        with store.reading():
            fight = self._seats.last_changed()
            if fight is None or store.head(fight) == self._head:
                return
            now = self._fights.moment(fight)
            saved = [(m.name, m.who.side, m.saved) for m in now.scene.members if m.saved]
            if now.scene.encounter.round and (fight, saved) != self._party:
                if saved:
                    self._gather(now)
                self._party = fight, saved
            self._head = now.head

    def _gather(self, now: Moment) -> None:
        saved: dict[Hashable, Member] = {m.saved[:2]: m for m in now.scene.members if m.saved}
        scene_of = cache(lambda fight: self._fights.moment(fight).scene)

        def link(seat: Seat, name: str, side: str) -> tuple[int, ...]:
            """Its party and number, as the latest of the seat's fights to know them has it."""
            known = (known_as(scene_of(fight), name, side) for fight in self._seats.fights(seat))
            return next((member.saved[:2] for member in known if member and member.saved), ())

        for seat in self._seats.all():
            moved = seat
            for at, who in enumerate(seat.who):
                if member := saved.get(link(seat, *who)):
                    same = known_as(now.scene, *who) is member
                    here = who if same else (member.name, member.who.side)
                    everyone = (*moved.who[:at], here, *moved.who[at + 1 :])
                    moved = moved._replace(watch=now.head.watch, who=everyone)
            if moved != seat:
                self._seats.moved(moved)
