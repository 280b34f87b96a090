"""The store's tables. docs/storage.md describes them."""

import json
import zlib
from typing import Any

VERSION = 4
APPLICATION_ID = int.from_bytes(b"Bklr")

TABLES = (
    "CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    """CREATE TABLE IF NOT EXISTS fights (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        key TEXT UNIQUE,
        watch TEXT NOT NULL,
        revision INTEGER NOT NULL,
        place INTEGER NOT NULL,
        summary TEXT NOT NULL,
        changed TEXT NOT NULL,
        played INTEGER
    )""",
    """CREATE TABLE IF NOT EXISTS steps (
        fight INTEGER NOT NULL REFERENCES fights ON DELETE CASCADE,
        revision INTEGER NOT NULL,
        place INTEGER,
        at TEXT NOT NULL,
        action TEXT NOT NULL,
        entries TEXT NOT NULL,
        scene BLOB,
        key TEXT,
        PRIMARY KEY (fight, revision),
        UNIQUE (fight, place)
    )""",
    "CREATE INDEX IF NOT EXISTS steps_by_key ON steps (key, fight, revision) WHERE key NOT NULL",
    """CREATE TABLE IF NOT EXISTS members (
        arrival INTEGER PRIMARY KEY AUTOINCREMENT,
        fight INTEGER NOT NULL,
        watch TEXT NOT NULL,
        identity TEXT NOT NULL,
        party INTEGER NOT NULL,
        UNIQUE (fight, identity)
    )""",
    "CREATE INDEX IF NOT EXISTS members_by_identity ON members (identity)",
    "CREATE INDEX IF NOT EXISTS members_by_watch ON members (watch)",
    """CREATE TABLE IF NOT EXISTS players (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        token TEXT NOT NULL UNIQUE,
        watch TEXT NOT NULL,
        who TEXT NOT NULL,
        attacks INTEGER NOT NULL,
        advice INTEGER NOT NULL,
        revision INTEGER NOT NULL DEFAULT -1,
        digest TEXT NOT NULL DEFAULT '',
        question TEXT NOT NULL DEFAULT '',
        asked INTEGER NOT NULL DEFAULT 0
    )""",
    """CREATE TABLE IF NOT EXISTS library (
        id INTEGER NOT NULL,
        revision INTEGER NOT NULL,
        data TEXT NOT NULL,
        PRIMARY KEY (id, revision)
    )""",
    """CREATE TABLE IF NOT EXISTS chances (
        fight INTEGER NOT NULL,
        revision INTEGER NOT NULL,
        rounds REAL NOT NULL,
        scores TEXT NOT NULL,
        error REAL NOT NULL,
        PRIMARY KEY (fight, revision),
        FOREIGN KEY (fight, revision) REFERENCES steps ON DELETE CASCADE
    )""",
    "CREATE TABLE IF NOT EXISTS answers (key TEXT NOT NULL UNIQUE, answer TEXT NOT NULL)",
)


def packed(scene: object) -> bytes:
    return zlib.compress(json.dumps(scene).encode())


def unpacked(scene: bytes) -> Any:
    return json.loads(zlib.decompress(scene))
