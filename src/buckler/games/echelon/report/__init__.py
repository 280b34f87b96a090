"""The report on an Echelon encounter: its design notes, upgrades and tensions."""

from collections.abc import Iterator
from typing import Any

from buckler.core.combatant import Combatant
from buckler.games.echelon.fighter import PASSIVE
from buckler.games.echelon.report.notes import NOTES
from buckler.games.echelon.report.upgrades import next_steps
from buckler.lab.balance.game_report import GameReport, NextStep
from buckler.lab.balance.measures import Measures
from buckler.lab.balance.section import Topic, listed


class EchelonReport(GameReport):
    notes = NOTES
    unmodelled = (
        "Complications: each 1 is shown to the game master, and changes no number.",
        "Talents, other than those that raise a weapon's dice, natural armor and auras.",
        "Magic other than as a weapon, grappling and fear.",
    )

    def upgrades(self, who: Combatant) -> Iterator[NextStep]:
        return next_steps(who)

    def tensions(self, study: Measures) -> Iterator[Topic]:
        wearers = {}
        for who in study.fights.sampled.combatants:
            sheet: Any = study.encounter[who.name].sheet
            if who.defenses and (sheet.armor or sheet.natural_armor):
                wearers[who.name] = PASSIVE in who.defenses
        if wearers:
            idle = listed(name for name, rolled in wearers.items() if not rolled)
            here = f"never rolled for {idle}" if idle else "rolled for all who have any"
            text = (
                "Armor counts only in a passive defense, so it pays when its wearer is outnumbered "
                f"or caught unaware. In the simulated fights it is {here}."
            )
            yield Topic("Armor that is never rolled", [text])
