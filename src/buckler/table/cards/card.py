"""What is on one combatant's card."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from buckler.core.combatant import Combatant
from buckler.core.encounter import Encounter
from buckler.core.exchange import rating
from buckler.core.words import hint, keyword, plain, quote, spoken
from buckler.errors import BadInput, IllegalMove
from buckler.table.combatants import from_sheet, spelled_out
from buckler.table.support import Condition, TableSupport, Track, listed, shown_own, support_for

MOST_BOXES = 100
"""In one row. A longer track has boxes that stand for several points each."""
_POINTS_A_BOX = (1, 2, 5, 10, 20, 50, 100)


class Box(NamedTuple):
    value: int
    """What the track stands at once this box is ticked."""
    ticked: bool
    critical: bool
    """Whether a part of the body stops working here, or a number that can go lower runs out."""


class Row(NamedTuple):
    """The boxes for something that can be used up."""

    label: str
    now: int
    fresh: int
    points: int
    """What each box stands for. The last may stand for fewer."""
    boxes: tuple[Box, ...]


@dataclass(frozen=True)
class Card:
    who: Combatant
    fresh: Combatant
    """The same combatant unhurt and in the open, for the numbers that hold in any fight."""
    rows: dict[str, list[Row]]
    """By heading."""
    conditions: tuple[Condition, ...]
    notes: str
    """The game master's, which are left off a card that a player may hold."""

    @property
    def facts(self) -> dict[str, Any]:
        return self.fresh.fighter.facts(self.fresh.state)

    @property
    def facts_now(self) -> dict[str, Any]:
        return self.who.fighter.facts(self.who.state)

    @property
    def attacks(self) -> dict[str, str]:
        """Each weapon's dice."""
        fighter = self.fresh.fighter
        made = (fighter.attack(self.fresh.state), *fighter.actions(self.fresh.state))
        found: dict[str, str] = {}
        for attack in made:
            if not attack.maneuver:
                found.setdefault(attack.weapon, attack.summary)
        return found

    @property
    def defenses(self) -> dict[str, str]:
        """What each defense sets against an attack like its own."""
        fighter, state = self.fresh.fighter, self.fresh.state
        options = fighter.menu(state, fighter.attack(state).aim).options
        return {spoken(each.defense): f"{rating(each)} ({each.why})" for each in options}

    def as_json(self) -> dict[str, Any]:
        tracks = [
            {"group": heading, "label": row.label, "now": row.now, "fresh": row.fresh}
            | {"worst": row.boxes[-1].value}
            for heading, rows in self.rows.items()
            for row in rows
        ]
        return {
            "name": self.who.name,
            "side": self.who.side,
            **self.facts,
            "attacks": self.attacks,
            "defenses": self.defenses,
            "tracks": tracks,
            "conditions": [each.name for each in self.conditions],
        }


def cards_of(encounter: Encounter, who: Iterable[str] = ()) -> list[Card]:
    """In the order of listing, for those whom `who` names, or else for everyone."""
    names = [who] if isinstance(who, str) else who
    chosen = {index for name in names for index in _named(encounter, name)}
    if not encounter.combatants:
        raise IllegalMove("There is nobody to make a card for.")
    return [
        _card(encounter, c) for n, c in enumerate(encounter.combatants) if n in chosen or not chosen
    ]


def _named(encounter: Encounter, name: str) -> list[int]:
    everyone = encounter.combatants
    on_side = [n for n, who in enumerate(everyone) if keyword(who.side) == keyword(name)]
    if found := encounter.called(name) or on_side:
        return found
    known = [*encounter.sides, *(who.name for who in everyone)]
    raise BadInput(f"Unknown combatant or side: {quote(name)}. {hint(name, known)}")


def _card(encounter: Encounter, who: Combatant) -> Card:
    support, players = support_for(encounter.game), who.side in encounter.players_sides
    sheet = {k: v for k, v in spelled_out(who.sheet).items() if k not in support.terrain}
    rows: dict[str, list[Row]] = {}
    for heading, row in _rows(support, who):
        rows.setdefault(heading, []).append(row)
    own = [each for each in who.sheet.own_conditions if not (players and each.hidden)]
    conditions = listed(support.suffered(who), (shown_own(each, who.name, players) for each in own))
    fresh = from_sheet(encounter.game, encounter.rules, sheet)
    return Card(who, fresh, rows, conditions, "" if players else who.sheet.notes)


def _rows(support: TableSupport, who: Combatant) -> Iterator[tuple[str, Row]]:
    """Its tracks, and then whatever else the table shows as a gauge."""
    glance, tracks = support.glance(who), support.tracks(who)
    marks = {part.place: part.mark for part in glance.parts}
    for track in tracks:
        group, *part = track.path
        mark = marks.get(track.path[-1]) if track.worst > track.fresh else None
        if track.room:
            yield (plain(group) if part else ""), _row(track, mark)
    drawn = {track.label for track in tracks}
    for gauge in filter(None, (glance.health, *glance.gauges)):
        if gauge.label not in drawn and gauge.full:
            yield "other", _row(Track((), gauge.label, gauge.left, gauge.full), None)


def _row(track: Track, mark: int | None) -> Row:
    needed = math.ceil(track.room / MOST_BOXES)
    points = next((each for each in _POINTS_A_BOX if each >= needed), needed)
    way = 1 if track.worst > track.fresh else -1
    boxes = []
    for number in range(1, math.ceil(track.room / points) + 1):
        lost = min(number * points, track.room)
        value = track.fresh + way * lost
        boxes.append(Box(value, lost <= track.lost, value == mark or track.worst < value == 0))
    return Row(track.label, track.value, track.fresh, points, tuple(boxes))
