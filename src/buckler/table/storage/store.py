"""Every fight's steps, and the players' links that follow them. docs/storage.md describes it."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_data_path

from buckler.table.errors import NotFound, Stale
from buckler.table.storage.database import FILE_NAME, Database, new_token
from buckler.table.storage.schema import VERSION, packed, unpacked

__all__ = ["FILE_NAME", "VERSION", "Commit", "Head", "Record", "Store", "new_token", "usual_folder"]

_STEPS = "SELECT revision, place, action, entries FROM steps WHERE fight = ?"
# A link shows its own fights, and any that one of their party has come to since.
_WATCHED = """SELECT id FROM fights WHERE watch = ?1 OR id IN (
    SELECT later.fight FROM members AS own JOIN members AS later USING (identity)
    WHERE own.watch = ?1 AND own.party AND later.party AND later.arrival > own.arrival
) ORDER BY played DESC, id DESC"""
_ENDED_SEATS = """DELETE FROM players WHERE watch NOT IN (SELECT watch FROM fights) AND NOT EXISTS (
    SELECT 1 FROM (SELECT json_extract(value, '$[0]') AS held FROM json_each(players.who))
    WHERE held IN (SELECT identity FROM members JOIN fights ON id = fight)
    OR EXISTS (SELECT 1 FROM library WHERE instr(data, held))
)"""


def usual_folder() -> Path:
    return user_data_path("buckler", appauthor=False)


class Head(NamedTuple):
    """Where a fight stands."""

    id: int
    watch: str
    """The token in the players' link."""
    revision: int
    """How many actions it has had, undo and redo among them."""
    place: int
    """How far along its timeline it is. Undo steps back."""


class Commit(NamedTuple):
    """An action as it was committed."""

    revision: int
    place: int | None
    action: Any
    entries: Any


class Record(NamedTuple):
    """An action to commit. Undo and redo have no scene of their own."""

    action: object
    entries: object
    scene: object | None
    summary: object
    key: str | None = None
    members: Mapping[str, bool] | None = None
    """If they have changed: each one's identity, and whether it is of the players' party."""
    played: bool | None = None
    """True brings the players to this fight. False says that it has not started."""


class Store(Database):
    @property
    def token(self) -> str:
        """The game master's, read afresh since another process may renew it."""
        return str(self._row("SELECT value FROM settings WHERE name = 'token'")[0])

    def renew_tokens(self) -> None:
        """End every link that was ever handed out."""
        token = new_token()
        with self.writing():
            self._db.execute("UPDATE settings SET value = ? WHERE name = 'token'", [token])
            for (watch,) in self.rows("SELECT watch FROM fights UNION SELECT watch FROM members"):
                renewed = [new_token(), watch]
                for table in ("fights", "players", "members"):
                    self._db.execute(f"UPDATE {table} SET watch = ? WHERE watch = ?", renewed)
            for (seat,) in self._db.execute("SELECT id FROM players").fetchall():
                self._db.execute("UPDATE players SET token = ? WHERE id = ?", [new_token(), seat])

    def head(self, fight: int) -> Head:
        if row := self._row("SELECT id, watch, revision, place FROM fights WHERE id = ?", fight):
            return Head(*row)
        raise NotFound(f"There is no fight number {fight}.")

    def watched(self, watch: str) -> int:
        """Of the fights that a players' link follows, the one last played; or else the newest."""
        if row := self._row(_WATCHED, watch):
            return int(row[0])
        raise NotFound("This link leads to no fight. Ask the game master for the players' link.")

    def summaries(self) -> list[dict[str, Any]]:
        with self.reading():
            rows = self._db.execute("SELECT id, changed, summary FROM fights ORDER BY changed DESC")
            return [{"id": id, "changed": at, **json.loads(summary)} for id, at, summary in rows]

    def step(self, fight: int, revision: int) -> Commit | None:
        row = self._row(f"{_STEPS} AND revision = ?", fight, revision)
        return _step(row) if row else None

    def keyed(self, key: str, fight: int | None = None) -> tuple[int, Commit] | None:
        """The latest step that was sent with this key, and its fight."""
        query = (
            "SELECT revision, place, action, entries, fight FROM steps "
            "WHERE key = ? AND fight = coalesce(?, fight) ORDER BY rowid DESC"
        )
        row = self._row(query, key, fight)
        return (row[-1], _step(row)) if row else None

    def since(self, fight: int, revision: int) -> list[Commit]:
        """Every step after this one, whether or not it stands."""
        with self.reading():
            query = f"{_STEPS} AND revision > ? ORDER BY revision"
            return list(map(_step, self._db.execute(query, (fight, revision))))

    def timeline(self, fight: int, place: int) -> Iterator[Commit]:
        """The steps that stand, from this place back to the first. Read it inside `reading`."""
        query = f"{_STEPS} AND place <= ? ORDER BY place DESC"
        with closing(self._db.execute(query, (fight, place))) as rows:
            yield from map(_step, rows)

    def at_place(self, fight: int, place: int) -> Commit | None:
        row = self._row(f"{_STEPS} AND place = ?", fight, place)
        return _step(row) if row else None

    def scene(self, fight: int, revision: int) -> Any:
        with self.reading():
            query = "SELECT scene FROM steps WHERE fight = ? AND revision = ?"
            return unpacked(self._row(query, fight, revision)[0])

    def create(self, record: Record, key: str | None, watch: str | None) -> int:
        """A new fight, or the one that was already made with this key."""
        with self.writing():
            if made := self._row("SELECT id FROM fights WHERE key = ?", key):
                return int(made[0])
            fight = self._db.execute(
                "INSERT INTO fights VALUES (NULL, ?, ?, -1, 0, '', '', NULL)",
                [key, watch or new_token()],
            ).lastrowid
            assert fight
            self._append(fight, 0, 0, record)
            return fight

    def append(self, head: Head, place: int, record: Record) -> None:
        """Commit an action that follows `head` and leaves the fight at `place`."""
        with self.writing():
            self._append(head.id, head.revision + 1, place, record)

    def supersede(self, head: Head, later: Sequence[object], record: Record) -> None:
        """Commit an action in place of an earlier one. The steps between move up a place.

        `later` has their scenes, in order, as they are without the earlier one.
        """
        first = head.place - len(later)
        with self.writing():
            where = "WHERE fight = ? AND place = ?"
            self._db.execute(f"UPDATE steps SET place = NULL {where}", [head.id, first])
            for place, scene in enumerate(later, first):
                moved = [place, packed(scene), head.id, place + 1]
                self._db.execute(f"UPDATE steps SET place = ?, scene = ? {where}", moved)
            self._append(head.id, head.revision + 1, head.place, record)

    def _append(self, fight: int, revision: int, place: int, record: Record) -> None:
        db, now = self._db, datetime.now(UTC).isoformat(timespec="microseconds")
        moved = db.execute(
            "UPDATE fights SET revision = ?, place = ?, summary = ?, changed = ? "
            "WHERE id = ? AND revision = ?",
            [revision, place, json.dumps(record.summary), now, fight, revision - 1],
        )
        if not moved.rowcount:
            raise Stale
        scene = None
        if record.scene is not None:
            scene = packed(record.scene)
            db.execute(
                "UPDATE steps SET place = NULL WHERE fight = ? AND place >= ?", [fight, place]
            )
        action, entries = json.dumps(record.action), json.dumps(record.entries)
        db.execute(
            "INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            [fight, revision, place if scene else None, now, action, entries, scene, record.key],
        )
        if record.played is not None:
            latest = "(SELECT coalesce(max(played), 0) + 1 FROM fights)"
            played = f"UPDATE fights SET played = CASE WHEN ? THEN {latest} END WHERE id = ?"
            db.execute(played, [record.played, fight])
        if record.members is not None:
            self._list(self.head(fight), record.members)

    def _list(self, head: Head, members: Mapping[str, bool]) -> None:
        self._db.execute(
            "DELETE FROM members "
            "WHERE fight = ? AND identity NOT IN (SELECT key FROM json_each(?))",
            [head.id, json.dumps(members)],
        )
        self._db.executemany(
            "INSERT INTO members VALUES (NULL, ?, ?, ?, ?) "
            "ON CONFLICT (fight, identity) DO UPDATE SET party = excluded.party",
            [(head.id, head.watch, *member) for member in members.items()],
        )

    def delete(self, fight: int) -> None:
        """Its party stays listed, so that the players' link goes on following them."""
        with self.writing():
            self._db.execute("DELETE FROM fights WHERE id = ?", [self.head(fight).id])
            self._db.execute("DELETE FROM members WHERE fight = ? AND NOT party", [fight])
            self._db.execute(_ENDED_SEATS)


def _step(row: Any) -> Commit:
    return Commit(row[0], row[1], json.loads(row[2]), json.loads(row[3]))
