"""The seats of a table: what each is shown, and the one way that it acts.

A fight's revision counts the game master's secret steps too, so each seat has one of its own.
It rises whenever the seat is shown something new, from one fight to the next and across restarts.
"""

import json
from collections.abc import Hashable
from contextlib import suppress
from hashlib import sha256
from typing import Any, NamedTuple

from buckler.core.exchange import read_orders
from buckler.table import public
from buckler.table.errors import Forbidden, Stale
from buckler.table.faces import UNSEEN
from buckler.table.fights import Fights, Moment
from buckler.table.scene import Member
from buckler.table.seat_following import Following
from buckler.table.seat_moves import permitted, read_move
from buckler.table.seat_refusals import in_faces
from buckler.table.seat_store import Seat, SeatStore
from buckler.table.seat_view import Chances, SeatView, Viewer, as_seen, chances
from buckler.table.store import Head
from buckler.table.turns import check_size
from buckler.table.waiting import STEPS

_KEPT_PARTIES = 8


class Shown(NamedTuple):
    head: Head
    viewer: Viewer
    view: SeatView


class Seats:
    def __init__(self, fights: Fights) -> None:
        self._fights, self.store = fights, SeatStore(fights.store)
        self._following = Following(fights, self.store)
        self._shown: dict[str, tuple[Hashable, dict[int, Shown]]] = {}

    def at(self, now: Moment) -> list[Seat]:
        """The seats of this fight, and of those that share its players' link."""
        self._following.catch_up()
        return self.store.at(now.head.watch)

    def seat(self, now: Moment, members: list[Member], attacks: bool, advice: bool) -> Seat:
        """A new seat, or the very same one if it was asked for before."""
        with self._fights.store.reading():
            for seat in self.at(now):
                same = len(seat.who) == len(members) and set(seat.held(now.scene)) == set(members)
                if same and (seat.attacks, seat.advice) == (attacks, advice):
                    return seat
            return self.store.add(now.head.watch, members, attacks, advice)

    def players(self, now: Moment) -> dict[str, set[int]]:
        """For each step of an attack, the ids of those in this fight whose phones can take it."""
        seats = self.at(now)
        if seats and self._fights.store.watched(now.head.watch) != now.head.id:
            seats = []
        held = [(seat, member.id) for seat in seats for member in seat.held(now.scene)]
        return {do: {id for seat, id in held if seat.may(do)} for do in STEPS}

    def shown(self, token: str) -> Shown:
        store = self._fights.store
        with store.reading():
            self._following.catch_up()
            seat = self.store.with_token(token)
            head, seats = store.head(store.watched(seat.watch)), self.store.at(seat.watch)
            grounds, shown = self._shown.get(seat.watch, (None, {}))
            if grounds != (head, tuple(seats)):
                shown = self._show(self._fights.moment(head.id), seats)
                if len(self._shown) >= _KEPT_PARTIES:
                    self._shown.clear()
                self._shown[seat.watch] = (head, tuple(self.store.at(seat.watch))), shown
            return shown[seat.id]

    def _show(self, now: Moment, seats: list[Seat]) -> dict[int, Shown]:
        """All at once, since most of them see the same, and one commit serves them all."""
        head, scene, *_ = now
        open_ = {m.id for m in scene.members if m.who.side in scene.party_sides} - scene.hidden
        views: dict[frozenset[int], tuple[public.View, str]] = {}
        shown, changed = {}, []
        for seat in seats:
            viewer = Viewer(scene, seat)
            own = frozenset(member.id for member in viewer.held) - open_
            if own not in views:
                seen = public.view(scene, self._fights.newest_first(head), own)
                views[own] = seen, seen.model_dump_json()
            view = viewer.view(views[own][0])
            private = view.model_dump_json(exclude=set(public.View.model_fields))
            # An attack that looks like the last one is still another, which no late answer fits.
            question = viewer.is_asked and self._fights.asked_at(head)
            digest = _digest([head.id, question, views[own][1], private])
            if digest != seat.digest:
                seat = seat._replace(revision=seat.revision + 1, digest=digest)
                changed.append(seat)
            view.revision = seat.revision
            shown[seat.id] = Shown(head, viewer, view)
        if changed:
            self.store.shown(changed)
        return shown

    def act(self, token: str, revision: int, sent: object, key: str | None = None) -> bool:
        """Apply a move that was chosen at the seat's `revision`. True if it was applied before."""
        while True:
            head, viewer, view = self.shown(token)
            move = read_move(viewer.scene.encounter.game, sent)
            intent = f"seat {viewer.seat.id}: {_digest([revision, key, move])}"
            if revision != view.revision:
                if self._fights.applied(head, intent):
                    return True
                raise Stale
            # The fight may move on at any time, perhaps by a step that is none of this seat's.
            with suppress(Stale):
                return self._apply(head, viewer, permitted(viewer, move), intent)

    def _apply(self, head: Head, viewer: Viewer, action: dict[str, Any], intent: str) -> bool:
        if action["do"] == "attack" and not action.get("orders", {}).get("maneuver"):
            others = self.players(self._fights.moment(head.id))["defend"]
            if viewer.scene[action["defender"]].id in others:
                raise Forbidden("The defense is its player's to choose, so `declare` this attack.")
        with in_faces(viewer, action):
            return self._fights.act(head.id, head.revision, action, intent).repeat

    def informed(self, token: str) -> Shown:
        shown = self.shown(token)
        if not shown.view.advice:
            raise Forbidden("Odds and advice are off for this seat, until the game master says.")
        return shown

    def odds(self, token: str, defender: str, orders: dict[str, Any]) -> dict[str, Chances]:
        """Of an attack that it could declare now."""
        viewer = self.informed(token).viewer
        scene, game = viewer.scene, viewer.scene.encounter.game
        sent = {"do": "declare", "defender": defender, "orders": orders}
        move = permitted(viewer, read_move(game, sent))
        attacker, target = scene[move["attacker"]].who, scene[move["defender"]].who
        if scene[target.name].id in viewer.hidden:
            raise Forbidden(f"There are no odds against {UNSEEN}.")
        with in_faces(viewer, move):
            check_size(scene, attacker, target, read_orders(game, orders))
            found = chances(scene, attacker.name, target.name, orders)
        return as_seen(found, viewer.face(scene[target.name]))


def _digest(value: object) -> str:
    return sha256(json.dumps(value).encode()).hexdigest()[:32]
