"""What lasts longest against one attack: the stand, as deep as there is time for."""

import json
import time
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from buckler.core.encounter import Encounter
from buckler.core.game import Game
from buckler.core.rules import HouseRules
from buckler.engine.exact.stand import Stand
from buckler.errors import TooLarge
from buckler.table import limits
from buckler.table.combatants import spelled_out


@lru_cache(maxsize=4)
def _stand(game: Game, rules: HouseRules, sheet: str) -> Stand:
    """Kept, since it remembers the rules that it has worked out."""
    alone = Encounter.build(game, [json.loads(sheet)], rules)
    return Stand(alone, alone.combatants[0].name)


def look_ahead(
    now: Encounter, attacker: str, defender: str, rounds: int, **orders: Any
) -> dict[str, Any]:
    """Each defense's chance to last `rounds` rounds, or as many as could be worked out."""
    target = now[defender]
    stand = _stand(now.game, now.rules, json.dumps(spelled_out(target.sheet)))
    deadline = time.process_time() + limits.LOOK_AHEAD_SECONDS

    def hurry(done: int, total: int | None) -> None:
        if time.process_time() > deadline:
            raise TooLarge("This fight is too large to look ahead in time.")

    order = None if now.round else [who.name for who in now.combatants]
    found: dict[str, Any] = {}
    for depth in range(1, rounds + 1):
        try:
            advice = stand.advise(attacker, depth, now=now, order=order, progress=hurry, **orders)
        except TooLarge:
            # Its tables may be half filled, and are as large as they will ever be.
            _stand.cache_clear()
            if not found:
                raise
            break
        found = asdict(advice) | {"defender": target.name}
    return found
