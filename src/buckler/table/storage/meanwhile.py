"""Edits that are made while an attack or a step waits.

Such an action is one step of the timeline however many answers it takes, so that it is undone
whole. Its last answer puts it after those edits, whose scenes must then show nothing of it.
"""

from typing import Any

from buckler.errors import IllegalMove
from buckler.table.scene.waiting import UNFINISHED

Data = dict[str, Any]


def without(edited: Data, before: Data, waiting: Data) -> Data:
    """A stored scene, less what the action did between `before` and `waiting`.

    An edit of something that the action has changed can't be told apart from it, and is refused.
    """
    old, new = ({each["id"]: each for each in scene["seats"]} for scene in (before, waiting))
    here = {each["id"]: each for each in edited["seats"]}
    members = {
        id: _reverted(here.get(id, {}), old[id], new[id]) for id in new if old[id] != new[id]
    }
    seats = {"seats": list((here | members).values())}
    return _reverted(edited | seats, before | seats, waiting | seats)


def _reverted(edited: Data, before: Data, waiting: Data) -> Data:
    changed = {key for key in (*before, *waiting) if before.get(key) != waiting.get(key)}
    if any(edited.get(key) != waiting.get(key) for key in changed):
        raise IllegalMove(UNFINISHED)
    kept = {key: value for key, value in edited.items() if key not in changed}
    return kept | {key: before[key] for key in changed if key in before}
