"""The stand's look-ahead for one attack, as deep as there is time for."""

import json
import time
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from buckler.core.encounter import Encounter
from buckler.engine.exact.stand import Stand
from buckler.errors import TooLarge
from buckler.games import find_game
from buckler.table import limits
from buckler.table.exchanges import on_the_field
from buckler.table.scene import Scene


@lru_cache(maxsize=4)
def _stand(system: str, rules: str, sheet: str) -> Stand:
    """Kept, since it remembers the rules that it has worked out."""
    alone = Encounter.build(find_game(system), [json.loads(sheet)], json.loads(rules))
    return Stand(alone, alone.combatants[0].name)


def look_ahead(
    stored: dict[str, Any], attacker: str, defender: str, rounds: int, orders: dict[str, Any]
) -> dict[str, Any]:
    """Each defense's chance to last `rounds` rounds, or as many as could be worked out."""
    scene = Scene.restored(stored)
    striker, target = on_the_field(scene, attacker), on_the_field(scene, defender)
    stand = _stand(
        stored["system"], json.dumps(stored["rules"]), json.dumps(target.stored["sheet"])
    )
    deadline = time.process_time() + limits.LOOK_AHEAD_SECONDS

    def hurry(done: int, total: int | None) -> None:
        if time.process_time() > deadline:
            raise TooLarge("This fight is too large to look ahead in time.")

    order = [seat.name for seat in scene.in_order if not seat.fled]
    made = scene.attacks_made if striker.id == scene.turn else 0
    found: dict[str, Any] = {}
    for depth in range(1, rounds + 1):
        try:
            advice = stand.advise(
                striker.name,
                depth,
                now=scene.encounter,
                order=order,
                attacks_made=min(made, striker.who.sheet.attacks),
                progress=hurry,
                **orders,
            )
        except TooLarge:
            # Its tables may be half filled, and are as large as they will ever be.
            _stand.cache_clear()
            if not found:
                raise
            break
        found = asdict(advice) | {"defender": target.name}
    return found
