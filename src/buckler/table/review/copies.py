"""Playing on from an earlier moment, in a copy of the fight."""

from dataclasses import replace

from buckler import limits
from buckler.errors import BadInput
from buckler.table.fights import Fights
from buckler.table.scene.identity import new_identity
from buckler.table.storage.stored import restored


def play_on(fights: Fights, fight: int, place: int, key: str | None = None) -> int:
    """Start a new fight as this one stood at a place in its log, and give its number.

    Those in it have new identities. So no saved party takes their wounds, and neither the players'
    link nor a seat follows them there.
    """
    with fights.store.reading():
        head = fights.store.head(fight)
        step = fights.store.at_place(fight, place) if place <= head.place else None
        if not step:
            raise BadInput(f"The log of this fight has places 0 to {head.place}.", "place")
        scene = restored(fights.store.scene(fight, step.revision))
    strangers = (replace(member, identity=new_identity(), saved=None) for member in scene.members)
    when = f"round {scene.encounter.round}" if scene.encounter.round else "the start"
    ending = f", from {when}"
    title = scene.title[: limits.NAME_LENGTH - len(ending)] + ending
    remark = f"This is a copy of {scene.title}. Nothing here changes that fight or a saved party."
    return fights.create(replace(scene.with_members(*strangers), title=title), key, None, [remark])
