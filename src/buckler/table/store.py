"""The SQLite file that keeps every fight. docs/storage.md describes it."""

import json
import secrets
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from threading import RLock
from typing import Any, NamedTuple

from buckler.core.words import printable
from buckler.table.errors import NotFound, Stale, StoreError

FILE_NAME = "table.sqlite3"
VERSION = 2
APPLICATION_ID = int.from_bytes(b"Bklr")

_PRAGMAS = (
    "journal_mode = WAL",  # so that no reader holds up an action
    "wal_autocheckpoint = 1",  # so that the main file is up to date whenever readers allow
    "synchronous = FULL",
    "fullfsync = ON",  # without which macOS syncs only as far as the drive's cache
    "foreign_keys = ON",
)
_SCHEMA = (
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    """CREATE TABLE fights (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        key TEXT UNIQUE,
        watch TEXT NOT NULL,
        revision INTEGER NOT NULL,
        place INTEGER NOT NULL,
        summary TEXT NOT NULL,
        changed TEXT NOT NULL
    )""",
    """CREATE TABLE steps (
        fight INTEGER NOT NULL REFERENCES fights ON DELETE CASCADE,
        revision INTEGER NOT NULL,
        place INTEGER,
        at TEXT NOT NULL,
        action TEXT NOT NULL,
        entries TEXT NOT NULL,
        scene BLOB,
        PRIMARY KEY (fight, revision),
        UNIQUE (fight, place)
    )""",
    f"PRAGMA application_id = {APPLICATION_ID}",
)
_PLAYERS = """CREATE TABLE IF NOT EXISTS players (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    token TEXT NOT NULL UNIQUE,
    watch TEXT NOT NULL,
    who TEXT NOT NULL,
    attacks INTEGER NOT NULL,
    advice INTEGER NOT NULL,
    revision INTEGER NOT NULL DEFAULT -1,
    digest TEXT NOT NULL DEFAULT ''
)"""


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


class Store:
    def __init__(self, folder: Path) -> None:
        self.path = folder.absolute() / FILE_NAME
        self._lock = RLock()
        with self._guarded("Can't open the store"):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(mode=0o600)
            self._db = sqlite3.connect(self.path, isolation_level=None, check_same_thread=False)
            try:
                self._prepare()
            except BaseException:
                self._db.close()
                raise

    def _prepare(self) -> None:
        db = self._db
        application, version, tables = db.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        where = printable(str(self.path))
        if version > VERSION:
            raise StoreError(
                f"{where} is in format {version}, and this Buckler reads up to {VERSION}. "
                "It was left untouched: upgrade Buckler, or give another folder with --data."
            )
        if tables and application != APPLICATION_ID:
            raise StoreError(f"{where} is not Buckler's store. It was left untouched.")
        for pragma in _PRAGMAS:
            db.execute(f"PRAGMA {pragma}")
        if not tables:
            with self._writing():
                for statement in _SCHEMA:
                    db.execute(statement)
                db.execute("INSERT INTO settings VALUES ('token', ?)", [new_token()])
        db.execute(_PLAYERS)
        if version < VERSION:
            # Format 2 only adds to a scene, so `stored.py` reads older scenes as they are.
            db.execute(f"PRAGMA user_version = {VERSION}")

    @property
    def token(self) -> str:
        """The game master's, read afresh since another process may renew it."""
        return str(self._row("SELECT value FROM settings WHERE name = 'token'")[0])

    def close(self) -> None:
        with self._lock:
            self._db.close()

    @contextmanager
    def _guarded(self, failure: str) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except (sqlite3.Error, OSError, zlib.error) as error:
            reason = getattr(error, "strerror", None) or error
            raise StoreError(f"{failure}: {reason} ({printable(str(self.path))}).") from error

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Whatever is read inside this belongs together."""
        with self._guarded("Can't read the store"):
            yield

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self._guarded("That could not be saved, so nothing has changed"), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    def _row(self, query: str, *values: object) -> Any:
        with self.reading():
            return self._db.execute(query, values).fetchone()

    def rows(self, query: str, *values: object) -> list[Any]:
        with self.reading():
            return self._db.execute(query, values).fetchall()

    def write(self, statement: str, *rows: Sequence[object]) -> None:
        """Run a statement for each row of values, and commit them together."""
        with self._writing():
            self._db.executemany(statement, rows)

    def renew_tokens(self) -> None:
        """End every link that was ever handed out."""
        token = new_token()
        with self._writing():
            self._db.execute("UPDATE settings SET value = ? WHERE name = 'token'", [token])
            for (watch,) in self._db.execute("SELECT DISTINCT watch FROM fights").fetchall():
                renewed = [new_token(), watch]
                for table in ("fights", "players"):
                    self._db.execute(f"UPDATE {table} SET watch = ? WHERE watch = ?", renewed)
            for (seat,) in self._db.execute("SELECT id FROM players").fetchall():
                self._db.execute("UPDATE players SET token = ? WHERE id = ?", [new_token(), seat])

    def head(self, fight: int) -> Head:
        if row := self._row("SELECT id, watch, revision, place FROM fights WHERE id = ?", fight):
            return Head(*row)
        raise NotFound(f"There is no fight number {fight}.")

    def watched(self, watch: str) -> int:
        """Of the fights that share a players' link, the one last played; or else the newest."""
        query = "SELECT id, summary FROM fights WHERE watch = ? ORDER BY changed DESC"
        with self.reading():
            rows = self._db.execute(query, [watch]).fetchall()
        if rows:
            begun = (fight for fight, summary in rows if json.loads(summary)["round"])
            return int(next(begun, max(rows)[0]))
        raise NotFound("This link leads to no fight. Ask the game master for the players' link.")

    def summaries(self) -> list[dict[str, Any]]:
        with self.reading():
            rows = self._db.execute("SELECT id, changed, summary FROM fights ORDER BY changed DESC")
            return [{"id": id, "changed": at, **json.loads(summary)} for id, at, summary in rows]

    def step(self, fight: int, revision: int) -> Commit | None:
        row = self._row(f"{_STEPS} AND revision = ?", fight, revision)
        return _step(row) if row else None

    def keyed(self, fight: int, key: str) -> Commit | None:
        query = f"{_STEPS} AND json_extract(action, '$.key') = ? ORDER BY revision DESC"
        row = self._row(query, fight, key)
        return _step(row) if row else None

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
            return json.loads(zlib.decompress(self._row(query, fight, revision)[0]))

    def create(self, record: Record, key: str | None, watch: str | None) -> int:
        """A new fight, or the one that was already made with this key."""
        with self._writing():
            if made := self._row("SELECT id FROM fights WHERE key = ?", key):
                return int(made[0])
            fight = self._db.execute(
                "INSERT INTO fights VALUES (NULL, ?, ?, -1, 0, '', '')", [key, watch or new_token()]
            ).lastrowid
            assert fight
            self._append(fight, 0, 0, record)
            return fight

    def append(self, head: Head, place: int, record: Record) -> None:
        """Commit an action that follows `head` and leaves the fight at `place`."""
        with self._writing():
            self._append(head.id, head.revision + 1, place, record)

    def supersede(self, head: Head, later: Sequence[object], record: Record) -> None:
        """Commit an action in place of an earlier one. The steps between move up a place.

        `later` has their scenes, in order, as they are without the earlier one.
        """
        first = head.place - len(later)
        with self._writing():
            where = "WHERE fight = ? AND place = ?"
            self._db.execute(f"UPDATE steps SET place = NULL {where}", [head.id, first])
            for place, scene in enumerate(later, first):
                moved = [place, _packed(scene), head.id, place + 1]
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
            scene = _packed(record.scene)
            db.execute(
                "UPDATE steps SET place = NULL WHERE fight = ? AND place >= ?", [fight, place]
            )
        action, entries = json.dumps(record.action), json.dumps(record.entries)
        db.execute(
            "INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?)",
            [fight, revision, place if scene else None, now, action, entries, scene],
        )

    def delete(self, fight: int) -> None:
        with self._writing():
            self._db.execute("DELETE FROM fights WHERE id = ?", [self.head(fight).id])
            self._db.execute("DELETE FROM players WHERE watch NOT IN (SELECT watch FROM fights)")


_STEPS = "SELECT revision, place, action, entries FROM steps WHERE fight = ?"


def _packed(scene: object) -> bytes:
    return zlib.compress(json.dumps(scene).encode())


def _step(row: Any) -> Commit:
    return Commit(row[0], row[1], json.loads(row[2]), json.loads(row[3]))


def new_token() -> str:
    return secrets.token_urlsafe(18)
