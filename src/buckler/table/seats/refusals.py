"""What a seat is told when the rules refuse its move."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from random import Random
from typing import Any

from buckler.core.exchange import read_orders
from buckler.errors import BucklerError, IllegalMove, TooLarge
from buckler.table.actions import read_action
from buckler.table.actions.base import SceneAction
from buckler.table.players.faces import under_faces
from buckler.table.seats.view import Viewer


@contextmanager
def in_faces(viewer: Viewer, action: Mapping[str, Any]) -> Iterator[None]:
    """The rules use real names, so a refused move is put to them again with faces in their place.

    Bad input is left alone, since it only quotes what was sent and what is the seat's own.
    """
    try:
        yield
    except (IllegalMove, TooLarge):
        raise _refusal(viewer, action) from None


def _refusal(viewer: Viewer, action: Mapping[str, Any]) -> BucklerError:
    scene = viewer.scene
    two = {role: scene[action[role]] for role in ("attacker", "defender") if role in action}
    involved = {*viewer.in_view, *two.values(), viewer.wait and viewer.wait.attacker}
    scene = scene.keeping([n for n, member in enumerate(scene.members) if member in involved])
    scene, names = under_faces(scene, viewer.cast), {r: viewer.name(m) for r, m in two.items()}
    move = read_action(scene.encounter.game, {**action, **names})
    assert isinstance(move, SceneAction), "a seat can neither undo nor use the library"
    try:
        if not (two and _has_secret_reason(viewer, action)):
            move.apply(scene, Random())
    except (IllegalMove, TooLarge) as refusal:
        return refusal
    return IllegalMove("That can't be done here. Ask the game master.")


def _has_secret_reason(viewer: Viewer, action: Mapping[str, Any]) -> bool:
    """Whether the target's own sheet, such as an immunity, is what bars this attack."""
    scene = viewer.scene
    attacker, target = (scene[action[role]].who for role in ("attacker", "defender"))
    orders = read_orders(scene.encounter.game, action.get("orders", {}))
    aim = attacker.fighter.attack(attacker.state, orders).aim
    return target.fighter.shelter(target.state, aim) != scene.support.seen_shelter(target, aim)
