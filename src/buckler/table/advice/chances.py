"""Each side's chance to win, step by step. A point is its step's, so undo takes it away."""

import json
from typing import NamedTuple

from buckler.table.advice.questions import Standing
from buckler.table.scene import Scene
from buckler.table.storage.store import Head, Store

_MOST_POINTS = 200


class Point(NamedTuple):
    rounds: float
    """How many have gone by."""
    standing: Standing
    place: int


def rounds(scene: Scene) -> float:
    now = scene.encounter
    to_come = sum(now.combatants[who].takes_turns for who in now.waiting()) + bool(now.turn)
    begun = bool(now.turn and now.turn.attacks_made)
    return now.round - 1 + (len(now.acted) + begun / 2) / max(1, len(now.acted) + to_come)


def keep(store: Store, fight: int, revision: int, scene: Scene, standing: Standing) -> None:
    row = fight, revision, rounds(scene), json.dumps(standing.scores), standing.error
    store.write("INSERT OR REPLACE INTO chances VALUES (?, ?, ?, ?, ?)", row)


def line(store: Store, head: Head) -> list[Point]:
    """Oldest first, and thinned where there are very many."""
    rows = store.rows(
        "SELECT rounds, scores, error, place FROM chances JOIN steps USING (fight, revision) "
        "WHERE fight = ? AND place <= ? ORDER BY place DESC",
        head.id,
        head.place,
    )
    kept = rows[:: 1 + len(rows) // _MOST_POINTS][::-1]
    return [Point(at, Standing(json.loads(s), error), place) for at, s, error, place in kept]
