"""Each side's chance to win, step by step. A point is its step's, so undo takes it away."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from buckler.table.advice.questions import Standing
from buckler.table.scene import Scene
from buckler.table.storage.store import Head, Store

_MOST_POINTS = 200
_KEEP = """INSERT INTO chances VALUES (?, ?, ?, ?, ?) ON CONFLICT (fight, revision)
    DO UPDATE SET scores = excluded.scores, error = excluded.error"""
_GAPS = """SELECT 1 FROM steps LEFT JOIN chances USING (fight, revision)
    WHERE fight = ?1 AND scores IS NULL AND place < ?2 AND place >= (
        SELECT coalesce(max(place), 0) FROM steps
        WHERE fight = ?1 AND place <= ?2 AND json_extract(action, '$.do') = 'start'
    ) LIMIT 1"""


class Point(NamedTuple):
    rounds: float
    """How many have gone by."""
    standing: Standing
    place: int


class Line(NamedTuple):
    """What the table shows of the chances."""

    points: Sequence[Point]
    sides: Sequence[str]
    """One of each team. With two teams just one, as the other's line is its mirror image."""
    current: bool
    """Whether the last point is the fight as it stands."""
    has_gaps: bool
    """Whether some earlier steps went by too fast to be given a point."""

    @property
    def rounds(self) -> int:
        return max(3, int(max(point.rounds for point in self.points)) + 1)


def rounds(scene: Scene) -> float:
    now = scene.encounter
    to_come = sum(now.combatants[who].takes_turns for who in now.waiting()) + bool(now.turn)
    begun = bool(now.turn and now.turn.attacks_made)
    return now.round - 1 + (len(now.acted) + begun / 2) / max(1, len(now.acted) + to_come)


def keep(
    store: Store, fight: int, revision: int, scene: Scene, standing: Standing, sharper: bool = False
) -> None:
    """With `sharper`, a point that is there already stays unless this one has less error."""
    row = fight, revision, rounds(scene), json.dumps(standing.scores), standing.error
    store.write(_KEEP + " WHERE excluded.error < error" * sharper, row)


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


def shown(store: Store, head: Head, scene: Scene, latest: object) -> Line | None:
    """`latest` is how the sides stand now, if that is known."""
    points = line(store, head)
    if isinstance(latest, Standing) and scene.encounter.round:
        earlier = [point for point in points if point.place < head.place]
        points = [*earlier, Point(rounds(scene), latest, head.place)]
    if not points:
        return None
    scored, own = points[-1].standing.scores, scene.party_sides
    teams = [[side for side in team if side in scored] for team in scene.encounter.teams]
    sides = [min(team, key=lambda side: side not in own) for team in teams if team]
    if len(sides) == 2:
        sides = [min(sides, key=lambda side: side not in own)]
    has_gaps = bool(store.rows(_GAPS, head.id, head.place))
    return Line(points, sides, points[-1].place == head.place, has_gaps)


def path(points: Sequence[Point], side: str, errors: int = 0) -> str:
    """A side's line, or that so many `errors` above it. A round is 1 wide, and the chart 1 high."""
    found, across = [], 0.0
    for point in points:
        across = max(across, point.rounds)  # reinforcements mustn't turn the line back
        score = point.standing.scores.get(side, 0) + errors * point.standing.error
        found.append(f"{across:.3f},{1 - min(1, max(0, score)):.3f}")
    return " ".join(found)
