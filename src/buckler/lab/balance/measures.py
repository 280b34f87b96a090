"""The measures that a report takes under each set of house rules that it compares."""

from dataclasses import dataclass
from typing import Any

from buckler.core.encounter import Encounter
from buckler.lab.balance.notes import NoteResult
from buckler.lab.outlook import Outlook


@dataclass(frozen=True)
class Measures:
    encounter: Encounter
    fights: Outlook
    notes: list[NoteResult]

    def as_json(self) -> dict[str, Any]:
        return {
            "rules": [rule._asdict() for rule in self.encounter.rules.in_force()],
            "outcome": self.fights.as_json(),
            "notes": [result.as_json() for result in self.notes],
        }
