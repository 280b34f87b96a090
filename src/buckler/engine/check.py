"""How an encounter was read."""

from typing import Any

from buckler.core import layout
from buckler.core.encounter import Encounter


def check(encounter: Encounter) -> dict[str, Any]:
    """The rules in force and each combatant's pools, DCs and state, as plain data."""
    return {
        "system": encounter.game.name,
        "rules": {rule.name: rule.value for rule in encounter.rules.in_force()},
        **layout.written(encounter),
        "combatants": [
            {
                "name": who.name,
                "side": who.side,
                **({"at": who.at} if who.at else {}),
                **who.fighter.facts(who.state),
                "initiative": who.sheet.initiative,
                "attacks": who.sheet.attacks,
                "tactics": who.sheet.tactics.model_dump(mode="json", exclude_none=True),
                "state": who.describe(),
                **({"notes": who.sheet.notes} if who.sheet.notes else {}),
            }
            for who in encounter.combatants
        ],
    }
