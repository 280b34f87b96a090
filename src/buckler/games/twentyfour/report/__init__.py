"""The report on a 24-System encounter: its design notes, upgrades and tensions."""

from collections.abc import Iterator

from buckler.core.combatant import Combatant
from buckler.games.twentyfour.report.notes import NOTES
from buckler.games.twentyfour.report.upgrades import next_steps
from buckler.lab.balance.game_report import GameReport, NextStep
from buckler.lab.balance.measures import Measures
from buckler.lab.balance.section import Topic, listed


class TwentyFourReport(GameReport):
    notes = NOTES
    unmodelled = ("Fear and magic.",)

    def upgrades(self, who: Combatant) -> Iterator[NextStep]:
        return next_steps(who)

    def bans(self, who: Combatant) -> dict[str, list[str]]:
        single = {kind: [kind] for kind in ("parry", "dodge", "shield", "object")}
        named = single | {"arms": ["off_arm", "main_arm"]}
        known = who.fighter.defense_names
        return {name: [kind for kind in kinds if kind in known] for name, kinds in named.items()}

    def tensions(self, study: Measures) -> Iterator[Topic]:
        negation = next(result for result in study.notes if result.note.key == "negation")
        if negation.trials:
            free = [trial.case for trial in negation.trials if not trial.passed]
            here = f"That happens for {listed(free)}." if free else "It happens in no trial here."
            text = (
                "The text keeps full negation for the dodge, yet one wound fewer from a parry, or "
                f"one free wound on a shield, can cancel an ordinary one-wound hit. {here}"
            )
            yield Topic("Other defenses negate damage too", [text])
        text = (
            "It turns wounds into lost stamina, so now and then more of it lowers the chance to "
            "win a little. See what upgrades add."
        )
        yield Topic("Armor tires its wearer", [text])
        if not study.encounter.places:
            text = "They take pressure to save attention, which only guarding a place uses."
            yield Topic("Without places, wild attacks buy nothing", [text])
