"""The answers of a step that was stored before steps kept them.

They are read from its log. The dice are there as they fell. Each choice is the legal one whose
words in the log would be most like those that are there. Whatever this gets wrong ends in another
scene than the stored one, and the review puts that difference down to the game master.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from typing import Any

from buckler.core import machine
from buckler.core.encounter import Encounter
from buckler.core.exchange import doing
from buckler.core.words import plain, spoken
from buckler.errors import BucklerError
from buckler.table.log import Entry
from buckler.table.scene import Scene

Data = Mapping[str, Any]
_ATTACKS = ("hit", "miss", "declared", "rolled")


def answers(
    before: Scene, action: Data, entries: Sequence[Entry], after: Scene, declared: Data | None
) -> list[machine.Answer]:
    """`declared` is the attack that the action went on with, if any, as a stored scene has it."""
    reader = _Reader(before)
    stored = after.encounter.pending and after.encounter.pending.orders.written()
    orders = stored or (declared or action).get("orders", {})
    if "maneuver" in action:
        orders = {**orders, "maneuver": action["maneuver"]}
    with suppress(BucklerError):
        for entry in entries:
            if entry.kind in _ATTACKS:
                reader.attack(entry, orders, any_orders=action["do"] == "auto")
        reader.turns(action["do"], entries, after.encounter)
    return reader.answers


def _likeness(one: str, other: str) -> float:
    return 1.0 if one == other else SequenceMatcher(None, one, other).ratio()


class _Reader:
    def __init__(self, scene: Scene) -> None:
        self._now, self._ids = scene.encounter, [member.id for member in scene.members]
        self.answers: list[machine.Answer] = []

    def _give(self, answer: machine.Answer) -> machine.Decision:
        self._now = machine.apply(self._now, answer)[0]
        self.answers.append(answer)
        return machine.decision(self._now)

    def attack(self, entry: Entry, orders: Data, any_orders: bool) -> None:
        """With `any_orders`, tactics chose them and the action doesn't say."""
        lines = [line.text for line in entry.lines]
        fits = dict(self._declarations(entry, orders, any_orders))
        asked = self._give(fits[max(fits)]) if fits else None
        if isinstance(asked, machine.ChooseDefense):
            named = (
                option.defense
                for option in asked.menu.options
                for words in (plain, spoken)  # the log has had both spellings
                if any(line.startswith(f"defense: {words(option.defense)},") for line in lines)
            )
            asked = self._give(machine.Defend(defense)) if (defense := next(named, None)) else None
        faces = [line.faces for line in entry.lines if line.dice]
        if isinstance(asked, machine.RollDice) and entry.kind != "declared":
            asked = self._give(machine.Rolls(faces))
        while isinstance(asked, machine.ChooseEffect) and entry.kind != "rolled":
            asked = self._give(machine.Pick(self._picked(self._now, lines)[1]))

    def _declarations(
        self, entry: Entry, orders: Data, any_orders: bool
    ) -> Iterator[tuple[tuple[float, int], machine.Declare]]:
        """Each that is legal, with how well it fits. Of equals, the first fits best."""
        attacker, defender = (self._ids.index(id) for id in entry.who[:2])
        who, target = self._now.combatants[attacker], self._now.combatants[defender]
        others = [dict(a.orders) for a in who.fighter.actions(who.state)] if any_orders else []
        for number, each in enumerate([orders, *others]):
            declare = machine.Declare(defender, each, attacker)
            with suppress(BucklerError):
                attack = machine.attack_under_way(machine.apply(self._now, declare)[0])
                named = entry.text.startswith(doing(who.name, target.name, attack))
                fit = named + _likeness(attack.summary, entry.lines[0].text)
                yield (fit, -number), declare
                if fit == 2:
                    return

    def _picked(self, now: Encounter, lines: Sequence[str]) -> tuple[float, str]:
        """The answer to an open choice that fits the log best, after how well it does."""
        asked, fits = machine.decision(now), []
        assert isinstance(asked, machine.ChooseEffect)
        for answer in dict.fromkeys([asked.choice.answer, *asked.choice.answers]):
            then = machine.apply(now, machine.Pick(answer))[0]
            if then.pending:
                fits.append((self._picked(then, lines)[0], answer))
            else:
                steps = machine.preview(now, answer).steps
                each = [max(_likeness(step.text, line) for line in lines) for step in steps]
                fits.append((sum(each) / max(1, len(each)), answer))
        return max(fits, key=lambda fit: fit[0])

    def turns(self, do: str, entries: Sequence[Entry], after: Encounter) -> None:
        """What came after any attacks."""
        if do == "delay" and self._now.turn:
            self._give(machine.Delay(dict(after.awaited).get(self._now.turn.who)))
        elif do == "give_turn" and after.turn:
            self._give(machine.EndTurn(after.turn.who))
        elif do == "next" or (do == "auto" and any(entry.kind == "turn" for entry in entries)):
            self._give(machine.EndTurn())
        asked = machine.decision(self._now)
        if isinstance(asked, machine.RollInitiative) and do in ("start", "next", "auto"):
            self._give(machine.Start({who: -after.order.index(who) for who in asked.who}))
