"""Where a fight comes from: an encounter, an uploaded file, or the survivors of another."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from buckler import limits
from buckler.core.encounter import Encounter
from buckler.core.words import keyword, printable
from buckler.errors import BadInput
from buckler.table.games import kit_for
from buckler.table.muster import in_state, muster, state_of
from buckler.table.scene import Scene, Seat


def title_for(file: str) -> str:
    words = " ".join(printable(PurePath(file).stem).replace("_", " ").split())
    return (words[:1].upper() + words[1:])[: limits.NAME_LENGTH] or "New fight"


def opening(title: str, encounter: Encounter) -> Scene:
    kit_for(encounter.game)
    scene = Scene(title, encounter.game, encounter.rules)
    for who in encounter.combatants:
        scene = scene.joined_by(who)
    return scene


def survivors(scene: Scene) -> list[Seat]:
    """Those who go on unless told otherwise: the players' side, or else everyone, still up."""
    standing = [seat for seat in scene.seats if not seat.who.is_out]
    return [seat for seat in standing if seat.who.side in scene.party_sides] or standing


def sequel(title: str, old: Scene, carried: Sequence[Seat], ahead: Encounter | None) -> Scene:
    """A new fight for some of an old one, as hurt as they are. They replace their namesakes."""
    if ahead and ahead.game is not old.game:
        raise BadInput(f"Survivors of {old.game.title} can't join a fight in {ahead.game.title}.")
    rules = ahead.rules.written() if ahead else {}
    scene = Scene(title, old.game, old.game.rules.read(old.rules.written() | rules))
    for seat in carried:
        sheet = {k: v for k, v in seat.stored["sheet"].items() if k not in old.kit.terrain}
        fresh = muster(old.game, old.rules, sheet)
        rested = in_state(fresh, old.kit.fit(fresh, old.kit.lasting(state_of(seat.who))))
        scene = scene.joined_by(rested, hidden=seat.id in old.hidden)
    names = {keyword(seat.name) for seat in carried}
    for who in ahead.combatants if ahead else ():
        if keyword(who.name) not in names:
            scene = scene.joined_by(who)
    return replace(scene, party=old.party)
