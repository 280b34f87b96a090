"""Every fight in one store, and the one way to change them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, takewhile
from random import Random, SystemRandom
from threading import Lock
from typing import Any, NamedTuple

from cachetools import LRUCache

from buckler.core import machine
from buckler.errors import IllegalMove, under
from buckler.table.actions import as_seen, followed_up, read_action
from buckler.table.actions.base import Action, SceneAction
from buckler.table.actions.from_library import LibraryAction
from buckler.table.errors import Stale
from buckler.table.library.library import Library
from buckler.table.log import Entry, Line
from buckler.table.play import choices
from buckler.table.play.best_play import by_best
from buckler.table.play.turns import Played
from buckler.table.players import mentions, public, secret_names
from buckler.table.scene import Scene
from buckler.table.scene.waiting import STEPS
from buckler.table.storage import answers, meanwhile
from buckler.table.storage.seat_store import SeatStore
from buckler.table.storage.store import Commit, Head, Record, Store
from buckler.table.storage.stored import restored, stored

_KEPT_SCENES = 32
_FOR_GROUPS = ("harm", "heal", "condition", "end_condition", "initiative", "add", "bring", "place")
_OPPOSITES = {"undo": "redo", "redo": "undo"}
Asked = dict[str, Any]
"""An action as it was sent, with its key."""


class Moment(NamedTuple):
    """A fight as it stands."""

    head: Head
    scene: Scene
    undo: str | None
    """What undo would take back."""
    redo: str | None


class Receipt(NamedTuple):
    entries: list[Entry]
    repeat: bool
    """The same action had already been applied to that revision."""


class Logged(NamedTuple):
    place: int
    entries: list[Entry]
    key: str | None


class Fights:
    def __init__(self, store: Store, random: Random | None = None) -> None:
        self.store = store
        self.library = Library(store)
        self.seats = SeatStore(store)
        self._random = random or SystemRandom()
        self._acting: defaultdict[int, Lock] = defaultdict(Lock)
        self._scenes = LRUCache[Hashable, Scene](_KEPT_SCENES)
        self.best: Callable[[int, Scene], machine.Answer | None] = lambda fight, scene: None
        """F7's answer to the decision at hand, where it has been worked out."""
        self.changed: Callable[[int], None] = lambda fight: None

    def create(
        self,
        scene: Scene,
        key: str | None = None,
        watch: str | None = None,
        remarks: Sequence[str] = (),
    ) -> int:
        """`remarks` say how it was read, and go in the log for the game master alone."""
        remarks = list(remarks)
        scene = self.library.linked(scene, remarks.append)
        fallen = (who for who in scene.encounter.combatants if who.is_out)
        out = (f"{who.name} is out: {scene.support.why_out(who)}." for who in fallen)
        lines = tuple(Line(text=text) for text in (*remarks, *out, *_giveaways(scene)))
        entry = Entry(text=f"{scene.title} is set up", lines=lines)
        still = replace(scene.encounter, pending=None, queue=())
        calm = replace(scene, encounter=still, typed=(), ask=False)
        record = _record({"do": "create"}, (entry,), None, calm.shown())
        with self.store.writing():
            head = self.store.head(self.store.create(record, key, watch))
            if scene.encounter.busy and not head.revision:
                # An attack that waits is a step of its own, for its answer to replace.
                asks = as_seen(scene, choices.so_far(scene))
                self.store.append(head, 1, _record({"do": "declare"}, (asks,), calm, scene.shown()))
        return head.id

    def moment(self, fight: int) -> Moment:
        with self.store.reading():
            head = self.store.head(fight)
            step, later = (self.store.at_place(fight, head.place + n) for n in (0, 1))
            assert step, "a fight's own place is on its timeline"
            undo = _label(step) if head.place else None
            return Moment(head, self._scene(fight, step), undo, _label(later) if later else None)

    def log(self, head: Head, most: int, before: int | None = None) -> list[Logged]:
        """The latest actions that stand, newest first."""
        last = head.place if before is None else min(head.place, before - 1)
        with self.store.reading():
            steps = islice(self.store.timeline(head.id, last), most)
            return [Logged(s.place or 0, _entries(s), s.action.get("key")) for s in steps]

    def watch(self, token: str) -> public.View:
        """All that the players' link shows."""
        with self.store.reading():
            head, scene, *_ = self.moment(self.store.watched(token))
            return public.view(scene, self.newest_first(head), seated=self.seated(head, scene))

    def seated(self, head: Head, scene: Scene) -> set[int]:
        """The ids of those whose turns in this fight are played from a phone."""
        seats = (seat for seat in self.seats.at(head) if seat.fight == head.id and seat.attacks)
        return {member.id for seat in seats for member in seat.held(scene)}

    def newest_first(self, head: Head) -> Iterator[Entry]:
        """Read it inside `store.reading`."""
        for step in self.store.timeline(head.id, head.place):
            yield from reversed(_entries(step))

    def act(self, fight: int, revision: int, sent: object, key: str | None = None) -> Receipt:
        """Apply an action that was chosen at `revision`. It is on disk when this returns.

        With a `key` it is known again at any revision, and told from one that looks the same.
        """
        with self._acting[fight]:
            head, scene, *_ = self.moment(fight)
            with under("action"):
                action = read_action(scene.encounter.game, sent)
            asked = action.written() | ({"key": key} if key else {})
            if key:
                _, earlier = self.store.keyed(key, fight) or (fight, None)
            else:
                earlier = self.store.step(fight, revision + 1)
            if earlier and earlier.action == asked and self._stands(head, earlier):
                return Receipt(_entries(earlier), repeat=True)
            if revision != head.revision:
                raise Stale
            if isinstance(action, LibraryAction):
                with self.store.writing():
                    applied = action.apply(scene, self._random, self.library, fight)
                    return self._commit(head, scene, action, asked, applied)
            if isinstance(action, SceneAction):
                play = partial(action.apply, random=self._random)
                applied = by_best(scene, play, partial(self.best, fight))
                return self._commit(head, scene, action, asked, applied)
            return self._travel(head, scene, asked, back=action.do == "undo")

    def _commit(
        self, head: Head, scene: Scene, action: Action, asked: Asked, applied: Played
    ) -> Receipt:
        after, entries = followed_up(scene, action, applied, self._random)
        done: list[Entry] = []
        if action.do in STEPS and (question := self._question(head)):
            done = [entry for entry in _entries(question) if not entry.waits]
            if scene.encounter.pending:
                # A seat that was asked for its defense is told how the attack ends.
                waited = next(entry for entry in _entries(question) if entry.waits)
                entries = (
                    entries[0].model_copy(update={"known_to": waited.known_to}),
                    *entries[1:],
                )
        elif scene.encounter.busy:
            self._without_question(head, [after])  # it refuses an edit that can't be kept apart
        record, place = _record(asked, (*done, *entries), scene, after), head.place
        record = self._with_answers(record, head, after, goes_on=action.do in STEPS)
        with self.store.writing():
            if action.do in STEPS:
                # An answer takes the place of its question, so that an attack is one step.
                self.store.supersede(head, self._meanwhile(head), record)
            else:
                place += 1
                self.store.append(head, place, record)
            self.library.follow(head.id, scene, after)
        self._keep((head.id, head.revision + 1, place), replace(after, answered=()))
        self.changed(head.id)
        return Receipt(list(entries), repeat=False)

    def _with_answers(self, record: Record, head: Head, after: Scene, goes_on: bool) -> Record:
        """A step keeps its answers for the review, with those of a question that it replaces."""
        question = self._question(head) if goes_on else None
        earlier = self.store.scene(head.id, question.revision).get("answers") if question else []
        if earlier is None:  # an older store's question, so all must be read from the log
            return record
        given = [*earlier, *answers.written(after, after.answered)]
        return record._replace(scene=stored(after) | {"answers": given})

    def applied(self, key: str) -> bool:
        """Whether an action with this key was applied in any fight, and is not taken back."""
        with self.store.reading():
            found = self.store.keyed(key)
            return found is not None and self._stands(self.store.head(found[0]), found[1])

    def asked_at(self, head: Head) -> int | None:
        """The revision that left the attack under way waiting as it is."""
        question = self._question(head)
        return question.revision if question else None

    def _question(self, head: Head) -> Commit | None:
        with self.store.reading():
            return next(filter(_asks, self.store.timeline(head.id, head.place)), None)

    def _stands(self, head: Head, step: Commit) -> bool:
        """Whether what a step did has not been taken back."""
        if step.place is not None:
            return step.place <= head.place
        later = self.store.since(head.id, step.revision)
        if opposite := _OPPOSITES.get(step.action["do"]):
            return all(other.action["do"] != opposite for other in later)
        ending = next((other for other in later if other.action["do"] in (*STEPS, "undo")), None)
        answered = ending if _asks(step) and ending and ending.action["do"] in STEPS else None
        return answered is not None and self._stands(head, answered)

    def _meanwhile(self, head: Head) -> list[object]:
        """The scenes since an attack began to wait, as they are without it."""
        with self.store.reading():
            steps = takewhile(lambda s: not _asks(s), self.store.timeline(head.id, head.place))
            scenes = [self._scene(head.id, step) for step in list(steps)]
        return self._without_question(head, scenes[::-1]) if scenes else []

    def _without_question(self, head: Head, scenes: Sequence[Scene]) -> list[object]:
        question = self._question(head)
        earlier = question and self.store.at_place(head.id, (question.place or 0) - 1)
        assert question and earlier, "whatever waits began with a step of its own"
        before, waiting = (stored(self._scene(head.id, step)) for step in (earlier, question))
        return [meanwhile.without(stored(scene), before, waiting) for scene in scenes]

    def _travel(self, head: Head, scene: Scene, asked: Asked, back: bool) -> Receipt:
        place = head.place + (-1 if back else 1)
        arrival, crossed = (self.store.at_place(head.id, p) for p in (place, place + back))
        if not arrival or not crossed:
            raise IllegalMove(f"There is nothing to {'undo' if back else 'redo'}.")
        after = self._scene(head.id, arrival)
        with self.store.writing():
            saves = crossed.action["do"] == "save"
            left = self.library.travelled(head.id, crossed.revision, back) if saves else []
            text = f"{'Undone' if back else 'Redone'}: {_label(crossed)}"
            entry = Entry(text=text, lines=tuple(Line(text=each) for each in left))
            record = _record(asked, (entry,), scene, after)._replace(scene=None)
            played = _is_played(_entries(crossed), scene, after)
            self.store.append(head, place, record._replace(played=played))
            self.library.follow(head.id, scene, after)
        self.changed(head.id)
        return Receipt([entry], repeat=False)

    def _scene(self, fight: int, step: Commit) -> Scene:
        # A step's scene changes only when its place does.
        key = fight, step.revision, step.place
        with self.store.reading():  # its lock guards the cache too
            scene = self._scenes.get(key)
        if scene is None:
            scene = restored(self.store.scene(fight, step.revision))
            self._keep(key, scene)
        return scene

    def _keep(self, key: Hashable, scene: Scene) -> None:
        with self.store.reading():
            self._scenes[key] = scene


def _giveaways(scene: Scene) -> Iterator[str]:
    names = secret_names.secret_names(scene)
    for member in scene.members:
        for own in secret_names.telling(member, names):
            yield f"The players can read {member.name}’s {own.name}, which holds a secret name."
    for place in scene.encounter.places:
        if mentions.found_in(place, names):
            yield f"The players can read the name of the place {place}, which holds a secret name."


def _record(action: Asked, entries: Sequence[Entry], before: Scene | None, scene: Scene) -> Record:
    summary: dict[str, Any] = {
        "title": scene.title,
        "system": scene.encounter.game.name,
        "round": scene.encounter.round,
        "combatants": [member.name for member in scene.members],
        "verdict": scene.verdict,
    }
    written = [entry.model_dump(exclude_defaults=True) for entry in entries]
    members = _members(scene)
    return Record(
        action,
        written,
        stored(scene),
        summary,
        action.get("key"),
        None if before and _members(before) == members else members,
        action["do"] == "show" or _is_played(entries, before, scene),
    )


def _members(scene: Scene) -> dict[str, bool]:
    own = scene.own_sides
    return {m.identity: bool(m.saved) or m.who.side in own for m in scene.members}


def _is_played(entries: Sequence[Entry], before: Scene | None, after: Scene) -> bool | None:
    """As for `Record.played`. Secret steps move nobody, nor does tidying up a finished fight."""
    if not after.encounter.round:
        return False
    if before and before.verdict and after.verdict:
        return None
    return (
        not before
        or any(entry.words or entry.told or entry.kind == "turn" for entry in entries)
        or None
    )


def _entries(step: Commit) -> list[Entry]:
    return [Entry.model_validate(entry) for entry in step.entries]


def _asks(step: Commit) -> bool:
    return any(entry.waits for entry in _entries(step))


def _label(step: Commit) -> str:
    """What a step did: its first entry or, where it did the same to a group, all of theirs."""
    many = step.action["do"] in _FOR_GROUPS
    told = takewhile(lambda entry: "kind" not in entry, step.entries[1:] if many else ())
    return "; ".join(entry["text"] for entry in (step.entries[0], *told))
