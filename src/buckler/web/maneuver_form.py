"""The maneuvers that the attack's form offers in its place, each with its exact chance."""

from collections.abc import Iterator
from typing import NamedTuple

from buckler.engine.exact.odds import Odds, odds
from buckler.errors import IllegalMove
from buckler.table.scene import Member, Scene


class Offer(NamedTuple):
    maneuver: str
    target: Member
    key: str | None
    odds: Odds | None
    refusal: str = ""


def offers(scene: Scene, actor: Member, target: Member) -> Iterator[Offer]:
    for name in scene.encounter.game.maneuvers:
        key = scene.support.wording.get(f"maneuver.{name}", {}).get("key")
        try:
            found = odds(scene.encounter, actor.name, target.name, maneuver=name)
        except IllegalMove as error:
            yield Offer(name, target, key, None, str(error))
        else:
            yield Offer(name, target, key, found)


def at_holder(scene: Scene, actor: Member) -> list[Offer]:
    """Those that have only one possible target, and so needn't wait for one to be picked."""
    found = offers(scene, actor, scene[actor.who.holder]) if actor.who.holder else ()
    return [offer for offer in found if offer.odds and offer.odds.attack.at_holder]


def ways_in(actor: Member, targets: list[Member]) -> dict[int, str | None]:
    """F6: by id, the maneuver to start from against each whom no attack reaches."""
    fighter = actor.who.fighter
    sheltered = (each for each in targets if each.who.standing < 0 and fighter.defines("way_in"))
    return {each.id: fighter.way_in(actor.who.state).maneuver for each in sheltered}
