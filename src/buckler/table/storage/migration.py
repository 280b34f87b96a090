"""From formats 1 and 2 to format 3, in the caller's transaction.

It works on plain data, so that a fight whose game is not installed just now comes through too.
"""

import json
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress
from sqlite3 import Connection
from typing import Any, NamedTuple

from buckler.core.encounter import USUAL_PARTY
from buckler.core.words import keyword
from buckler.errors import BadInput
from buckler.games import find_game
from buckler.table.players.mentions import found_in
from buckler.table.scene.identity import new_identity
from buckler.table.storage.migration_log import in_words
from buckler.table.storage.schema import TABLES, packed, unpacked

Data = dict[str, Any]
_NEW_COLUMNS = (
    ("fights", "played INTEGER"),
    ("steps", "key TEXT"),
    ("players", "question TEXT NOT NULL DEFAULT ''"),
    ("players", "asked INTEGER NOT NULL DEFAULT 0"),
)


class _Identities:
    """One for each group of things that the old store took for the same combatant."""

    def __init__(self) -> None:
        self._same_as: dict[Hashable, Hashable] = {}
        self._given = defaultdict[Hashable, str](new_identity)

    def _first(self, thing: Hashable) -> Hashable:
        while thing in self._same_as:
            thing = self._same_as[thing]
        return thing

    def join(self, one: Hashable, other: Hashable) -> None:
        if (one := self._first(one)) != (other := self._first(other)):
            self._same_as[other] = one

    def of(self, thing: Hashable) -> str:
        return self._given[self._first(thing)]


class _Fight(NamedTuple):
    id: int
    watch: str
    scene: Data
    """As it stands."""
    names: dict[int, set[str]]
    """Each that a combatant has had, by its id."""
    masked: set[int]
    """Those who have ever worn a mask."""


def migrate(db: Connection) -> None:
    tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
    for table, column in _NEW_COLUMNS:
        if table in tables:
            db.execute(f"ALTER TABLE {table} ADD COLUMN {column}")
    for statement in TABLES:
        db.execute(statement)
    db.execute("UPDATE steps SET key = json_extract(action, '$.key')")

    identities = _Identities()
    listed = db.execute("SELECT id, watch, place FROM fights ORDER BY changed").fetchall()
    fights = [_survey(db, identities, *row) for row in listed]
    begun = (fight.id for fight in fights if fight.scene["round"])
    db.executemany("UPDATE fights SET played = ? WHERE id = ?", enumerate(begun, 1))
    seats = db.execute("SELECT id, watch, who FROM players").fetchall()
    held = {seat: list(_held(fights, identities, watch, who)) for seat, watch, who in seats}
    for seat, who in held.items():
        kept = {identities.of(thing): names for thing, *names in who}
        written = json.dumps([[identity, *names] for identity, names in kept.items()])
        db.execute("UPDATE players SET who = ? WHERE id = ?", [written, seat])
    for fight in sorted(fights, key=lambda fight: fight.id):
        _rewrite(db, identities, fight)
    _rewrite_library(db, identities)


def _steps(db: Connection, fight: int) -> Iterator[tuple[int, int | None, str, Data]]:
    """Those with a scene, along the timeline and then off it. One is in memory at a time."""
    listed = "SELECT revision FROM steps WHERE fight = ? AND scene NOT NULL "
    for (revision,) in db.execute(listed + "ORDER BY place IS NULL, place", [fight]).fetchall():
        step = "SELECT place, entries, scene FROM steps WHERE fight = ? AND revision = ?"
        place, entries, scene = db.execute(step, [fight, revision]).fetchone()
        yield revision, place, entries, unpacked(scene)


def _survey(db: Connection, identities: _Identities, id: int, watch: str, at: int) -> _Fight:
    fight = _Fight(id, watch, {}, defaultdict(set), set())
    for _, place, _, scene in _steps(db, id):
        if place is None:
            break
        if place == at:
            fight.scene.update(scene)
        fight.masked.update(wearer for wearer, *_ in scene.get("masks", ()))
        for member in scene["seats"]:
            fight.names[member["id"]].add(member["sheet"]["name"])
            if link := member.get("saved"):
                identities.join(("saved", *link[:2]), (id, member["id"]))
    return fight


def _is_of_party(scene: Data, member: Data) -> bool:
    return "saved" in member or keyword(member["sheet"]["side"]) in map(keyword, scene["party"])


def _known_as(scene: Data, name: str, side: str) -> Data | None:
    """Format 2's seats knew a combatant by its name and side, or else by former ones."""
    now = [(m["sheet"]["name"], m["sheet"]["side"], m) for m in scene["seats"]]
    before = [(*was, m) for m in scene["seats"] for was in m.get("former", ())]
    wanted = keyword(name), keyword(side)
    return next((m for n, s, m in (*now, *before) if (keyword(n), keyword(s)) == wanted), None)


def _held(
    fights: list[_Fight], identities: _Identities, watch: str, who: str
) -> Iterator[tuple[Hashable, str, str]]:
    """Each of a seat's combatants, with its name and its public name.

    In the party, a name meant one person from fight to fight. Among foes it didn't, so the seat
    keeps the one that was last played in view.
    """
    for name, side in json.loads(who):
        found = [
            (fight, member)
            for fight in reversed(fights)
            if fight.watch == watch and (member := _known_as(fight.scene, name, side))
        ]
        if not found:
            yield (watch, name, side), name, name
            continue
        found.sort(key=lambda at: (at[1]["id"] in at[0].scene["hidden"], not at[0].scene["round"]))
        fight, member = found[0]
        for other, namesake in found:
            sides = {keyword(each["sheet"]["side"]) for each in other.scene["seats"]}
            no_party = sides.isdisjoint(map(keyword, other.scene["party"]))
            own = keyword(side) in USUAL_PARTY or "saved" in namesake or no_party
            if own or (_is_of_party(other.scene, namesake) and sides.isdisjoint(USUAL_PARTY)):
                identities.join((fight.id, member["id"]), (other.id, namesake["id"]))
        masks = {id: mask for id, mask, _ in fight.scene.get("masks", ())}
        name = member["sheet"]["name"]
        yield (fight.id, member["id"]), name, masks.get(member["id"], name)


def _kinds(fight: _Fight) -> dict[str, tuple[str, int]]:
    """The names that the table numbered, as far as can be told: their kind has a 1 and a 2."""
    names = {name for names in fight.names.values() for name in names}
    split = ((name, *name.rpartition(" ")[::2]) for name in names)
    return {
        name: (kind, int(number))
        for name, kind, number in split
        if number.isascii() and number.isdecimal() and f"{kind} {int(number)}" == name
        if f"{kind} 2" in names and not names.isdisjoint([kind, f"{kind} 1"])
    }


def _rewrite(db: Connection, identities: _Identities, fight: _Fight) -> None:
    kinds, given = _kinds(fight), defaultdict[int, str](new_identity)
    for id in fight.names:
        if (identity := identities.of((fight.id, id))) not in given.values():
            given[id] = identity
    known = defaultdict[int, dict[str, int]](dict)
    before: list[Data] = []
    for revision, _, entries, scene in _steps(db, fight.id):
        _from_format_1(scene)
        scene["rules"] = {**_formerly(scene["system"]), **scene["rules"]}
        masks = {id: mask for id, mask, _ in scene["masks"]}
        secrets = [name for _, _, names in scene["masks"] for name in names]
        for member in scene["seats"]:
            id, name = member["id"], member["sheet"]["name"]
            member.pop("former", None)
            member["identity"] = given[id]
            if name in kinds:
                member["copy_of"] = kinds[name][0]
            if scene["round"] and id not in scene["hidden"]:
                kind, number = (masks[id], 0) if id in masks else kinds.get(name, (name, 0))
                known[id].pop(kind, None)  # the name in use comes last
                known[id][kind] = number
            # Their words used to be altered for the players, and now go out as they are.
            for own in member.get("own_conditions", ()):
                if found_in(f"{own['name']}. {own.get('note', '')}", secrets):
                    own["hidden"] = True
        scene["masks"] = list(masks.items())
        scene["known"] = [[id, list(names.items())] for id, names in known.items()]
        cast = [*before, *scene["seats"]]
        written = [in_words(entry, cast, fight.masked) for entry in json.loads(entries)]
        db.execute(
            "UPDATE steps SET entries = ?, scene = ? WHERE fight = ? AND revision = ?",
            [json.dumps(written), packed(scene), fight.id, revision],
        )
        before = scene["seats"]
    db.executemany(
        "INSERT INTO members VALUES (NULL, ?, ?, ?, ?)",
        [
            (fight.id, fight.watch, given[member["id"]], _is_of_party(fight.scene, member))
            for member in fight.scene["seats"]
        ],
    )


def _from_format_1(scene: Data) -> None:
    """Its turns went strictly down the order, and its attacks waited only if asked to."""
    order, turn = scene["order"], scene["turn"]
    scene.setdefault("acted", order[: order.index(turn)] if turn else [])
    for field, value in (("delayed", []), ("masks", []), ("together", False)):
        scene.setdefault(field, value)
    if attack := scene["pending"]:
        attack.setdefault("ask", True)
        # It only marked which of the faces were typed.
        marks = enumerate(attack.get("typed", ()))
        attack["typed"] = [attack["faces"][n] if t is True else t or [] for n, t in marks]


def _formerly(system: str) -> Mapping[str, object]:
    """How the releases played what has since become a house rule."""
    with suppress(BadInput):
        return dict(find_game(system).former_rules)
    return {}


def _rewrite_library(db: Connection, identities: _Identities) -> None:
    for id, revision, text in db.execute("SELECT id, revision, data FROM library").fetchall():
        data = json.loads(text)
        data["rules"] = {**_formerly(data["system"]), **data["rules"]}
        for each in data["characters"] * (data["kind"] == "party"):
            each["identity"] = identities.of(("saved", id, each["number"]))
        update = "UPDATE library SET data = ? WHERE id = ? AND revision = ?"
        db.execute(update, [json.dumps(data), id, revision])
