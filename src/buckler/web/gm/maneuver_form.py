"""The maneuvers that the attack's form offers in its place, each with its exact chance."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from buckler.engine.exact.odds import Odds, odds
from buckler.errors import BadInput, IllegalMove
from buckler.table.play.ground import as_it_reaches
from buckler.table.scene import Member, Scene


class Offer(NamedTuple):
    maneuver: str
    target: Member
    key: str | None
    odds: Odds | None
    refusal: str = ""


def taken(scene: Scene, maneuver: str, orders: Mapping[str, str]) -> dict[str, str]:
    """The orders for a maneuver: those given for the attack that it has a box for."""
    differs = scene.support.maneuver_orders(maneuver)
    kept = {k: v for k, v in orders.items() if differs.get(f"orders.{k}", {}).get("shown", True)}
    return kept | {"maneuver": maneuver}


def offers(
    scene: Scene, actor: Member, target: Member, orders: Mapping[str, str]
) -> Iterator[Offer]:
    names = actor.name, target.name
    for name in scene.encounter.game.maneuvers:
        key = scene.support.wording.get(f"maneuver.{name}", {}).get("key")
        try:
            given = as_it_reaches(scene.encounter, *names, taken(scene, name, orders))
            found = odds(scene.encounter, *names, **given)
        except (BadInput, IllegalMove) as error:
            yield Offer(name, target, key, None, str(error))
        else:
            yield Offer(name, target, key, found)


def with_one_target(scene: Scene, actor: Member) -> list[Offer]:
    """Those that have only one possible target, and so needn't wait for one to be picked."""
    others = dict.fromkeys(actor.who.related.values())
    found = (offer for other in others for offer in offers(scene, actor, scene[other], {}))
    return [offer for offer in found if offer.odds and offer.odds.attack.only_on]


def ways_in(actor: Member, targets: list[Member]) -> dict[int, str | None]:
    """F6: by id, the maneuver to start from against each whom no attack reaches."""
    fighter = actor.who.fighter
    sheltered = (each for each in targets if each.who.standing < 0 and fighter.defines("way_in"))
    return {each.id: fighter.way_in(actor.who.state).maneuver for each in sheltered}
