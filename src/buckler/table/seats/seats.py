"""The seats of a table: what each is shown, and the one way that it acts.

A fight's revision counts the game master's secret steps too, so each seat has one of its own.
It rises whenever the seat is shown something new, from one fight to the next and across restarts.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from typing import Any, NamedTuple

from cachetools import LRUCache

from buckler.core.exchange import read_orders
from buckler.table.errors import Forbidden, NotFound, Stale, StoreError
from buckler.table.fights import Fights, Moment
from buckler.table.log import Entry
from buckler.table.play.ground import as_it_reaches
from buckler.table.play.turns import check_size
from buckler.table.players import public
from buckler.table.players.faces import UNSEEN
from buckler.table.scene import Member
from buckler.table.scene.waiting import STEPS
from buckler.table.seats.moves import permitted, read_move
from buckler.table.seats.refusals import in_faces
from buckler.table.seats.shapes import Chances, SeatView
from buckler.table.seats.view import Viewer, as_seen, chances
from buckler.table.storage.seat_store import Held, Seat, Sight
from buckler.table.storage.store import Head

_KEPT_FIGHTS = 8


class Shown(NamedTuple):
    head: Head
    viewer: Viewer
    view: SeatView


class Seats:
    def __init__(self, fights: Fights) -> None:
        self._fights, self.store = fights, fights.seats
        self._shown = LRUCache[int, tuple[object, dict[int, Shown]]](_KEPT_FIGHTS)
        self._unsaved: dict[int, Sight] = {}
        """What seats were shown while the store took nothing, as on a full disk."""

    def at(self, now: Moment) -> list[Seat]:
        """The seats that come to this fight when it is played."""
        return self.store.at(now.head)

    def seat(self, now: Moment, members: list[Member], attacks: bool, advice: bool) -> Seat:
        """A new seat, or the very same one if it was asked for before."""
        with self._fights.store.reading():
            for seat in self.at(now):
                same = len(seat.who) == len(members) and set(seat.held(now.scene)) == set(members)
                if same and (seat.attacks, seat.advice) == (attacks, advice):
                    return seat
            who = [Held.of(now.scene, member) for member in members]
            return self.store.add(now.head.watch, who, attacks, advice)

    def _playing(self, head: Head) -> list[Seat]:
        return [seat for seat in self.store.at(head) if seat.fight == head.id]

    def players(self, now: Moment) -> dict[str, set[int]]:
        """For each step of an attack, the ids of those in this fight whose phones can take it."""
        held = [(s, member.id) for s in self._playing(now.head) for member in s.held(now.scene)]
        return {do: {id for seat, id in held if seat.may(do)} for do in ("declare", *STEPS)}

    def shown(self, token: str) -> Shown:
        store = self._fights.store
        with store.reading():
            seat = self.store.with_token(token)
            if seat.fight is None:
                raise NotFound("This seat is in no fight just now. Ask the game master.")
            head = store.head(seat.fight)
            grounds, shown = self._shown.get(head.id, (None, {}))
            if grounds != (head, seats := self._playing(head)):
                shown = self._show(self._fights.moment(head.id), seats)
                self._shown[head.id] = (head, self._playing(head)), shown
            return shown[seat.id]

    def _show(self, now: Moment, seats: list[Seat]) -> dict[int, Shown]:
        """All at once, since most of them see the same, and one commit serves them all."""
        head, scene, *_ = now
        seated, shown, changed = self._fights.seated(head, scene), {}, []
        read: list[Entry] = []
        common = public.view(scene, _noted(self._fights.newest_first(head), read), seated=seated)
        common_text = common.model_dump_json()
        for seat in seats:
            viewer = Viewer(scene, seat)
            held = [member.id for member in viewer.held]
            seen, text = common, common_text
            if public.differs_for(scene, held, read):
                seen = public.view(scene, self._fights.newest_first(head), held, seated)
                text = seen.model_dump_json()
            view = viewer.view(seen)
            text += view.model_dump_json(exclude=set(public.View.model_fields))
            # An attack that looks like the last one is still another, which no late answer fits.
            question = _digest([head.id, viewer.is_asked and self._fights.asked_at(head)])
            sight = _next(self._unsaved.get(seat.id, seat.sight), question, text)
            view.revision = sight.revision
            if view.choice:
                view.choice.number = sight.asked
            shown[seat.id] = Shown(head, viewer, view)
            names = {m.identity: Held(m.identity, m.name, viewer.name(m)) for m in viewer.held}
            who = tuple(names.get(each.identity, each) for each in seat.who)
            if (sight, who) != (seat.sight, seat.who):
                changed.append(seat._replace(sight=sight, who=who))
        self._save(changed)
        return shown

    def _save(self, seats: list[Seat]) -> None:
        self._unsaved |= {seat.id: seat.sight for seat in seats}
        with suppress(StoreError):
            if seats:
                self.store.shown(seats)
            for seat in seats:
                del self._unsaved[seat.id]

    def act(self, token: str, revision: int, sent: object, key: str | None = None) -> bool:
        """Apply a move that was chosen at the seat's `revision`. True if it was applied before."""
        while True:
            head, viewer, view = self.shown(token)
            move = read_move(viewer.scene.encounter.game, sent)
            intent = f"seat {viewer.seat.id}: {_digest([key or revision, move])}"
            if self._fights.applied(intent):
                return True
            if revision != view.revision:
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
            orders = as_it_reaches(viewer.seems, attacker.name, target.name, orders)
            check_size(scene, attacker, target, read_orders(game, orders))
            found = chances(scene, attacker.name, target.name, orders)
        return as_seen(found, viewer.face(scene[target.name]))


def _noted(entries: Iterable[Entry], read: list[Entry]) -> Iterator[Entry]:
    for entry in entries:
        read.append(entry)
        yield entry


def _next(last: Sight, question: str, view: str) -> Sight:
    digest = _digest([question, view])
    if digest == last.digest:
        return last
    revision = last.revision + 1
    return Sight(revision, digest, question, last.asked if question == last.question else revision)


def _digest(value: object) -> str:
    return sha256(json.dumps(value).encode()).hexdigest()[:32]
