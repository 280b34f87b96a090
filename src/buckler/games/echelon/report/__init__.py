"""The report on an Echelon encounter: its design notes, upgrades and its tensions."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from buckler import limits as limits
from buckler.core.combatant import Combatant as Combatant
from buckler.core.dice import show as show
from buckler.core.encounter import Encounter as Encounter
from buckler.core.words import counted as counted
from buckler.core.words import percent
from buckler.games.echelon.fighter import PASSIVE
from buckler.games.echelon.report.notes import NOTES
from buckler.games.echelon.report.upgrades import next_steps
from buckler.games.echelon.sheet import TIERS as TIERS
from buckler.lab.balance.game_report import GameReport, NextStep
from buckler.lab.balance.section import Topic, listed
from buckler.lab.balance.setups import Pair, defenders, fresh, one_attack, threats
from buckler.lab.figures import Axis as Axis
from buckler.lab.figures import TableFigure

if TYPE_CHECKING:
    from buckler.lab.balance.study import Study


_MOST_WEARERS = 8


class EchelonReport(GameReport):
    notes = NOTES
    unmodelled = (
        "Complications: each 1 is shown to the game master, and changes no number.",
        "Talents, other than those that raise a weapon's dice, natural armor and auras.",
        "Magic, grappling and fear.",
    )

    def upgrades(self, who: Combatant) -> Iterator[NextStep]:
        return next_steps(who)

    def tensions(self, study: "Study") -> Iterator[Topic]:
        encounter, rows, idle = study.encounter, [], []
        uses = {who.name: who.defenses for who in study.fights.sampled.combatants}
        for who in defenders(encounter, study.first)[:_MOST_WEARERS]:
            sheet: Any = who.sheet
            if not (met := uses.get(who.name)) or not (sheet.armor or sheet.natural_armor):
                continue
            pair = Pair(fresh(encounter, who), threats(encounter, who)[0])
            bare = pair._replace(defender=fresh(encounter, who, armor=None, natural_armor=None))
            alone = one_attack(encounter, pair).greedy == PASSIVE
            caught = [
                one_attack(encounter, one, unaware=True).options[0].hit for one in (pair, bare)
            ]
            share = met.get(PASSIVE, 0) / sum(met.values())
            idle += [who.name] * (not share)
            rows.append([who.name, "yes" if alone else "no", percent(share), *map(percent, caught)])
        if rows:
            here = f"never rolled for {listed(idle)}" if idle else "rolled for all who have any"
            text = (
                "Armor counts only in a passive defense. With an active defense to spare it may "
                "never be rolled, and it pays when its wearer is outnumbered or caught unaware. "
                f"In these fights it is {here}."
            )
            table = TableFigure(
                title="When armor is rolled",
                basis=f"{study.fights.toll_basis}; single attacks are exact",
                note="Single attacks come from each wearer's most dangerous enemy.",
                columns=[
                    "wearer",
                    "rolled against one attack",
                    ">rolled in fights",
                    ">hit unaware, armored",
                    ">hit unaware, bare",
                ],
                rows=rows,
            )
            yield Topic("Armor that is never rolled", [text], [table])
