"""The SQLite file under the store: opening it, and transactions."""

import json
import secrets
import sqlite3
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from threading import RLock
from typing import Any, TypeVar

from buckler.core.words import printable
from buckler.table.errors import StoreError
from buckler.table.storage.migration import migrate
from buckler.table.storage.schema import APPLICATION_ID, TABLES, VERSION

T = TypeVar("T")

FILE_NAME = "table.sqlite3"
_LOCK_NAME = "table.lock"
_LOCK_SECONDS = 60  # another process may be migrating a large store
_KEPT_ANSWERS = 1_000
_SAME_TABLES_SINCE = 3  # later formats only add to what a store may hold
_PRAGMAS = (
    "journal_mode = WAL",  # so that no reader holds up an action
    "wal_autocheckpoint = 1",  # so that the main file is up to date whenever readers allow
    "synchronous = FULL",
    "fullfsync = ON",  # without which macOS syncs only as far as the drive's cache
    "foreign_keys = ON",
)


class Database:
    def __init__(self, folder: Path) -> None:
        self.path = folder.absolute() / FILE_NAME
        self._lock = RLock()
        with self._guarded("Can't open the store"), ExitStack() as opened:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(mode=0o600)
            self._db = opened.enter_context(_connected(self.path))
            self._turns = opened.enter_context(
                _connected(self.path.with_name(_LOCK_NAME), timeout=_LOCK_SECONDS)
            )
            self._turns.execute("PRAGMA journal_mode = MEMORY")
            with self._alone():
                self._prepare()
            self._opened = opened.pop_all()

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
        if version == VERSION:
            return
        with self._transaction():
            if tables and version < _SAME_TABLES_SINCE:
                migrate(db)
            for statement in TABLES:
                db.execute(statement)
            if not tables:
                db.execute("INSERT INTO settings VALUES ('token', ?)", [new_token()])
            db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            db.execute(f"PRAGMA user_version = {VERSION}")

    def close(self) -> None:
        with self._lock:
            self._opened.close()

    @contextmanager
    def _guarded(self, failure: str) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except (sqlite3.Error, OSError, zlib.error) as error:
            reason = getattr(error, "strerror", None) or error
            raise StoreError(f"{failure}: {reason} ({printable(str(self.path))}).") from error

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """Hold off other processes, by a transaction on an empty database that serves as a lock.

        The store's own locks don't cover setting it up. They also let one process commit while
        another checkpoints, which can corrupt the file in SQLite up to 3.51.2.
        """
        self._turns.execute("BEGIN IMMEDIATE")
        try:
            yield
        finally:
            self._turns.rollback()

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Whatever is read inside this belongs together."""
        with self._guarded("Can't read the store"):
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Whatever is written inside this is committed together."""
        with self._guarded("That could not be saved, so nothing has changed"):
            if self._db.in_transaction:
                yield
                return
            with self._alone(), self._transaction():
                yield

    def _row(self, query: str, *values: object) -> Any:
        with self.reading():
            return self._db.execute(query, values).fetchone()

    def rows(self, query: str, *values: object) -> list[Any]:
        with self.reading():
            return self._db.execute(query, values).fetchall()

    def write(self, statement: str, *rows: Sequence[object]) -> None:
        """Run a statement for each row of values, and commit them together."""
        with self.writing():
            self._db.executemany(statement, rows)

    def once(self, key: str | None, change: Callable[[], T]) -> T:
        """Commit a change that is on no fight's timeline, and give its answer, as plain data.

        A key that comes again gets the first answer, and changes nothing.
        """
        with self.writing():
            if earlier := self._row("SELECT answer FROM answers WHERE key = ?", key):
                answer: T = json.loads(earlier[0])
                return answer
            answer = change()
            if key:
                kept = "INSERT INTO answers VALUES (?, ?)"
                latest = self._db.execute(kept, [key, json.dumps(answer)]).lastrowid or 0
                self._db.execute("DELETE FROM answers WHERE rowid <= ?", [latest - _KEPT_ANSWERS])
            return answer


def _connected(path: Path, timeout: float = 5) -> "closing[sqlite3.Connection]":
    return closing(sqlite3.connect(path, timeout, isolation_level=None, check_same_thread=False))


def new_token() -> str:
    return secrets.token_urlsafe(18)
